/** Turns a transcript's lines into what a session file would hold of them, before redaction. @module */
import { fingerprint, roughFingerprint } from "../../home/fingerprint.ts";
import type { JsonObject } from "../../home/json.ts";
import type { Did, Line, Said, TranscriptEvent, TranscriptFormat } from "../../hosts/transcript.ts";
import { cursorAt } from "./transcript.ts";

/** One thing done, and whether it failed. */
export type Step = Did & { hasFailed?: boolean };

/** A turn, or the work between two turns. `read` is the cursor once it is stored. */
export type Draft =
  & { id: string; time: number; read?: string }
  & ({ kind: Said["kind"]; text: string } | { kind: "work"; steps: Step[] });

/** Where a reading starts from, and what it has met. */
export interface Reading {
  /** The session's id in the transcript. */
  readonly session: string;
  /** The ids of the turns before this point. */
  readonly taken: Set<string>;
  /** The id of the last of them. */
  previous: string;
  /** The time for a row that has none. */
  time: number;
  cursor?: string;
  hasUser: boolean;
  hasReply: boolean;
  damagedLines: number;
}

/**
 * A row's own id makes a turn's id the same in a fork. Without one, equal turns are counted apart, and the id holds
 * too little of the text's hash to confirm a guess at a secret in it.
 */
function turnId(
  { kind, text, key }: Said,
  time: number | undefined,
  reading: Reading,
  repeats: Map<string, number>,
): string {
  if (key) return fingerprint(`${kind} ${time} ${key} ${roughFingerprint(text)}`);
  const base = `${kind} ${time} ${reading.session} ${roughFingerprint(text).slice(0, 4)}`;
  let count = repeats.get(base) ?? 0;
  while (reading.taken.has(fingerprint(`${base} ${count}`))) count++;
  repeats.set(base, count + 1);
  return fingerprint(`${base} ${count}`);
}

/** The drafts in these lines, in order. */
export function* draftsOf(
  lines: Iterable<Line>,
  { eventsOf, timeOf }: { eventsOf(row: JsonObject): TranscriptEvent[] } & Pick<TranscriptFormat, "timeOf">,
  reading: Reading,
): Generator<Draft> {
  const repeats = new Map<string, number>();
  let work: { id: string; time: number; calls: Map<string, Step[]> } | undefined;
  const finished = ({ id, time, calls }: NonNullable<typeof work>): Draft => (
    { kind: "work", id, time, read: reading.cursor, steps: [...calls.values()].flat() }
  );
  for (const line of lines) {
    if (!line.row) reading.damagedLines++;
    const events = line.row ? eventsOf(line.row) : [];
    if (events.length === 0) continue;
    const time = timeOf(line.row!);
    reading.time = time ?? reading.time;
    let told: Map<string, Step[]> | undefined;
    for (const event of events) {
      if ("text" in event && work) yield finished(work);
      // A row counts as read only with its last event, or a write torn between two of them would lose the second.
      if (event === events.at(-1)) reading.cursor = cursorAt(line);
      if ("text" in event) {
        work = undefined;
        reading[event.kind === "user" ? "hasUser" : "hasReply"] = true;
        reading.previous = turnId(event, time, reading, repeats);
        yield { kind: event.kind, id: reading.previous, time: reading.time, read: reading.cursor, text: event.text };
      } else if (event.kind === "failed") {
        for (const step of work?.calls.get(event.call) ?? []) step.hasFailed = true;
      } else {
        reading.hasUser ||= event.kind === "typed";
        work ??= { id: fingerprint(`${reading.previous} ${time} ${event.call}`), time: reading.time, calls: new Map() };
        // A later row about the same call replaces the earlier one.
        const call = event.call || `${line.start}`;
        told ??= new Map();
        told.set(call, [...told.get(call) ?? [], { ...event }]);
        work.calls.set(call, told.get(call)!);
      }
    }
  }
  if (work) yield finished(work);
}
