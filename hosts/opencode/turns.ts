import { dirname } from "path";
import { type JsonObject, textIn, valueAt } from "../../home/json.ts";
import { partsOf } from "../common/messages.ts";
import { TranscriptError } from "../transcript.ts";
import type { HostTurns, TracedTurn, TraceEvent } from "../turn.ts";
import { offsetOf, openSession } from "./database.ts";
import { transcriptOf } from "./manifest.ts";
import { CALL_FIELD } from "./plugin/names.ts";
import { hasFailed, promptIn } from "./transcript.ts";

function addReply(turn: TracedTurn, reply: JsonObject): void {
  const count = (...keys: string[]): number => Number(valueAt(reply, "tokens", ...keys)) || 0;
  turn.usage.set(String(reply.id), {
    input_tokens: count("input") + count("cache", "read") + count("cache", "write"),
    output_tokens: count("output") + count("reasoning"),
  });
  turn.model = textIn(reply.modelID);
  turn.ended = Number(valueAt(reply, "time", "completed")) || turn.ended;
  const error = valueAt(reply, "error", "name");
  turn.status = !error ? "completed" : error === "MessageAbortedError" ? "interrupted" : "failed";
  for (const { type, text, tool, callID, state } of reply.summary ? [] : partsOf(reply.parts)) {
    if (type === "text" && text) turn.steps.push({ kind: "assistant", text: String(text) });
    if (type !== "tool") continue;
    const [started, ended] = ["start", "end"].map((key) => Number(valueAt(state, "time", key)) || undefined);
    turn.steps.push({ kind: "tool", id: String(callID), name: String(tool), started, ended, ok: !hasFailed(state) });
  }
}

/** A turn's id is that of its prompt, and it lasts until the user's next one. */
function turnAt(transcript: string, id: string | undefined): TracedTurn | undefined {
  const from = offsetOf(transcript, id);
  if (from === undefined) return undefined;
  using session = openSession(transcript);
  let turn: TracedTurn | undefined;
  for (const { row } of session.lines(from)) {
    if (turn && row?.role === "assistant") addReply(turn, row);
    if (row?.role !== "user") continue;
    const { text } = promptIn(partsOf(row.parts));
    if (turn && text) break;
    const [started, prompts] = [Number(valueAt(row, "time", "created")), text ? [text] : []];
    turn ??= {
      id: String(row.id),
      started,
      status: "completed",
      prompts,
      steps: [],
      usage: new Map(),
      isPartial: false,
    };
  }
  return turn;
}

function readEvent({ event, session: id, turn, agent, call, isResumed }: JsonObject): TraceEvent | undefined {
  const session = textIn(id);
  if (!session) return undefined;
  const point = { session, turn: textIn(turn), agent: textIn(agent), transcript: transcriptOf(session) };
  switch (event) {
    case "before tool":
      return { ...point, kind: "call", call: String(call) };
    case "session start":
      return { ...point, kind: "window", change: isResumed ? "resumed" : "new" };
    case "before compaction":
      return { ...point, kind: "window", change: "pre-compact" };
    case "after compaction":
      return { ...point, kind: "window", change: "post-compact" };
    case "turn end":
      return { ...point, kind: "stop" };
  }
}

/** How to read OpenCode's turns. */
export default {
  harness: "opencode",
  callField: CALL_FIELD,
  readEvent,
  readTurn(transcript, id): TracedTurn | undefined {
    try {
      return transcript ? turnAt(transcript, id) : undefined;
    } catch (error) {
      if (!(error instanceof TranscriptError)) throw error;
    }
  },
  // A subagent has a session of its own in the same database.
  subagentTurn: (transcript, agent) => ({ transcript: `${dirname(transcript)}/${agent}` }),
} satisfies HostTurns;
