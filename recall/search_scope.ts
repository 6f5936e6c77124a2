/** The part of the index that one search covers. @module */
import type { Period } from "./dates.ts";
import type { Entry } from "./entry.ts";

/** What to search. */
export interface Scope {
  entries: Map<number, Entry>;
  /** Whether a document passes the filters. */
  admits(entry: Entry): boolean;
  /** The only days that count. */
  within?: Period;
}

/** The documents that pass the filters, and the stretch of numbers that they lie in. */
export interface Field {
  admitted: number[];
  has(number: number): boolean;
  first: number;
  last: number;
  /** How much there is in that stretch from one document on, admitted or not. */
  sizeFrom(number: number): { documents: number; passages: number };
}

/** Whether a day is in a period. */
export function isIn(day: string, { first, last }: Period): boolean {
  return day >= first && day <= last;
}

/** The field of a scope. */
export function fieldOf({ entries, admits, within }: Scope): Field {
  const admitted: number[] = [];
  const isAdmitted = (entry: Entry | undefined): boolean =>
    entry !== undefined && admits(entry) && (!within || entry.days.some(([day]) => isIn(day, within)));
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
