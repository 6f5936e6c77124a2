/** Converts a transcript's lines into drafts, which are a session's blocks before redaction. @module */
import { fingerprint, roughFingerprint } from "../../home/fingerprint.ts";
import type { JsonObject } from "../../home/json.ts";
import type {
  TranscriptEvent,
  TranscriptFormat,
  TranscriptMessage,
  TranscriptRecord,
  WorkEvent,
} from "../../hosts/transcript.ts";
import { cursorAt } from "./transcript.ts";

/** One tool call or command, and whether it failed. */
export type WorkStep = WorkEvent & { hasFailed?: boolean };

/** A turn, or the work between two turns. `read` is the cursor once it is stored. */
export type Draft =
  & { id: string; time: number; read?: string }
  & ({ kind: TranscriptMessage["kind"]; text: string } | { kind: "work"; steps: WorkStep[] });

/** The state of a pass over a transcript. The caller sets where it starts, and `draftsOf` updates it. */
export interface ReadState {
  /** The session's id in the transcript. */
  readonly session: string;
  /** The ids of the turns before this point. */
  readonly usedIds: Set<string>;
  /** The id of the last turn before this point. */
  previousId: string;
  /** The time for a row that has none. */
  time: number;
  cursor?: string;
  hasUser: boolean;
  hasReply: boolean;
  damagedLines: number;
}

/**
 * Computes a turn's id. When the row has an id of its own, the turn gets the same id in a fork. Otherwise identical
 * turns are numbered, and the id uses too little of the text's hash to confirm a guess at a secret in it.
 */
function turnId(
  { kind, text, key }: TranscriptMessage,
  time: number | undefined,
  state: ReadState,
  repeats: Map<string, number>,
): string {
  if (key) return fingerprint(`${kind} ${time} ${key} ${roughFingerprint(text)}`);
  const base = `${kind} ${time} ${state.session} ${roughFingerprint(text).slice(0, 4)}`;
  let count = repeats.get(base) ?? 0;
  while (state.usedIds.has(fingerprint(`${base} ${count}`))) count++;
  repeats.set(base, count + 1);
  return fingerprint(`${base} ${count}`);
}

/** The drafts in these lines, in order. */
export function* draftsOf(
  lines: Iterable<TranscriptRecord>,
  { eventsOf, timeOf }: { eventsOf(row: JsonObject): TranscriptEvent[] } & Pick<TranscriptFormat, "timeOf">,
  state: ReadState,
): Generator<Draft> {
  const repeats = new Map<string, number>();
  let work: { id: string; time: number; calls: Map<string, WorkStep[]> } | undefined;
  const workDraft = ({ id, time, calls }: NonNullable<typeof work>): Draft => (
    { kind: "work", id, time, read: state.cursor, steps: [...calls.values()].flat() }
  );
  for (const line of lines) {
    if (!line.row) state.damagedLines++;
    const events = line.row ? eventsOf(line.row) : [];
    if (events.length === 0) continue;
    const time = timeOf(line.row!);
    state.time = time ?? state.time;
    let rowSteps: Map<string, WorkStep[]> | undefined;
    for (const event of events) {
      if ("text" in event && work) yield workDraft(work);
      // The cursor passes a row only with its last event. Otherwise a write that stopped between two events would lose
      // one.
      if (event === events.at(-1)) state.cursor = cursorAt(line);
      if ("text" in event) {
        work = undefined;
        state[event.kind === "user" ? "hasUser" : "hasReply"] = true;
        state.previousId = turnId(event, time, state, repeats);
        yield { kind: event.kind, id: state.previousId, time: state.time, read: state.cursor, text: event.text };
      } else if (event.kind === "failed") {
        for (const step of work?.calls.get(event.call) ?? []) step.hasFailed = true;
      } else {
        state.hasUser ||= event.kind === "typed";
        work ??= { id: fingerprint(`${state.previousId} ${time} ${event.call}`), time: state.time, calls: new Map() };
        // A later row about the same call replaces the earlier one.
        const call = event.call || `${line.start}`;
        rowSteps ??= new Map();
        rowSteps.set(call, [...rowSteps.get(call) ?? [], { ...event }]);
        work.calls.set(call, rowSteps.get(call)!);
      }
    }
  }
  if (work) yield workDraft(work);
}
