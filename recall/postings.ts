/** Looks up a query's terms in the index and weights them by rarity. @module */
import { type Lookup, ROWS_PER_DOCUMENT } from "./database.ts";
import type { RecallQuery } from "./query.ts";
import type { Candidates } from "./search_scope.ts";

/** A query term with the rows that contain it. */
export interface Posting {
  term: string;
  /** The term and its other forms. A row needs only one of them. */
  terms: string[];
  /** The term's weight in a passage, which is higher the fewer passages have it. */
  passageWeight: number;
  /** The term's weight in a document, which is higher the fewer documents have it. */
  documentWeight: number;
  rows: number[];
  /** For a common term, the number of the first document whose rows were all read. It is 0 if every row was read. */
  readFrom: number;
}

/** The passages of one document that have a term, in order. */
export interface Match {
  posting: Posting;
  passages: number[];
}

/** About how many rows one search reads. For a term that is too common for its share, only the newest rows are read. */
const ROW_BUDGET = 16_000;
const MIN_ROWS = 1000;
/** In a very long document, such a term is looked up only this many passages to either side of the best match. */
const REACH = 500;
const RESIDUAL_IDF_WEIGHT = 0.5;

export const documentOf = (row: number): number => Math.floor(row / ROWS_PER_DOCUMENT);

/** BM25's inverse document frequency. */
export function idf(count: number, total: number): number {
  return Math.log(1 + (Math.max(0, total - count) + 0.5) / (count + 0.5));
}

/**
 * Residual IDF, from 0 to 1: how much more a term clusters in few documents than chance would predict. A term that
 * clusters is usually a topic, while an equally rare one that is spread evenly is a habit of speech.
 */
function residualIdf(passages: number, documentsWithTerm: number, documents: number): number {
  const byChance = documents * (1 - Math.exp(-passages / documents));
  return Math.min(1, Math.max(0, Math.log(byChance / documentsWithTerm)));
}

/** The postings of those query terms that occur in the candidates' range. */
export function postingsOf(
  lookup: Lookup,
  { terms }: RecallQuery,
  { first, last, sizeFrom }: Pick<Candidates, "first" | "last" | "sizeFrom">,
): Posting[] {
  const all = sizeFrom(first);
  const postings = new Map<string, Posting>();
  let [budget, left] = [ROW_BUDGET, terms.size];
  for (const [term, { weight, synonymOf, others = [] }] of terms) {
    const limit = Math.max(MIN_ROWS, Math.floor(budget / Math.min(4, left--)));
    const rows = lookup([term, ...others], first * ROWS_PER_DOCUMENT, (last + 1) * ROWS_PER_DOCUMENT, limit);
    if (rows.length === 0) continue;
    budget -= rows.length;
    const readFrom = rows.length < limit ? 0 : documentOf(rows[0]!) + 1;
    const { documents, passages } = readFrom ? sizeFrom(readFrom - 1) : all;
    let documentsWithTerm = 1;
    for (let at = 1; at < rows.length; at++) {
      if (documentOf(rows[at]!) !== documentOf(rows[at - 1]!)) documentsWithTerm++;
    }
    const factor = weight * (1 + RESIDUAL_IDF_WEIGHT * residualIdf(rows.length, documentsWithTerm, documents));
    // A synonym never weighs more than the word that was asked for, however rare it is.
    const asked = postings.get(synonymOf ?? "");
    const passageWeight = factor * Math.min(idf(rows.length, passages), asked?.passageWeight ?? Infinity);
    const documentWeight = factor * Math.min(idf(documentsWithTerm, documents), asked?.documentWeight ?? Infinity);
    postings.set(term, { term, terms: [term, ...others], passageWeight, documentWeight, rows, readFrom });
  }
  return [...postings.values()];
}

/** A cheap score for each document, from the rows that were read. It decides which documents are scored in full. */
export function roughScores(postings: Posting[]): Map<number, number> {
  const scores = new Map<number, number>();
  for (const { rows, passageWeight } of postings) {
    for (let start = 0, end = 0; start < rows.length; start = end) {
      const number = documentOf(rows[start]!);
      while (end < rows.length && documentOf(rows[end]!) === number) end++;
      scores.set(number, (scores.get(number) ?? 0) + passageWeight * (2 - (end - start) ** -0.5));
    }
  }
  return scores;
}

/** The index of the first number in a sorted list that is at least `least`. */
export function lowerBound(sorted: number[], least: number): number {
  let low = 0, high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! < least) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The matches in one document. A common term has only the rows that were read, unless `again` says how and around which
 * passage to look it up.
 */
export function matchesIn(postings: Posting[], number: number, again?: { lookup: Lookup; around: number }): Match[] {
  const matches: Match[] = [];
  const start = number * ROWS_PER_DOCUMENT;
  for (const posting of postings) {
    const rows = again && number < posting.readFrom
      ? again.lookup(posting.terms, start + Math.max(0, again.around - REACH), start + again.around + REACH)
      : posting.rows;
    const passages: number[] = [];
    for (let at = lowerBound(rows, start); at < rows.length && rows[at]! < start + ROWS_PER_DOCUMENT; at++) {
      passages.push((rows[at]! - start) | 0);
    }
    if (passages.length > 0) matches.push({ posting, passages });
  }
  return matches;
}
