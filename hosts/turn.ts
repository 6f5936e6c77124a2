/** A session's turns with their timings, as a trace needs them. No tool's input or output is read out. @module */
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
export interface Usage {
  input_tokens: number;
  output_tokens: number;
}

/** One turn. */
export interface Turn {
  id: string;
  root?: string;
  started?: number;
  ended?: number;
  status: "completed" | "interrupted" | "failed";
  /** The user's own words. A turn that the host started has none. */
  prompts: string[];
  steps: ({ kind: "assistant"; text: string } | ToolUse)[];
  model?: string;
  usage: Map<string, Usage>;
  /** Whether it began before the part of the transcript that was read. */
  isPartial: boolean;
}

/** Where in a session a hook fired, in the host's own ids. */
export interface SessionPoint {
  session: string;
  agent?: string;
  turn?: string;
  transcript?: string;
}

/** What a host tells a hook that keeps a trace. */
export type TraceEvent =
  | SessionPoint & { kind: "call"; call: string }
  | SessionPoint & { kind: "window"; change: "new" | "resumed" | "pre-compact" | "post-compact" }
  | SessionPoint & { kind: "stop"; reply?: string };

/** How to follow one host's turns. Each host's `turns.ts` exports one by default. */
export interface HostTurns {
  /** The host's name in a trace. */
  harness: string;
  /** The field of a tool call's `_meta` that holds the id which the hook saw. */
  callField: string;
  /** Reads a hook's payload. Gives nothing for one that a trace has no use for. */
  readEvent(payload: JsonObject): TraceEvent | undefined;
  /** The turn with this id, or the last turn when there is no id. */
  readTurn(transcript: string | undefined, id: string | undefined): Turn | undefined;
  /** The transcript of a subagent, given the one that its payload names, and the id of its turn in there. */
  subagentTurn(transcript: string, agent: string, turn: string | undefined): { transcript: string; turn?: string };
}
