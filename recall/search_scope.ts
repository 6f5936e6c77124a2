/** Applies a search's filters to the index's entries. @module */
import type { Period } from "./dates.ts";
import type { IndexEntry } from "./entry.ts";
import type { Overview } from "./overview.ts";
import { lowerBound } from "./postings.ts";

/** The index's entries and a search's filters. */
export interface SearchScope {
  entries: Map<number, IndexEntry>;
  overview: Overview;
  /** Whether a document passes the filters, if there are any. */
  passesFilters?(entry: IndexEntry): boolean;
  /** Whether a document belongs to the project that the search favours. */
  isFavoured?(entry: IndexEntry): boolean;
  /** Limits the search to these days. */
  within?: Period;
}

/** The documents that pass the filters. Their numbers range from `first` to `last`. */
export interface Candidates {
  /** The numbers of the last `count` of them, in order. */
  newest(count: number): number[];
  /** The numbers of those that were written to on a day that passes the test, newest day first. */
  onDays(isAsked: (day: string) => boolean): number[];
  has(number: number): boolean;
  first: number;
  last: number;
  /** Counts the documents and passages from `number` to `last`, including those that fail the filters. */
  sizeFrom(number: number): { documents: number; passages: number };
}

export function isInPeriod(day: string, { first, last }: Period): boolean {
  return day >= first && day <= last;
}

/** The documents that pass a scope's filters. They are tested as they are asked for, so that a search need not visit all. */
export function candidatesOf({ entries, overview, passesFilters, within }: SearchScope): Candidates {
  const { numbers, passagesBefore, byDay } = overview;
  const has = (number: number): boolean => {
    // Among many entries, even fetching each is a good share of a search.
    if (!passesFilters && !within) return true;
    const entry = entries.get(number);
    return !!entry && (passesFilters?.(entry) ?? true) &&
      (!within || entry.days.some(([day]) => isInPeriod(day, within)));
  };
  const [start, end] = [numbers.findIndex(has), numbers.findLastIndex(has) + 1];
  return {
    has,
    first: numbers[start] ?? Infinity,
    last: numbers[end - 1] ?? 0,
    newest(count): number[] {
      const found: number[] = [];
      for (let at = end - 1; at >= 0 && found.length < count; at--) if (has(numbers[at]!)) found.push(numbers[at]!);
      return found.reverse();
    },
    onDays: (isAsked) =>
      [...new Set(byDay().filter(({ 0: day }) => isAsked(day)).flatMap(({ 1: some }) => some.toReversed()))].filter(
        has,
      ),
    sizeFrom(number): ReturnType<Candidates["sizeFrom"]> {
      const from = Math.min(end, lowerBound(numbers, number));
      return { documents: end - from, passages: passagesBefore[end]! - passagesBefore[from]! };
    },
  };
}
