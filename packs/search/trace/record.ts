/** The types of trace records. `Trace` and `TurnReport` are also the formats that Jevlin accepts. @module */
import { sha256 } from "../../../home/hash.ts";
import type { ProviderReport } from "../envelope.ts";
import type { Tier } from "../request.ts";

/** Where in a session a search was made. Every id is 32 hex digits. */
export interface Trace {
  v: 1;
  /** The host, or `cli` or `mcp` where no hook saw the call. */
  harness: string;
  session_id: string;
  /** For a subagent, the session that started it. */
  parent_session_id?: string;
  turn_id?: string;
  call_id: string;
  /** `none`, then the number of compactions so far. */
  window: string;
  /** The search's number within the session, counting from 1. */
  seq: number;
  /** The assistant's last text before the search, scrubbed. */
  history: { role: "assistant"; text: string }[];
}

/** One thing that happened in a turn. A tool's input and output are never in it. */
export type TurnStep =
  | { kind: "assistant"; text: string }
  | { kind: "tool"; name: string; ms: number; ok: boolean; at?: string }
  | { kind: "search"; call_id: string };

/** A turn in which a search was served. */
export interface TurnReport {
  session_id: string;
  turn_id: string;
  harness: string;
  status: "completed" | "interrupted" | "failed";
  user_text?: string;
  user_chars?: number;
  user_truncated?: true;
  final_text?: string;
  final_chars?: number;
  /** Whether the final text or the steps were cut. */
  truncated?: true;
  model?: string;
  usage?: { input_tokens: number; output_tokens: number };
  steps: TurnStep[];
}

interface Timed {
  /** The start time, in ISO format. */
  at: string;
  ms: number;
}

export interface SearchRecord extends Trace, Timed {
  kind: "search";
  query: string;
  tier: Tier;
  /** The envelope's `code`. */
  code: string;
  /** The addresses that the caller was given. */
  urls: string[];
  indexes: Omit<ProviderReport, "message">[];
}

export interface TurnRecord extends TurnReport, Timed {
  kind: "turn";
}

export type TraceRecord = SearchRecord | TurnRecord;

/** A one-way hash of a host's ids, which traces use in their place. */
export async function hashedId(...parts: string[]): Promise<string> {
  return (await sha256(["kevin-trace-v1", ...parts].join("|"))).slice(0, 32);
}

/** The session that the user started: a subagent's parent, or else the session itself. */
export function rootSession(record: { session_id: string; parent_session_id?: string }): string {
  return record.parent_session_id ?? record.session_id;
}
