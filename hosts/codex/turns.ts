import { isObject, type JsonObject, valueAt } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import { readTraceEvent, readTurn, type TurnEvent } from "../common/turn_reader.ts";
import type { HostTurns } from "../turn.ts";
import transcripts from "./transcript.ts";

/** The tool behind each kind of finished item. */
const TOOLS: Record<string, (item: JsonObject) => string> = {
  CommandExecution: () => "exec_command",
  FileChange: () => "apply_patch",
  McpToolCall: ({ server, tool }) => `mcp__${server}__${tool}`,
  CollabAgentToolCall: ({ tool }) => `${tool}`,
  WebSearch: () => "web_search",
};

function toolEvents({ item, started_at_ms, completed_at_ms }: JsonObject): TurnEvent[] {
  const name = isObject(item) && item.source !== "user_shell" && TOOLS[`${item.type}`]?.(item);
  if (!name) return [];
  const [started, ended] = [started_at_ms, completed_at_ms].map((time) => Number(time) || undefined);
  const ok = item.status !== "failed" && item.status !== "declined" && !item.exit_code;
  return [{ kind: "tool", id: `${item.id}`, name, started, ended, ok }];
}

function rowEvents(row: JsonObject): TurnEvent[] {
  const { type, payload } = row;
  if (!isObject(payload)) return [];
  if (type === "token_usage_record") {
    const count = (name: string): number => Number(valueAt(payload, "usage", name)) || 0;
    const usage = { input_tokens: count("input_tokens"), output_tokens: count("output_tokens") };
    return [{ kind: "usage", key: `${payload.response_id ?? row.ordinal}`, model: textIn(payload.model), usage }];
  }
  if (type !== "event_msg") return [];
  if (payload.type === "turn_aborted") return [{ kind: "cut short", status: "interrupted" }];
  const id = textIn(payload.turn_id);
  const messages = transcripts.reader([])(row).flatMap((event) => "text" in event ? [event as TurnEvent] : []);
  return [
    ...id ? [{ kind: "turn", id, root: textIn(payload.root_turn_id) } as const] : [],
    ...messages,
    ...toolEvents(payload),
  ];
}

/** How to read Codex's turns. */
export default {
  harness: "codex",
  callField: "callId",
  // The payload names the subagent's own rollout and turn.
  subagentTurn: (transcript, _, turn) => ({ transcript, turn }),
  readEvent: (payload) => readTraceEvent(payload, "turn_id"),
  readTurn: (transcript, id) => readTurn(transcript, rowEvents, id),
} satisfies HostTurns;
