/** Builds the record of a finished turn. Text is scrubbed first, then cut to size. @module */
import { clipBytes, utf8Bytes } from "../../../home/byte_budget.ts";
import type { Redact } from "../../../home/redaction/mod.ts";
import { clip } from "../../../home/text.ts";
import type { ToolUse, TracedTurn } from "../../../hosts/turn.ts";
import { hashedId, type TurnRecord, type TurnStep } from "./record.ts";

/** The most of one message that a trace keeps. */
export const MAX_TEXT_BYTES = 32 * 1024;
const STEP_LIMITS = { count: 300, bytesEach: 16 * 1024, bytesInAll: 96 * 1024 };

interface EndedTurn {
  harness: string;
  /** The host's own ids. */
  session: string;
  id: string;
  /** Absent if the turn is not in the transcript. */
  turn?: TracedTurn;
  /** The final message, if the host passed it to the hook. */
  reply?: string;
  /** The hashed call ids of the searches that were served. */
  searches: string[];
}

function toolStep({ name, started, ended, ok }: ToolUse): TurnStep {
  const ms = started && ended ? Math.max(0, ended - started) : 0;
  return {
    kind: "tool",
    name: clip(name, 128),
    ms,
    ok: ok ?? false,
    at: started ? new Date(started).toISOString() : undefined,
  };
}

/** Searches take priority over other steps. A subagent's are not among the turn's steps, so they go at the end. */
async function stepsOf(
  given: TracedTurn["steps"],
  { session, searches }: EndedTurn,
  scrub: Redact,
): Promise<{ steps: TurnStep[]; isCut: boolean }> {
  const unplaced = new Set(searches.slice(0, STEP_LIMITS.count));
  const steps: TurnStep[] = [];
  let [room, isCut] = [STEP_LIMITS.bytesInAll, searches.length > STEP_LIMITS.count];
  for (const step of given) {
    const call_id = step.kind === "tool" ? await hashedId(session, step.id) : "";
    if (unplaced.delete(call_id)) steps.push({ kind: "search", call_id });
    else if (steps.length + unplaced.size >= STEP_LIMITS.count) isCut = true;
    else if (step.kind === "tool") steps.push(toolStep(step));
    else {
      const whole = room > 0 ? await scrub(step.text) : "";
      const text = clipBytes(whole, Math.min(room, STEP_LIMITS.bytesEach), "end");
      isCut ||= text !== whole || text === "";
      room -= utf8Bytes(text);
      if (text) steps.push({ kind: "assistant", text });
    }
  }
  return { steps: [...steps, ...[...unplaced].map((call_id) => ({ kind: "search", call_id } as const))], isCut };
}

export async function turnRecord(ended: EndedTurn, scrub: Redact): Promise<TurnRecord> {
  const { harness, session, id, turn, reply } = ended;
  const last = turn?.steps.at(-1);
  const written = last?.kind === "assistant" ? last.text : undefined;
  const final = reply ?? written;
  const isLastFinal = written !== undefined && final!.includes(written.trim());
  const { steps, isCut } = await stepsOf(turn?.steps.slice(0, isLastFinal ? -1 : undefined) ?? [], ended, scrub);
  const asked = turn?.prompts.join("\n\n");
  const [wholeAsked, wholeFinal] = [await scrub(asked ?? ""), await scrub(final ?? "")];
  const [user_text, final_text] = [
    clipBytes(wholeAsked, MAX_TEXT_BYTES, "start"),
    clipBytes(wholeFinal, MAX_TEXT_BYTES, "end"),
  ];
  const lostFinal = Boolean(final) && (final_text === "" || final_text !== wholeFinal);
  const total = (count: "input_tokens" | "output_tokens"): number =>
    [...turn!.usage.values()].reduce((sum, usage) => sum + usage[count], 0);
  const end = reply === undefined && turn?.ended || Date.now();
  const start = Math.min(end, turn?.started ?? end);
  return {
    kind: "turn",
    at: new Date(start).toISOString(),
    ms: end - start,
    session_id: await hashedId(session),
    turn_id: await hashedId(session, id),
    harness,
    status: turn?.status ?? "completed",
    ...asked && { user_text, user_chars: [...asked].length },
    ...asked && (user_text === "" || user_text !== wholeAsked) && { user_truncated: true },
    ...final && { final_text, final_chars: [...final].length },
    ...(isCut || lostFinal || turn?.isPartial !== false) && { truncated: true },
    model: turn?.model,
    usage: turn?.usage.size
      ? { input_tokens: total("input_tokens"), output_tokens: total("output_tokens") }
      : undefined,
    steps,
  };
}
