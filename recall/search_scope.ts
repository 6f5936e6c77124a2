/** Applies a search's filters to the index's entries. @module */
import type { Period } from "./dates.ts";
import type { IndexEntry } from "./entry.ts";

/** The index's entries and a search's filters. */
export interface SearchScope {
  entries: Map<number, IndexEntry>;
  /** Whether a document passes the filters. */
  passesFilters(entry: IndexEntry): boolean;
  /** Whether a document belongs to the project that the search favours. */
  isFavoured?(entry: IndexEntry): boolean;
  /** Limits the search to these days. */
  within?: Period;
}

/** The documents that pass the filters. Their numbers range from `first` to `last`. */
export interface Candidates {
  admitted: number[];
  has(number: number): boolean;
  first: number;
  last: number;
  /** Counts the documents and passages from `number` to `last`, including those that fail the filters. */
  sizeFrom(number: number): { documents: number; passages: number };
}

export function isInPeriod(day: string, { first, last }: Period): boolean {
  return day >= first && day <= last;
}

/** Finds the documents that pass a scope's filters. */
export function candidatesOf({ entries, passesFilters, within }: SearchScope): Candidates {
  const admitted: number[] = [];
  const isAdmitted = (entry: IndexEntry | undefined): boolean =>
    entry !== undefined && passesFilters(entry) && (!within || entry.days.some(([day]) => isInPeriod(day, within)));
  const numbers = new Int32Array(entries.size);
  const lengths = new Int32Array(entries.size);
  let first = Infinity, last = 0, count = 0;
  entries.forEach((entry, number) => {
    numbers[count] = number;
    lengths[count++] = entry.shapes.length;
    if (!isAdmitted(entry)) return;
    admitted.push(number);
    if (number < first) first = number;
    if (number > last) last = number;
  });
  const sizeFrom = (from: number): { documents: number; passages: number } => {
    let documents = 0, passages = 0;
    for (let at = 0; at < count; at++) {
      if (numbers[at]! < from || numbers[at]! > last) continue;
      documents++;
      passages += lengths[at]!;
    }
    return { documents, passages };
  };
  return { admitted, has: (number) => isAdmitted(entries.get(number)), first, last, sizeFrom };
}
