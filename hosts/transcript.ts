/** What Kevin needs to know of a host's transcripts, and the pieces that the adapters share. @module */
import { isObject, type Json, type JsonObject } from "../home/json.ts";

/** What the first rows of a transcript say of it. */
export interface Head {
  /** The session's id. */
  id?: string;
  /** The folder that it was launched in. */
  cwd?: string;
  /** When the file was begun, in milliseconds. A fork is begun after its parent. */
  created?: number;
  /** A subagent's prompts are not the user's words, so its transcript is not captured. */
  isSubagent: boolean;
}

/** A message of the user or the assistant. `key` is the row's own id, where a fork repeats it. */
export interface Said {
  kind: "user" | "assistant";
  text: string;
  key?: string;
}

/** One thing done: a file `changed`, a command that the agent `ran` or the user `typed`, a tool `used`, a `skill`. */
export interface Did {
  kind: "changed" | "ran" | "typed" | "used" | "skill";
  subject: string;
  /** The tool call's id. A host may tell of one call twice. */
  call?: string;
  /** Whether the tool is Kevin's own. */
  isOwn?: boolean;
}

/** What a row can hold. */
export type TranscriptEvent = Said | Did | { kind: "failed"; call: string };

/** One host's transcripts, in all its versions. */
export interface TranscriptFormat {
  /** Whether a row could only be this host's. */
  recognises(row: JsonObject): boolean;
  /** Reads no more rows than it must. `name` is the file's, less its extension. */
  head(rows: Iterable<JsonObject>, name: string): Head;
  /** What gives each row's events, in order. It may look at `rows`, the whole transcript, to tell the version. */
  reader(rows: Iterable<JsonObject>): (row: JsonObject) => TranscriptEvent[];
  /** Whether a folder, `depth` levels under the host's transcript folder, may hold sessions launched in `project`. */
  mayHold(name: string, depth: number, project: string): boolean;
}

/** A value that should be text, or `undefined` when it is empty or something else. */
export function textIn(value: Json | undefined): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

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

/** A message as events: none when it is blank. */
export function said(kind: Said["kind"], text: string, key?: string): Said[] {
  return /\S/.test(text) ? [{ kind, text, key }] : [];
}

/** A row's time in milliseconds, if it has a believable one. */
export function timeOf({ timestamp }: JsonObject): number | undefined {
  const inMs = (count: number): number => count < 1e11 ? count * 1000 : count;
  const time = typeof timestamp === "number" ? inMs(timestamp) : Date.parse(textIn(timestamp) ?? "");
  return time > 0 && time < Date.UTC(9999, 0) ? Math.floor(time) : undefined;
}
