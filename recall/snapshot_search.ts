/** Ranks a snapshot's documents. Only those with many of the query's terms in one passage are considered. @module */
import { FIRST_NON_SESSION, ROWS_PER_DOCUMENT } from "./database.ts";
import { filterOf, type Found } from "./find.ts";
import { documentOf, lowerBound, type Posting, postingsOf } from "./postings.ts";
import type { RecallQuery } from "./query.ts";
import { rankCandidates } from "./rank.ts";
import type { Candidates } from "./search_scope.ts";
import type { Snapshot } from "./snapshot.ts";

/** How many sessions are scored, and how many other documents. */
const SHORTLIST = 24;
/** How many of the last indexed sessions are scored too, for each of these shares of the best one's weight. */
const [NEWEST, NEWEST_SHARES] = [8, [0.5, 0.25]];

/** A ranking, with how common the query's terms are. */
export interface SnapshotFound extends Found {
  /** How many passages the home has. */
  passages: number;
  /** The share of those that have each term. A term that none has is left out. */
  frequencies: Map<string, number>;
}

/** The highest weight that any passage of each document has, together with the one before it. */
function passageWeights(postings: Posting[]): Map<number, number> {
  const byRow = new Map<number, number>();
  for (const { rows, passageWeight } of postings) {
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]!;
      byRow.set(row, (byRow.get(row) ?? 0) + passageWeight);
      if (rows[at + 1] !== row + 1) byRow.set(row + 1, (byRow.get(row + 1) ?? 0) + passageWeight / 2);
    }
  }
  const weights = new Map<number, number>();
  byRow.forEach((weight, row) => {
    const number = documentOf(row);
    if (weight > (weights.get(number) ?? 0)) weights.set(number, weight);
  });
  return weights;
}

function shortlist(postings: Posting[]): number[] {
  const weights = passageWeights(postings);
  const best = [...weights.keys()].sort((a, b) => weights.get(b)! - weights.get(a)! || b - a);
  const sessions = best.filter((number) => number < FIRST_NON_SESSION);
  const newest = NEWEST_SHARES.flatMap((share) =>
    sessions.filter((number) => weights.get(number)! >= share * weights.get(best[0]!)!).sort((a, b) => b - a)
      .slice(0, NEWEST)
  );
  const others = best.filter((number) => number >= FIRST_NON_SESSION);
  return [...sessions.slice(0, SHORTLIST), ...newest, ...others.slice(0, SHORTLIST)];
}

/** Ranks as `findDocuments` does, but with no respelling. A document of `favouredProject` ranks higher. */
export function searchSnapshot(snapshot: Snapshot, query: RecallQuery, favouredProject?: string): SnapshotFound {
  const { lookup, sizeFrom } = snapshot;
  const postings = postingsOf(lookup, query, snapshot);
  const entries = snapshot.entriesOf(shortlist(postings));
  const admitted = [...entries.keys()].sort((a, b) => a - b);
  const narrowed = postings.map((posting) => {
    const startOf = (number: number): number => lowerBound(posting.rows, number * ROWS_PER_DOCUMENT);
    return { ...posting, rows: admitted.flatMap((number) => posting.rows.slice(startOf(number), startOf(number + 1))) };
  });
  const scope = { entries, isFavoured: favouredProject ? filterOf({ project: favouredProject }) : undefined };
  const candidates: Candidates = {
    ...snapshot,
    has: (number) => entries.has(number),
    newest: (count) => admitted.slice(-count),
    onDays: (isAsked) => admitted.filter((number) => entries.get(number)!.days.some(([day]) => isAsked(day))).reverse(),
  };
  return {
    ...rankCandidates(lookup, query, scope, candidates, narrowed),
    query,
    standIns: [],
    passages: sizeFrom(0).passages,
    frequencies: new Map(
      postings.map(({ term, rows, readFrom }) => [term, Math.min(1, rows.length / sizeFrom(readFrom).passages)]),
    ),
  };
}
