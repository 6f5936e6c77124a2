/** Reads message content in the shapes that Anthropic's and OpenAI's formats share. @module */
import { isObject, type Json, type JsonObject, textIn } from "../../home/json_value.ts";
import { MEMORY_TAG, type TranscriptEvent, type TranscriptMessage } from "../transcript.ts";

/** A message's content as a list of parts. A plain string is one text part. */
export function partsOf(content: Json | undefined): JsonObject[] {
  const parts = Array.isArray(content) ? content : [content];
  return parts.map((part) => typeof part === "string" ? { type: "text", text: part } : part).filter(isObject);
}

/** The texts among a message's parts. */
export function textsOf(content: Json | undefined): string[] {
  if (typeof content === "string") return content === "" ? [] : [content];
  const isText = ({ type }: JsonObject): boolean => /^(?:input_|output_)?text$/i.test(textIn(type) ?? "text");
  return partsOf(content).filter(isText).flatMap(({ text }) => textIn(text) ?? []);
}

/** A list of one message event, or an empty list when the text is blank. */
export function messageEvents(kind: TranscriptMessage["kind"], text: string, key?: string): TranscriptMessage[] {
  return /\S/.test(text) ? [{ kind, text, key }] : [];
}

/** A dialog's question, which is the model's, and its answer, which is the user's. */
export function dialogEvents(question: string, answer: string, key?: string): TranscriptMessage[] {
  return [...messageEvents("assistant", question, key), ...messageEvents("user", answer, key)];
}

/** The text of a dialog's question, with its options, which give a short answer its meaning. */
export function questionText({ question, options }: JsonObject): string {
  const choices = partsOf(options).map(({ label, description, text }) =>
    `\n- ${[label ?? text, description].flatMap((part) => textIn(part) ?? []).join(": ")}`
  );
  return (textIn(question) ?? "") + choices.join("");
}

/** A list of one event for a subagent's final report, or an empty list when the report is blank. */
export function reportEvents(report: string | undefined, agent: string | undefined): TranscriptEvent[] {
  return report?.trim() ? [{ kind: "report", subject: report.trim(), call: agent }] : [];
}

/** The text between the first opening and the last closing of a tag, or `""`. */
export function tagContent(text: string, tag: string): string {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
  return start < 0 || end < start ? "" : text.slice(start + tag.length + 2, end).trim();
}

/** A row's timestamp in milliseconds, or `undefined` when it is missing or out of range. */
export function timeOf({ timestamp }: JsonObject): number | undefined {
  const inMs = (count: number): number => count < 1e11 ? count * 1000 : count;
  const time = typeof timestamp === "number" ? inMs(timestamp) : Date.parse(textIn(timestamp) ?? "");
  return time > 0 && time < Date.UTC(9999, 0) ? Math.floor(time) : undefined;
}

/** The event for what a hook added to a prompt, if that hook was Kevin's. Each record is on a line of its own. */
export function memoryEvents(texts: string[]): TranscriptEvent[] {
  return texts.filter((text) => text.startsWith(`<${MEMORY_TAG} `))
    .map((text) => ({ kind: "memory", parts: text.split("\n").slice(1, -1) }));
}
