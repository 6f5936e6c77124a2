/**
 * Picks the matches that may hold another value of a changing fact. A change is often told once, in passing, so it can
 * score far below the many mentions of the old value.
 * @module
 */
import { isAboutPast, type Tense } from "./tense.ts";

/** How many documents are scored for their date alone. */
const SCORED = 100;
/** How many rivals of each grade are read. Most questions are in the present tense, so it gets the fewest. */
const READ: Record<Tense, number> = { now: 10, present: 5, previous: 5, original: 5 };
/** Shares of the best match's coverage. With two grades, many fair matches cannot crowd out a good one. */
const GRADES = [0.35, 0.7];
const MIN_ROUGH_SHARE = 0.15;

/** A document, with how well it matches and its day. */
export interface DatedMatch<T> {
  item: T;
  strength: number;
  day: string;
}

/** The newest of the matches with at least this strength, and for a question about the past also the oldest. */
function outermost<T>(matches: DatedMatch<T>[], least: number, count: number, tense: Tense): T[] {
  const byDay = Map.groupBy(matches.filter(({ strength }) => strength >= least), ({ day }) => day);
  const items = [...byDay.keys()].sort().flatMap((day) => byDay.get(day)!.map(({ item }) => item));
  return [...isAboutPast(tense) ? items.slice(0, count) : [], ...items.slice(-count)];
}

/** Which documents to score in full, given their rough scores. */
export function possibleRivals<T>(matches: DatedMatch<T>[], tense: Tense): T[] {
  const best = matches.reduce((most, { strength }) => Math.max(most, strength), 0);
  return outermost(matches, best * MIN_ROUGH_SHARE, SCORED, tense);
}

/** Which documents to read, given their coverage and that of the best match. */
export function rivalsAmong<T>(matches: DatedMatch<T>[], best: number, tense: Tense): T[] {
  return GRADES.flatMap((share) => outermost(matches, best * share, READ[tense], tense));
}
