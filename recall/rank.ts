/** Finds the documents that best answer a query, from the index alone. @module */
import { passageCoverage, type Subject, subjectsOf } from "./coverage.ts";
import type { Lookup } from "./database.ts";
import type { IndexEntry } from "./entry.ts";
import { roleAt } from "./passages.ts";
import { idf, type Match, matchesIn, type Posting, postingsOf, roughScores } from "./postings.ts";
import type { RecallQuery } from "./query.ts";
import { type DatedMatch, possibleRivals, rivalsAmong } from "./rivals.ts";
import { bodyPassage, documentScore, nearnessTo, windowScore } from "./score.ts";
import { type Candidates, candidatesOf, isInPeriod, type SearchScope } from "./search_scope.ts";
import { topicOf } from "./topic.ts";

/** A document that answers a query. */
export interface RankedDocument {
  number: number;
  entry: IndexEntry;
  matches: Match[];
  score: number;
  /** The passage to show. */
  passage: number;
  /** Where in that passage to look, if no word of the question tells. */
  offset?: number;
  /** Whether it belongs to the project that the search favours. */
  isFavoured?: boolean;
}

/** What the index says of a query. */
export interface Ranking {
  /** The documents, best first. */
  ranked: RankedDocument[];
  /** The matches that may hold another value of what was asked for, however low they score. */
  rivals: RankedDocument[];
  /** The weight of each query term that was found. */
  weights: Map<string, number>;
  /** What `passageCoverage` needs to tell how well a document matches. */
  subjects: Subject[];
}

/** How many documents are scored in full, scored again with their common terms looked up, and returned. */
const SHORTLIST = 300;
const RESCORED = 20;
const RETURNED = 100;
/** Reports mostly retell other documents. */
const REPORT_WEIGHT = 0.8;
const FAVOURED_WEIGHT = 1.3;

/** Sorts documents best first. In a tie, the newer comes first. */
export function byScore(a: RankedDocument, b: RankedDocument): number {
  if (a.score !== b.score) return b.score - a.score;
  const [dayA, dayB] = [dayAt(a.entry, a.passage), dayAt(b.entry, b.passage)];
  return dayA === dayB ? b.number - a.number : dayA < dayB ? 1 : -1;
}

/** Whether the passage to show is a replaced line or a retired lesson. */
export function isOutdated({ entry, passage }: RankedDocument): boolean {
  return roleAt(entry.shapes, passage) === "outdated";
}

/** The day on which a passage was written. */
export function dayAt({ days }: IndexEntry, passage: number): string {
  return (days.length === 1 ? days[0] : days.findLast(([, first]) => first <= passage))?.[0] ?? "";
}

function topDocuments(ranked: Map<number, RankedDocument>, count: number): RankedDocument[] {
  const scores = new Float64Array(ranked.size);
  let at = 0;
  ranked.forEach(({ score }) => scores[at++] = score);
  const least = scores.sort().at(-count) ?? 0;
  const leaders: RankedDocument[] = [];
  ranked.forEach((one) => one.score >= least && leaders.push(one));
  return leaders.sort(byScore).slice(0, count);
}

/** The documents worth scoring in full. */
function shortlist(rough: Map<number, number>, { has }: Candidates, bonuses: Map<number, number>): number[] {
  const numbers: number[] = [];
  const sums = new Float64Array(rough.size);
  rough.forEach((score, number) => {
    // The document number breaks ties: later documents win, and any other kind wins over a session.
    if (has(number)) sums[numbers.push(number) - 1] = score + (bonuses.get(number) ?? 0) + number * 1e-11;
  });
  const least = sums.slice(0, numbers.length).sort().at(-SHORTLIST) ?? -Infinity;
  return numbers.filter((_, at) => sums[at]! >= least);
}

/** The best documents among those that have a term of the query or are from a day that it names. */
export function rank(lookup: Lookup, query: RecallQuery, scope: SearchScope): Ranking {
  const candidates = candidatesOf(scope);
  if (candidates.last === 0) return { ranked: [], rivals: [], weights: new Map(), subjects: [] };
  return rankCandidates(lookup, query, scope, candidates, postingsOf(lookup, query, candidates));
}

/** `rank` for postings that are already looked up. The scope needs an entry for each document in their rows. */
export function rankCandidates(
  lookup: Lookup,
  query: RecallQuery,
  { entries, within, isFavoured }: Pick<SearchScope, "entries" | "within" | "isFavoured">,
  candidates: Candidates,
  postings: Posting[],
): Ranking {
  const { documents, passages } = candidates.sizeFrom(candidates.first);
  const subjects = subjectsOf(query, postings, idf(1, passages));
  const favour = (number: number): number => isFavoured?.(entries.get(number)!) ? FAVOURED_WEIGHT : 1;
  const rough = roughScores(postings);
  if (isFavoured) rough.forEach((score, number) => rough.set(number, score * favour(number)));

  const isAskedDay = (day: string): boolean =>
    query.periods.some((period) => isInPeriod(day, period)) && (!within || isInPeriod(day, within));
  const dated = query.periods.length === 0 ? [] : candidates.onDays(isAskedDay);
  // A date is weighted like a rare term: the fewer documents are from that period, the more it counts.
  const dateRarity = idf(dated.length, documents);
  const dateWeight = 3 * (2 + dateRarity);
  // If the question has a subject, a document that only matches the date gets a low score.
  const hasSubject = postings.some(({ term }) => query.terms.get(term)!.weight >= 1);
  const hasDates = within !== undefined || query.periods.length > 0;
  const nearnessOf = nearnessTo(query.periods);
  const bonusOn = (day: string): number =>
    within && !isInPeriod(day, within) ? -Infinity : dateWeight * nearnessOf(day);

  const ranked = new Map<number, RankedDocument>();
  const scoreDocument = (matches: Match[], number: number): void => {
    const entry = entries.get(number)!;
    const datedPassage = dated.length > 0 ? entry.days.find(({ 0: day }) => isAskedDay(day))?.[1] : undefined;
    let score = datedPassage === undefined ? -Infinity : hasSubject ? dateRarity : dateWeight;
    let passage = datedPassage ?? 0;
    for (const { passages } of matches) {
      for (const middle of passages) {
        const own = (hasDates ? bonusOn(dayAt(entry, middle)) : 0) + windowScore(entry.shapes, matches, middle);
        if (own <= score) continue;
        score = own;
        passage = middle;
      }
    }
    score = (score + documentScore(entry.shapes, matches, passages / documents)) * favour(number) *
      (entry.kind === "report" ? REPORT_WEIGHT : 1);
    if (roleAt(entry.shapes, 0) === "title") passage = bodyPassage(entry.shapes, matches);
    if (score > 0) ranked.set(number, { number, entry, matches, score, passage, isFavoured: isFavoured?.(entry) });
  };
  // Documents that have only the date all score the same, and the newer wins a tie.
  const onlyDated = dated.filter((number) => !rough.has(number));
  const favoured = onlyDated.filter((number) => favour(number) > 1);
  for (const number of [...onlyDated.slice(0, SHORTLIST), ...favoured.slice(0, SHORTLIST)]) scoreDocument([], number);
  const near = query.periods.length === 0 ? [] : candidates.onDays((day) => nearnessOf(day) > 0);
  const bestBonuses = new Map(
    near.filter((number) => rough.has(number))
      .map((number) => [number, entries.get(number)!.days.reduce((most, day) => Math.max(most, bonusOn(day[0])), 0)]),
  );
  for (const number of shortlist(rough, candidates, bestBonuses)) scoreDocument(matchesIn(postings, number), number);
  if (query.tense) {
    const matches = [...rough].filter(([number]) => candidates.has(number))
      .map(([item, strength]) => ({ item, strength, day: entries.get(item)!.days.at(-1)![0] }));
    for (const number of possibleRivals(matches, query.tense)) {
      if (!ranked.has(number)) scoreDocument(matchesIn(postings, number), number);
    }
  }

  if (postings.some(({ readFrom }) => readFrom > 0)) {
    const leaders = topDocuments(ranked, RESCORED).map(({ number }) => number);
    const newest = leaders.length < RESCORED ? candidates.newest(RESCORED) : [];
    for (const number of new Set([...leaders, ...newest])) {
      const around = ranked.get(number)?.passage ?? entries.get(number)!.shapes.length;
      scoreDocument(matchesIn(postings, number, { lookup, around }), number);
    }
  }
  const best = topDocuments(ranked, RETURNED);
  const topic = topicOf(subjects, query.phrase);
  const covering = (item: RankedDocument): DatedMatch<RankedDocument> => ({
    item,
    strength: passageCoverage(topic.subjects, item),
    day: dayAt(item.entry, item.passage),
  });
  return {
    ranked: best,
    rivals: query.tense && best[0]
      ? rivalsAmong([...ranked.values()].map(covering), covering(best[0]).strength, query.tense)
      : [],
    weights: new Map(postings.flatMap(({ terms, passageWeight }) => terms.map((term) => [term, passageWeight]))),
    subjects,
  };
}
