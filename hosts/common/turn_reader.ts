/** Reads turns for tracing, on a host that has Claude Code's hook protocol and `.jsonl` transcripts. @module */
import { ifPresent } from "../../home/disk.ts";
import { type JsonObject, textIn } from "../../home/json_value.ts";
import type { TokenUsage, ToolUse, TracedTurn, TraceEvent } from "../turn.ts";
import { readJsonLines } from "./jsonl.ts";
import { timeOf } from "./messages.ts";

/** What one row of a transcript adds to a turn. */
export type TurnEvent =
  /** This row and the next ones belong to turn `id`. In a subagent's turn, `root` is the id of the user's turn. */
  | { kind: "turn"; id: string; root?: string }
  | { kind: "user"; text: string }
  | { kind: "assistant"; text: string }
  | ToolUse
  | { kind: "result"; id: string; ended?: number; ok: boolean }
  /** Each row of a reply repeats the reply's usage, so `key` identifies the reply and it is counted once. */
  | { kind: "usage"; key: string; model?: string; usage: TokenUsage }
  | { kind: "cut short"; status: "interrupted" | "failed" };

/** Turns one row of a host's transcript into events. */
type RowReader = (row: JsonObject) => TurnEvent[];

const FIRST_WINDOW_BYTES = 512 * 1024;
const MAX_WINDOW_BYTES = 32 * 1024 * 1024;

function applyEvent(turn: TracedTurn, event: Exclude<TurnEvent, { kind: "turn" }>): void {
  if (event.kind === "user") turn.prompts.push(event.text);
  else if (event.kind === "cut short") turn.status = event.status;
  else if (event.kind === "usage") {
    turn.model = event.model ?? turn.model;
    turn.usage.set(event.key, event.usage);
  } else if (event.kind === "result") {
    const call = turn.steps.findLast((step) => step.kind === "tool" && step.id === event.id);
    if (call) Object.assign(call, { ended: event.ended, ok: event.ok });
  } else {
    turn.steps.push(event);
    turn.status = "completed";
  }
}

function turnsFrom(file: Deno.FsFile, from: number, eventsOf: RowReader): Map<string, TracedTurn> {
  const turns = new Map<string, TracedTurn>();
  let turn: TracedTurn | undefined;
  for (const { row } of readJsonLines(file, from)) {
    for (const event of row ? eventsOf(row) : []) {
      if (event.kind === "turn") {
        const { id, root } = event;
        const isPartial = from > 0 && turns.size === 0;
        turn = turns.get(id) ?? { id, root, status: "completed", prompts: [], steps: [], usage: new Map(), isPartial };
        turns.set(id, turn);
      } else if (turn) applyEvent(turn, event);
      if (turn) turn.started ??= timeOf(row!);
      if (turn) turn.ended = timeOf(row!) ?? turn.ended;
    }
  }
  return turns;
}

/** The turn with this id, or the last turn when no id is given. It reads no more of the file's end than it needs. */
export function readTurn(
  path: string | undefined,
  eventsOf: RowReader,
  id: string | undefined,
): TracedTurn | undefined {
  using file = path === undefined ? undefined : ifPresent(() => Deno.openSync(path));
  if (!file) return undefined;
  const { size } = file.statSync();
  for (let window = FIRST_WINDOW_BYTES;; window *= 4) {
    const turns = turnsFrom(file, Math.max(0, size - window), eventsOf);
    const turn = id === undefined ? [...turns.values()].at(-1) : turns.get(id);
    if (turn?.isPartial === false || window >= Math.min(size, MAX_WINDOW_BYTES)) return turn;
  }
}

/** Reads a hook's payload, whose `turnField` holds the turn's id. */
export function readTraceEvent(payload: JsonObject, turnField: string): TraceEvent | undefined {
  const [session, call] = [textIn(payload.session_id), textIn(payload.tool_use_id)];
  if (!session) return undefined;
  const turn = textIn(payload[turnField]);
  const point = { session, turn, agent: textIn(payload.agent_id), transcript: textIn(payload.transcript_path) };
  switch (payload.hook_event_name) {
    case "PreToolUse":
      return call ? { ...point, kind: "call", call } : undefined;
    case "SessionStart":
      if (payload.source === "compact") return undefined;
      return { ...point, kind: "window", change: payload.source === "resume" ? "resumed" : "new" };
    case "PreCompact":
      return { ...point, kind: "window", change: "pre-compact" };
    case "PostCompact":
      return { ...point, kind: "window", change: "post-compact" };
    case "Stop":
      if (payload.stop_hook_active || !turn) return undefined;
      return { ...point, kind: "stop", reply: textIn(payload.last_assistant_message) };
  }
}
