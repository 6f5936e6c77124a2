/** The interface to a host's transcripts, independent of any host's format. @module */
import { KevinError } from "../home/error.ts";
import type { JsonObject } from "../home/json.ts";

/** The element in which the prompt hook wraps what it adds. */
export const MEMORY_TAG = "kevin-memory";

/** The facts about a transcript that come from its first rows. */
export interface TranscriptHeader {
  /** The session's id. */
  id?: string;
  /** The folder that the session was launched in. */
  cwd?: string;
  /** When the file was created, in milliseconds. A fork is always later than its parent. */
  created?: number;
  /** The id of the session that this one is a fork of, on a host that records it. */
  parent?: string;
  /** A subagent's prompts are not the user's words, so its transcript is not captured. */
  isSubagent: boolean;
  /** Set when a rewind began this file. It says whether a row in one of the session's earlier files was undone. */
  undoes?: (row: JsonObject) => boolean;
}

/** A message from the user or the assistant. `key` is the row's id, on hosts whose forks copy rows with their ids. */
export interface TranscriptMessage {
  kind: "user" | "assistant";
  text: string;
  key?: string;
  /** The text that the turn's id is made from, where that is not `text`. Ids must be the same in every version. */
  idText?: string;
}

/**
 * One piece of work: a file `changed`, a command the agent `ran` or the user `typed`, a tool `used`, a `skill`, the
 * user's `verdict` on a plan, or a subagent's final `report`.
 */
export interface WorkEvent {
  kind: "changed" | "ran" | "typed" | "used" | "skill" | "verdict" | "report";
  subject: string;
  /** The tool call's id. A transcript may record one call twice. */
  call?: string;
  /** Whether the tool is Kevin's own. */
  isOwn?: boolean;
}

/** One thing that a row of a transcript records. */
export type TranscriptEvent =
  | TranscriptMessage
  | WorkEvent
  | { kind: "failed"; call: string }
  /** What a call returned. It is compared with the reply, and never stored. */
  | { kind: "output"; call: string; parts: string[] }
  /** What the prompt hook added from memory. It too is only compared with the reply. */
  | { kind: "memory"; parts: string[] }
  /** The agent read or searched files. */
  | { kind: "read" }
  /** The user named the session. */
  | { kind: "title"; title: string }
  /**
   * The conversation goes on from an earlier point: after the `to`th message that this reader has given, or with 0
   * from the start. `to` is absent when that point is not among the rows that the reader was given.
   */
  | { kind: "rewind"; to?: number };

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
  /** When its file or its row was made, if the disk records that. The turns that a fork has copied are older. */
  born?: number;
}

/** The transcripts that may be a project's, and the folders, or database files, that were searched for them. */
export interface TranscriptCandidates {
  paths: string[];
  /** `info` was taken before the folder was listed. A leaf is a folder with no searched subfolder. */
  folders: { path: string; info?: Deno.FileInfo; isLeaf: boolean }[];
}

/** The state of a transcript. `stamp` differs after any change, and both are 0 when there is no such transcript. */
export interface TranscriptVersion {
  stamp: number;
  /** When it was last written, in milliseconds. */
  mtime: number;
}

/** One file cannot be read as a transcript. The caller can go on with other files. */
export class TranscriptError extends KevinError {}

/** How one host keeps its transcripts, in all its versions. Each host's `transcript.ts` exports one by default. */
export interface TranscriptFormat {
  /** Lists candidates by file and folder name alone. Only a transcript's first rows show which project it is from. */
  find(...projects: string[]): TranscriptCandidates;
  /** The same, without entering the folders that are `isOld`. It is for a host that has a tree of them. */
  findNew?(projects: string[], isOld: (folder: string) => boolean): TranscriptCandidates;
  /** Whether a file, in a folder that the user imports, has the name of a transcript. */
  isTranscriptName(name: string): boolean;
  /** Describes the file format, for the error about a file that is in no known format. */
  fileKind: string;
  /**
   * Set on a host that keeps its sessions in a database. A transcript's path is then `<database>/<session id>`, and is
   * no file.
   */
  database?: {
    versionOf(path: string): TranscriptVersion;
    /** The paths of the transcripts in a file, or `undefined` if it is not such a database. */
    transcriptsIn(file: string): string[] | undefined;
  };
  /** Set if an undo takes its turns out of the transcript, and leaves no record of them. */
  erasesUndone?: true;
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
  /** Every file of the session that `path` is from, on a host where a rewind begins a new one. */
  filesOf?(session: string, path: string): string[];
  /** The name that the user gave a session, on a host that keeps it outside the transcript. */
  titleOf?(session: string): string | undefined;
}

/** A transcript's rows from its start, without damaged ones. */
export function* rowsOf(transcript: OpenTranscript): Generator<JsonObject> {
  for (const { row } of transcript.lines()) if (row) yield row;
}
