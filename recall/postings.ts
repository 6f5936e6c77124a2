/** Where a query's terms are, and what each is worth. @module */
import { type Lookup, ROWS_A_DOCUMENT } from "./database.ts";
import type { Field } from "./search_scope.ts";
import type { Query } from "./query.ts";

/** A term as it stands in the index. */
export interface Posting {
  term: string;
  /** What it is worth in a passage, by how few passages have it. */
  inPassage: number;
  /** What it is worth in a document, by how few documents have it. */
  inDocument: number;
  rows: number[];
  /** For a common term, the number of the first document whose rows were all read. Else 0. */
  readFrom: number;
}

/** The passages of one document that have a term, in order. */
export interface Match {
  posting: Posting;
  passages: number[];
}

/** The rows that one search reads. A term with more than its share says little, and only its newest rows are read. */
const ROW_BUDGET = 16_000;
const MIN_ROWS = 1000;
const BUNCHING_WEIGHT = 0.5;

const documentOf = (row: number): number => Math.floor(row / ROWS_A_DOCUMENT);

/** BM25's inverse document frequency. */
export function rarityOf(count: number, among: number): number {
  return Math.log(1 + (Math.max(0, among - count) + 0.5) / (count + 0.5));
}

/**
 * From 0 to 1, how much a term keeps to fewer documents than chance would have it. One that does is a subject, where
 * one as rare but spread evenly is a manner of speaking. This is known as residual IDF.
 */
function bunching(passages: number, holders: number, documents: number): number {
  const byChance = documents * (1 - Math.exp(-passages / documents));
  return Math.min(1, Math.max(0, Math.log(byChance / holders)));
}

/** The postings of the query's terms that the field has. */
export function postingsOf(lookup: Lookup, { terms }: Query, { first, last, sizeFrom }: Field): Posting[] {
  const all = sizeFrom(first);
  const postings = new Map<string, Posting>();
  let [budget, left] = [ROW_BUDGET, terms.size];
  for (const [term, { weight, insteadOf }] of terms) {
    const limit = Math.max(MIN_ROWS, Math.floor(budget / Math.min(4, left--)));
    const rows = lookup(term, first, last, limit);
    if (rows.length === 0) continue;
    budget -= rows.length;
    const readFrom = rows.length < limit ? 0 : documentOf(rows[0]!) + 1;
    const { documents, passages } = readFrom ? sizeFrom(readFrom - 1) : all;
    let holders = 1;
    for (let at = 1; at < rows.length; at++) if (documentOf(rows[at]!) !== documentOf(rows[at - 1]!)) holders++;
    const factor = weight * (1 + BUNCHING_WEIGHT * bunching(rows.length, holders, documents));
    // A rare synonym says no more than the word that was asked for.
    const asked = postings.get(insteadOf ?? "");
    const inPassage = factor * Math.min(rarityOf(rows.length, passages), asked?.inPassage ?? Infinity);
    const inDocument = factor * Math.min(rarityOf(holders, documents), asked?.inDocument ?? Infinity);
    postings.set(term, { term, inPassage, inDocument, rows, readFrom });
  }
  return [...postings.values()];
}

/** For each document, a rough sum over the terms that it has, as far as their rows were read. */
export function roughScores(postings: Posting[]): Map<number, number> {
  const scores = new Map<number, number>();
  for (const { rows, readFrom, inPassage } of postings) {
    for (let start = 0, end = 0; start < rows.length; start = end) {
      const number = documentOf(rows[start]!);
      while (end < rows.length && documentOf(rows[end]!) === number) end++;
      if (number >= readFrom) scores.set(number, (scores.get(number) ?? 0) + inPassage * (2 - (end - start) ** -0.5));
    }
  }
  return scores;
}

/** The place of the first number in a sorted list that is at least this. */
export function firstFrom(sorted: number[], least: number): number {
  let low = 0, high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! < least) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The matches in one document. A common term whose rows were not read that far back needs `lookup` to be found. */
export function matchesIn(postings: Posting[], number: number, lookup?: Lookup): Match[] {
  const matches: Match[] = [];
  const start = number * ROWS_A_DOCUMENT;
  for (const posting of postings) {
    const rows = number >= posting.readFrom ? posting.rows : lookup?.(posting.term, number, number) ?? [];
    const passages: number[] = [];
    for (let at = firstFrom(rows, start); at < rows.length && rows[at]! < start + ROWS_A_DOCUMENT; at++) {
      passages.push((rows[at]! - start) | 0);
    }
    if (passages.length > 0) matches.push({ posting, passages });
  }
  return matches;
}
