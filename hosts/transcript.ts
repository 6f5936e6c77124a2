/** What Kevin needs to know of a host's transcripts, in no host's format. @module */
import { KevinError } from "../home/error.ts";
import type { JsonObject } from "../home/json.ts";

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

/** One record of a transcript. */
export interface Line {
  /** A whole number that grows from each record to the next, and from which the transcript can be read again. */
  start: number;
  /** The record as it is stored, which tells whether it has been rewritten. */
  text: string;
  /** `undefined` when the record is damaged or too long. */
  row?: JsonObject;
}

/** A transcript that is open for reading. */
export interface OpenTranscript extends Disposable {
  /** The records from the one with this `start` on, less one that the host is still writing. */
  lines(from?: number): Generator<Line>;
  /** When it was last written, in milliseconds. */
  modified?: number;
}

/** The transcripts that may be a project's, and the folders that were searched for them. */
export interface Candidates {
  paths: string[];
  /** Each is described as it was before it was read. A leaf is one that holds no folder that was searched. */
  folders: { path: string; info?: Deno.FileInfo; isLeaf: boolean }[];
}

/** A file that cannot be read as a transcript. Others still can. */
export class TranscriptError extends KevinError {}

/** How one host keeps its transcripts, in all its versions. Each host's `transcript.ts` exports one by default. */
export interface TranscriptFormat {
  /** Searches the host's folders by name alone. Only a transcript's first rows can say whose it is. */
  find(project: string): Candidates;
  /** Whether a file, in a folder that the user imports, has the name of a transcript. */
  isTranscriptName(name: string): boolean;
  /** What such a file is, for a message about one that is not. */
  fileKind: string;
  /** Throws a `TranscriptError` for a file that cannot be opened. */
  open(path: string): OpenTranscript;
  /** Whether a row could only be this host's. */
  recognises(row: JsonObject): boolean;
  /** Reads no more rows than it must. `name` is the file's, less its extension. */
  head(rows: Iterable<JsonObject>, name: string): Head;
  /** Makes a function that gives each row's events, in order. It may look at all the `rows` to tell the version. */
  reader(rows: Iterable<JsonObject>): (row: JsonObject) => TranscriptEvent[];
  /** A row's time in milliseconds, if it has one. */
  timeOf(row: JsonObject): number | undefined;
}

/** A transcript's rows from its start, less damaged ones. */
export function* rowsOf(transcript: OpenTranscript): Generator<JsonObject> {
  for (const { row } of transcript.lines()) if (row) yield row;
}
