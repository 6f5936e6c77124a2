/** The order in which pending sources are compiled, and what they will cost. @module */
import { jsonBytes } from "../../home/byte_budget.ts";
import { compareText } from "../../home/text.ts";
import { daysBetween } from "../../tasks/dates/days.ts";
import type { PendingSource } from "./progress.ts";

/** The bytes of material in an item. In a run it also takes the room that pages leave, which makes `USUAL_BYTES`. */
export const MATERIAL_BYTES = 28_000;
const USUAL_BYTES = 34_000;

/** With more sources than this in one item, a model starts to overlook some. */
export const MAX_SOURCES = { session: 12, note: 12, lesson: 40 };

/** A source that does not fit is started in an item only if this share of the item is still empty. */
export const MIN_SHARE = 0.2;

/** The skill stops after this many items, unless the user asks for everything. */
const ROUNDS_A_RUN = 20;
/** Material that has waited longer than this is a backlog. */
const MAX_WAIT_DAYS = 10;
/** What a run sends beside its material: the instructions once, and pages and a write's reply in each round. */
const OVERHEAD_BYTES = { run: 6000, round: 3000 };
const BYTES_A_TOKEN = 4;

/** The work that is left. `tokens` is what the model reads. */
export interface Estimate {
  rounds: number;
  tokens: number;
}

/** The bytes that a source takes in an item beside its text. */
export function sourceOverhead(path: string): number {
  return jsonBytes(path) + 60;
}

/** Counts the items that these sources fill, in their order. */
export function estimate(queue: PendingSource[]): Estimate {
  let [rounds, bytes] = [0, 0];
  const open = { lessons: { room: 0, count: 0 }, own: { room: 0, count: 0 } };
  for (const { kind, untrusted, path, digestBytes } of queue) {
    const item = untrusted ? { room: 0, count: 0 } : open[kind === "lesson" ? "lessons" : "own"];
    let left = digestBytes + sourceOverhead(path);
    bytes += left;
    if (item.count >= MAX_SOURCES[kind] || (left > item.room && item.room < USUAL_BYTES * MIN_SHARE)) item.room = 0;
    for (; left > item.room; rounds++) [left, item.room, item.count] = [left - item.room, USUAL_BYTES, 0];
    item.room -= left;
    item.count++;
  }
  const total = rounds > 0 ? bytes + OVERHEAD_BYTES.run + rounds * OVERHEAD_BYTES.round : 0;
  return { rounds, tokens: Math.ceil(total / BYTES_A_TOKEN / 100) * 100 };
}

/** The day of the oldest material that is pending. */
export function oldestDay(pending: PendingSource[]): string | undefined {
  return pending.flatMap(({ first }) => first?.slice(0, 10) ?? []).sort()[0];
}

/**
 * Lessons, then sessions and notes. These go oldest first, so that each fact replaces the one before it. In a backlog
 * they go newest first, so that the facts which hold today wait for nothing.
 */
export function inCompileOrder(pending: PendingSource[], today: string): PendingSource[] {
  const { lessons = [], rest = [] } = Object.groupBy(pending, ({ kind }) => kind === "lesson" ? "lessons" : "rest");
  const isBacklog = daysBetween(oldestDay(rest) ?? today, today) > MAX_WAIT_DAYS ||
    estimate(rest).rounds > ROUNDS_A_RUN;
  const byTime = ({ last: a = today }: PendingSource, { last: b = today }: PendingSource): number => compareText(a, b);
  return [...lessons, ...rest.sort((a, b) => isBacklog ? byTime(b, a) : byTime(a, b))];
}
