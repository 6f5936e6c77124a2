/** Reads message content in the shapes that Anthropic's and OpenAI's formats share. @module */
import { isObject, type Json, type JsonObject, textIn } from "../../home/json_value.ts";
import type { TranscriptMessage } from "../transcript.ts";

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

/** A row's timestamp in milliseconds, or `undefined` when it is missing or out of range. */
export function timeOf({ timestamp }: JsonObject): number | undefined {
  const inMs = (count: number): number => count < 1e11 ? count * 1000 : count;
  const time = typeof timestamp === "number" ? inMs(timestamp) : Date.parse(textIn(timestamp) ?? "");
  return time > 0 && time < Date.UTC(9999, 0) ? Math.floor(time) : undefined;
}
