/** The search hooks' side of each host's protocol. @module */
import type { JsonObject } from "../home/json.ts";
import { CLAUDE_SEARCH_HOOKS } from "./claude/search_hooks.ts";
import { CODEX_SEARCH_HOOKS } from "./codex/search_hooks.ts";
import type { HostName } from "./names.ts";
import type { TurnEvents } from "./search_turn.ts";
import { textIn } from "./transcript.ts";

/** What differs between hosts. */
export interface SearchHooks {
  /** The host's name in a trace. */
  harness: string;
  /** The payload's field for the turn's id. */
  turnField: string;
  /** The field of a tool call's `_meta` that holds the id which the hook saw. */
  callField: string;
  /** The transcript of a subagent, given the one that its payload names, and the id of its turn in there. */
  subagentTurn(transcript: string, agent: string, turn: string | undefined): { transcript: string; turn?: string };
  events: TurnEvents;
}

/** Each host's side. */
export const SEARCH_HOOKS: Record<HostName, SearchHooks> = { claude: CLAUDE_SEARCH_HOOKS, codex: CODEX_SEARCH_HOOKS };

/** Where in a session a hook fired, in the host's own ids. */
export interface Moment {
  host: HostName;
  session: string;
  agent?: string;
  turn?: string;
  transcript?: string;
}

/** What a host tells the search hooks. */
export type SearchEvent =
  | Moment & { kind: "call"; call: string }
  | Moment & { kind: "window"; change: "new" | "resumed" | "pre-compact" | "post-compact" }
  | Moment & { kind: "stop"; reply?: string };

/** Reads a hook's payload. It gives nothing for one that calls for nothing. */
export function searchEvent(host: HostName, payload: JsonObject): SearchEvent | undefined {
  const [session, call] = [textIn(payload.session_id), textIn(payload.tool_use_id)];
  if (!session) return undefined;
  const turn = textIn(payload[SEARCH_HOOKS[host].turnField]);
  const moment = { host, session, turn, agent: textIn(payload.agent_id), transcript: textIn(payload.transcript_path) };
  switch (payload.hook_event_name) {
    case "PreToolUse":
      return call ? { ...moment, kind: "call", call } : undefined;
    case "SessionStart":
      if (payload.source === "compact") return undefined;
      return { ...moment, kind: "window", change: payload.source === "resume" ? "resumed" : "new" };
    case "PreCompact":
      return { ...moment, kind: "window", change: "pre-compact" };
    case "PostCompact":
      return { ...moment, kind: "window", change: "post-compact" };
    case "Stop":
      if (payload.stop_hook_active || !turn) return undefined;
      return { ...moment, kind: "stop", reply: textIn(payload.last_assistant_message) };
  }
}

/** The id of a tool call, as the host gave it to the hook. */
export function callIdIn(meta: Record<string, unknown>): string | undefined {
  return Object.values(SEARCH_HOOKS).map(({ callField }) => meta[callField]).find((id) => typeof id === "string");
}
