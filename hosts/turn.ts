/** A session's turns with their timings, for search traces. They hold no tool's input or output. @module */
import type { JsonObject } from "../home/json.ts";

/** A call of a tool. Times are in milliseconds. */
export interface ToolUse {
  kind: "tool";
  id: string;
  name: string;
  started?: number;
  ended?: number;
  ok?: boolean;
}

/** Token counts. The input includes what was read from the cache and written to it. */
export interface TokenUsage {
  input_tokens: number;
  output_tokens: number;
}

/** One turn of a session, from the prompt to the last reply. */
export interface TracedTurn {
  id: string;
  root?: string;
  started?: number;
  ended?: number;
  status: "completed" | "interrupted" | "failed";
  /** The user's own words. A turn that the host started has none. */
  prompts: string[];
  steps: ({ kind: "assistant"; text: string } | ToolUse)[];
  model?: string;
  usage: Map<string, TokenUsage>;
  /** Whether the turn may have begun before the part of the transcript that was read. */
  isPartial: boolean;
}

/** Where in a session a hook fired, in the host's own ids. */
export interface SessionPoint {
  session: string;
  agent?: string;
  turn?: string;
  transcript?: string;
}

/** The input of the tracing hook. */
export type TraceEvent =
  | SessionPoint & { kind: "call"; call: string; ticket?: string }
  | SessionPoint & { kind: "window"; change: "new" | "resumed" | "pre-compact" | "post-compact" }
  | SessionPoint & { kind: "stop"; reply?: string };

/** How to read one host's turns. Each host's `turns.ts` exports one by default. */
export interface HostTurns {
  /** The host's name in a trace. */
  harness: string;
  /** The field of an MCP call's `_meta` that holds the same call id as the hook's payload. */
  callField?: string;
  /** For a host that has no such field: the name, made from a call's input, by which the server finds its trace. */
  ticketOf?(input: unknown): string;
  /** Reads a hook's payload. Returns `undefined` for an event that tracing ignores. */
  readEvent(payload: JsonObject): TraceEvent | undefined;
  /** The turn with this id, or the last turn when there is no id. */
  readTurn(transcript: string | undefined, id: string | undefined): TracedTurn | undefined;
  /** Finds a subagent's transcript and its turn there, from the transcript and ids in the hook's payload. */
  subagentTurn(transcript: string, agent: string, turn: string | undefined): { transcript: string; turn?: string };
}
