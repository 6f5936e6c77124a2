/** Finds the documents that best answer a query, from the index alone. @module */
import type { Lookup } from "./database.ts";
import type { Entry } from "./entry.ts";
import { type Field, fieldOf, isIn, type Scope } from "./search_scope.ts";
import { type Match, matchesIn, postingsOf, rarityOf, roughScores } from "./postings.ts";
import type { Query } from "./query.ts";
import { nearness, wholeScore, windowScore } from "./score.ts";

/** A document that answers a query. */
export interface Ranked {
  number: number;
  entry: Entry;
  matches: Match[];
  score: number;
  /** The passage to show. */
  passage: number;
}

/** Documents, the best first, and what each term that was found is worth. */
export interface Ranking {
  ranked: Ranked[];
  worth: Map<string, number>;
}

/** How many documents are scored in full, how many have their common terms looked up, and how many are kept. */
const SHORTLIST = 300;
const SECOND_LOOKS = 20;
const KEPT = 100;
/** Reports mostly retell other documents. */
const REPORT_WEIGHT = 0.8;

/** Orders documents, the best first. Of two that answer as well, the newer is first. */
export function byScore(a: Ranked, b: Ranked): number {
  if (a.score !== b.score) return b.score - a.score;
  const [dayA, dayB] = [dayAt(a.entry, a.passage), dayAt(b.entry, b.passage)];
  return dayA === dayB ? b.number - a.number : dayA < dayB ? 1 : -1;
}

function dayAt({ days }: Entry, passage: number): string {
  return (days.length === 1 ? days[0] : days.findLast(([, first]) => first <= passage))?.[0] ?? "";
}

function best(ranked: Map<number, Ranked>, count: number): Ranked[] {
  const scores = new Float64Array(ranked.size);
  let at = 0;
  ranked.forEach(({ score }) => scores[at++] = score);
  const least = scores.sort().at(-count) ?? 0;
  const leaders: Ranked[] = [];
  ranked.forEach((one) => one.score >= least && leaders.push(one));
  return leaders.sort(byScore).slice(0, count);
}

/** The documents worth scoring in full. */
function shortlist(rough: Map<number, number>, { has }: Field, bonus: (number: number) => number): number[] {
  const numbers: number[] = [];
  const sums = new Float64Array(rough.size);
  rough.forEach((score, number) => {
    // In a tie, the newer gets through, and any other document before a session.
    if (has(number)) sums[numbers.push(number) - 1] = score + bonus(number) + number * 1e-11;
  });
  const least = sums.slice(0, numbers.length).sort().at(-SHORTLIST) ?? -Infinity;
  return numbers.filter((_, at) => sums[at]! >= least);
}

/** The best documents among those that have a term of the query or are from a day that it names. */
export function rank(lookup: Lookup, query: Query, scope: Scope): Ranking {
  const { entries, within } = scope;
  const field = fieldOf(scope);
  if (field.admitted.length === 0) return { ranked: [], worth: new Map() };
  const { documents, passages } = field.sizeFrom(field.first);
  const postings = postingsOf(lookup, query, field);
  const rough = roughScores(postings);

  const isNamed = ({ 0: day }: [string, number]): boolean =>
    query.periods.some((period) => isIn(day, period)) && (!within || isIn(day, within));
  const dated = query.periods.length === 0 ? [] : field.admitted.filter((n) => entries.get(n)!.days.some(isNamed));
  // A date counts as a rare term does, and the more so the fewer documents are from then.
  const dateRarity = rarityOf(dated.length, documents);
  const dateWorth = 3 * (2 + dateRarity);
  // Being from the right day does not make up for lacking what was asked about.
  const hasSubject = postings.some(({ term }) => query.terms.get(term)!.weight >= 1);
  const hasDates = within !== undefined || query.periods.length > 0;
  const bonuses = new Map<string, number>();
  const bonusOn = (day: string): number => {
    if (!bonuses.has(day)) {
      bonuses.set(day, within && !isIn(day, within) ? -Infinity : dateWorth * nearness(day, query.periods));
    }
    return bonuses.get(day)!;
  };

  const ranked = new Map<number, Ranked>();
  const judge = (matches: Match[], number: number): void => {
    const entry = entries.get(number)!;
    const named = dated.length > 0 ? entry.days.find(isNamed)?.[1] : undefined;
    let score = named === undefined ? -Infinity : hasSubject ? dateRarity : dateWorth;
    let passage = named ?? 0;
    for (const { passages } of matches) {
      for (const middle of passages) {
        const own = (hasDates ? bonusOn(dayAt(entry, middle)) : 0) + windowScore(entry.shapes, matches, middle);
        if (own <= score) continue;
        score = own;
        passage = middle;
      }
    }
    score = (score + wholeScore(entry.shapes, matches, passages / documents)) *
      (entry.kind === "report" ? REPORT_WEIGHT : 1);
    if (score > 0) ranked.set(number, { number, entry, matches, score, passage });
  };
  for (const number of dated) if (!rough.has(number)) judge([], number);
  const bestBonus = (number: number): number =>
    hasDates ? entries.get(number)!.days.reduce((most, day) => Math.max(most, bonusOn(day[0])), -Infinity) : 0;
  for (const number of shortlist(rough, field, bestBonus)) judge(matchesIn(postings, number), number);

  if (postings.some(({ readFrom }) => readFrom > 0)) {
    const leaders = best(ranked, SECOND_LOOKS).map(({ number }) => number);
    const spare = leaders.length < SECOND_LOOKS ? field.admitted.slice(-SECOND_LOOKS) : [];
    for (const number of new Set([...leaders, ...spare])) judge(matchesIn(postings, number, lookup), number);
  }
  return { ranked: best(ranked, KEPT), worth: new Map(postings.map(({ term, inPassage }) => [term, inPassage])) };
}
