/** Gemini gives hooks and servers no id of a turn or a call, so the ids come from the transcript. @module */
import { type JsonObject, textIn, valueAt } from "../../home/json.ts";
import { timeOf } from "../common/messages.ts";
import { readTurn, type TurnEvent } from "../common/turn_reader.ts";
import type { HostTurns, TracedTurn, TraceEvent } from "../turn.ts";
import { promptOf, textsIn } from "./transcript.ts";
import { isSyntheticReply } from "./transcript_copies.ts";
import { hasFailed, toolCallsOf } from "./transcript_work.ts";

function rowEvents(row: JsonObject): TurnEvent[] {
  const id = textIn(row.id) ?? "";
  if (row.type === "user") {
    const text = promptOf(row);
    return text ? [{ kind: "turn", id }, { kind: "user", text }] : [];
  }
  if (row.type !== "gemini" || isSyntheticReply(row)) return [];
  const count = (name: string): number => Number(valueAt(row, "tokens", name)) || 0;
  const usage = { input_tokens: count("input"), output_tokens: count("output") + count("thoughts") };
  const [text, calls] = [textsIn(row.content).join(""), toolCallsOf(row)];
  return [
    { kind: "usage", key: id, model: textIn(row.model), usage },
    ...text && calls.length === 0 ? [{ kind: "assistant", text } as const] : [],
    ...calls.map((call): TurnEvent =>
      call.result
        ? { kind: "result", id: `${call.id}`, ended: timeOf(call), ok: !hasFailed(call) }
        : { kind: "tool", id: `${call.id}`, name: `${call.name}`, started: timeOf(call) }
    ),
  ];
}

/** A message is written again for each call that ends, with those that have not. */
function withoutRepeats(turn: TracedTurn | undefined): TracedTurn | undefined {
  const keyOf = (step: TracedTurn["steps"][number]): string => step.kind === "tool" ? step.id : step.text;
  return turn && { ...turn, steps: [...new Map(turn.steps.map((step) => [keyOf(step), step])).values()] };
}

const ticketOf = (input: unknown): string => `query ${valueAt(input, "query")}`;

function readEvent(payload: JsonObject): TraceEvent | undefined {
  const [session, transcript] = [textIn(payload.session_id), textIn(payload.transcript_path)];
  if (!session) return undefined;
  if (payload.hook_event_name === "SessionStart") {
    return { session, kind: "window", change: payload.source === "resume" ? "resumed" : "new" };
  }
  const turn = withoutRepeats(readTurn(transcript, rowEvents, undefined));
  const point = { session, transcript, turn: turn?.id };
  if (payload.hook_event_name === "AfterAgent") return turn && { ...point, kind: "stop" };
  // Of several calls at once, or of a subagent's, the transcript does not show which this is.
  const waiting = turn?.steps.filter((step) => step.kind === "tool" && step.name === payload.tool_name && !step.ended);
  const call = waiting?.length === 1 && waiting[0]!.kind === "tool" ? waiting[0]!.id : crypto.randomUUID();
  return { ...point, kind: "call", call, ticket: ticketOf(payload.tool_input) };
}

/** How to read Gemini CLI's turns. */
export default {
  harness: "gemini-cli",
  ticketOf,
  subagentTurn: (transcript, _, turn) => ({ transcript, turn }),
  readEvent,
  readTurn: (transcript, id) => withoutRepeats(readTurn(transcript, rowEvents, id)),
} satisfies HostTurns;
