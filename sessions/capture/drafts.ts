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
import { advanceExchange, type Exchange, newExchange } from "./recalled.ts";
import { type Rewind, TurnTree } from "./rewinds.ts";
import { cursorAt } from "./transcript.ts";

/** One tool call or command, and whether it failed. */
export type WorkStep = WorkEvent & { hasFailed?: boolean };

/** A turn, the work between two turns, or a rewind. `read` is the cursor once it is stored. */
export type Draft =
  & { id: string; time: number; read?: string }
  & (
    | { kind: TranscriptMessage["kind"]; text: string }
    | { kind: "work"; steps: WorkStep[] }
    | { kind: "rewind" } & Rewind
  );

/** The state of a pass over a transcript. The caller sets where it starts, and `draftsOf` updates it. */
export interface ReadState {
  /** The session's id in the transcript. */
  readonly session: string;
  /** The ids of the turns before this point. */
  readonly usedIds: { has(id: string): boolean };
  /** The id of the last turn before this point. */
  previousId: string;
  /** The time for a row that has none. */
  time: number;
  cursor?: string;
  /** Whether the pass began after the transcript's start. It then stops at a rewind, and sets `stoppedAt`. */
  isPartial: boolean;
  stoppedAt?: number;
  /** Rows up to this offset are stored already. They are read only for what later rows depend on. */
  storedTo: number;
  exchange: Exchange;
  title?: string;
  hasUser: boolean;
  hasReply: boolean;
  damagedLines: number;
}

/**
 * Computes a turn's id. When the row has an id of its own, the turn gets the same id in a fork. Otherwise identical
 * turns are numbered, and the id uses too little of the text's hash to confirm a guess at a secret in it.
 */
function turnId(
  { kind, text, key, idText = text }: TranscriptMessage,
  time: number | undefined,
  state: ReadState,
  repeats: Map<string, number>,
): string {
  if (key) return fingerprint(`${kind} ${time} ${key} ${roughFingerprint(idText)}`);
  const base = `${kind} ${time} ${state.session} ${roughFingerprint(idText).slice(0, 4)}`;
  let count = repeats.get(base) ?? 0;
  while (state.usedIds.has(fingerprint(`${base} ${count}`))) count++;
  repeats.set(base, count + 1);
  return fingerprint(`${base} ${count}`);
}

/** The kinds of event that no block is made from, and that therefore do not move the cursor. */
const UNSTORED_KINDS: TranscriptEvent["kind"][] = ["output", "memory", "read", "title", "rewind"];

/** The drafts in these lines, in order. */
export function* draftsOf(
  lines: Iterable<TranscriptRecord>,
  { eventsOf, timeOf }: { eventsOf(row: JsonObject): TranscriptEvent[] } & Pick<TranscriptFormat, "timeOf">,
  state: ReadState,
): Generator<Draft> {
  const [repeats, tree] = [new Map<string, number>(), new TurnTree()];
  let work: { id: string; time: number; calls: Map<string, WorkStep[]> } | undefined;
  function* endWork(): Generator<Draft> {
    if (!work) return;
    yield { kind: "work", id: work.id, time: work.time, read: state.cursor, steps: [...work.calls.values()].flat() };
    work = undefined;
  }
  for (const line of lines) {
    const isNew = line.start > state.storedTo;
    if (!line.row && isNew) state.damagedLines++;
    const events = line.row ? eventsOf(line.row) : [];
    if (events.length === 0) continue;
    const time = timeOf(line.row!);
    state.time = time ?? state.time;
    const lastStored = events.findLast(({ kind }) => !UNSTORED_KINDS.includes(kind));
    let rowSteps: Map<string, WorkStep[]> | undefined;
    for (const event of events) {
      if (event.kind === "user") {
        // Work that the user interrupted belongs to the exchange before.
        yield* endWork();
        state.exchange = newExchange(event.text);
      } else advanceExchange(state.exchange, event);
      if (event.kind === "title") state.title = event.title;
      // Only a pass from the start can compute the ids of the turns that are stored.
      if (!isNew && state.isPartial) continue;
      if ("text" in event || event.kind === "report" || event.kind === "rewind") yield* endWork();
      // The cursor passes a row only with its last event. Otherwise a write that stopped between two events would lose
      // one.
      if (event === lastStored) state.cursor = cursorAt(line);
      if (event.kind === "rewind") {
        if (state.isPartial) return void (state.stoppedAt = line.start);
        if (event.to === undefined) continue;
        const rewind = tree.rewind(event.to);
        if (rewind.undone.length + rewind.restored.length === 0) continue;
        yield { kind: "rewind", id: fingerprint(`${time} ${JSON.stringify(rewind)}`), time: state.time, ...rewind };
      } else if ("text" in event) {
        state[event.kind === "user" ? "hasUser" : "hasReply"] = true;
        tree.add(state.previousId = turnId(event, time, state, repeats));
        if (!isNew) continue;
        yield { kind: event.kind, id: state.previousId, time: state.time, read: state.cursor, text: event.text };
      } else if (event.kind === "failed") {
        for (const step of work?.calls.get(event.call) ?? []) step.hasFailed = true;
      } else if (event.kind === "report" && isNew) {
        // A host may record one report several times, so its id does not depend on the row.
        const id = fingerprint(`report ${event.call} ${roughFingerprint(event.subject)}`);
        yield { kind: "work", id, time: state.time, read: state.cursor, steps: [event] };
      } else if ("subject" in event && isNew) {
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
  yield* endWork();
}
