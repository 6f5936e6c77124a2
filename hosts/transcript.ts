/** The interface to a host's transcripts, independent of any host's format. @module */
import { KevinError } from "../home/error.ts";
import type { JsonObject } from "../home/json.ts";

/** The facts about a transcript that come from its first rows. */
export interface TranscriptHeader {
  /** The session's id. */
  id?: string;
  /** The folder that the session was launched in. */
  cwd?: string;
  /** When the file was created, in milliseconds. A fork is always later than its parent. */
  created?: number;
  /** A subagent's prompts are not the user's words, so its transcript is not captured. */
  isSubagent: boolean;
}

/** A message from the user or the assistant. `key` is the row's id, on hosts whose forks copy rows with their ids. */
export interface TranscriptMessage {
  kind: "user" | "assistant";
  text: string;
  key?: string;
}

/** One piece of work: a file `changed`, a command the agent `ran` or the user `typed`, a tool `used`, or a `skill`. */
export interface WorkEvent {
  kind: "changed" | "ran" | "typed" | "used" | "skill";
  subject: string;
  /** The tool call's id. A transcript may record one call twice. */
  call?: string;
  /** Whether the tool is Kevin's own. */
  isOwn?: boolean;
}

/** One thing that a row of a transcript records. */
export type TranscriptEvent = TranscriptMessage | WorkEvent | { kind: "failed"; call: string };

/** One record of a transcript. */
export interface TranscriptRecord {
  /** The record's offset. It grows from each record to the next, and reading can resume from it. */
  start: number;
  /** The record as it is stored, for detecting that the host has rewritten it. */
  text: string;
  /** `undefined` when the record is damaged or too long. */
  row?: JsonObject;
}

/** A transcript that is open for reading. */
export interface OpenTranscript extends Disposable {
  /** The records from offset `from` on, without a last one that the host is still writing. */
  lines(from?: number): Generator<TranscriptRecord>;
  /** When the transcript was last written, in milliseconds. */
  modified?: number;
}

/** The transcripts that may be a project's, and the folders that were searched for them. */
export interface TranscriptCandidates {
  paths: string[];
  /** `info` was taken before the folder was listed. A leaf is a folder with no searched subfolder. */
  folders: { path: string; info?: Deno.FileInfo; isLeaf: boolean }[];
}

/** One file cannot be read as a transcript. The caller can go on with other files. */
export class TranscriptError extends KevinError {}

/** How one host keeps its transcripts, in all its versions. Each host's `transcript.ts` exports one by default. */
export interface TranscriptFormat {
  /** Lists candidates by file and folder name alone. Only a transcript's first rows show which project it is from. */
  find(...projects: string[]): TranscriptCandidates;
  /** Whether a file, in a folder that the user imports, has the name of a transcript. */
  isTranscriptName(name: string): boolean;
  /** Describes the file format, for the error about a file that is in no known format. */
  fileKind: string;
  /** Throws a `TranscriptError` for a file that cannot be opened. */
  open(path: string): OpenTranscript;
  /** Whether a row can only have been written by this host. */
  recognises(row: JsonObject): boolean;
  /** Reads as few rows as it can. `name` is the file's name without its extension. */
  head(rows: Iterable<JsonObject>, name: string): TranscriptHeader;
  /** Makes a function that returns each row's events, and must get rows in order. `rows` show the format's version. */
  reader(rows: Iterable<JsonObject>): (row: JsonObject) => TranscriptEvent[];
  /** A row's time in milliseconds, if it has one. */
  timeOf(row: JsonObject): number | undefined;
}

/** A transcript's rows from its start, without damaged ones. */
export function* rowsOf(transcript: OpenTranscript): Generator<JsonObject> {
  for (const { row } of transcript.lines()) if (row) yield row;
}
