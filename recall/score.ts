/** How well one document answers a query, judged from the index alone. @module */
import { DAY_MS } from "../home/time.ts";
import type { Period } from "./dates.ts";
import { roleAt, SHAPES } from "./passages.ts";
import { lowerBound, type Match } from "./postings.ts";

const ROLE_WEIGHTS = { text: 1, title: 1.5, echo: 0.1, outdated: 0.5, fields: 1 };
const TYPICAL_LENGTH = 200;
/** The weight of a term in a passage of each shape. It is lower in a long passage, and much lower in an echo. */
const SHAPE_WEIGHTS = SHAPES.map(({ role, length }) =>
  ROLE_WEIGHTS[role] * 2 / (1 + Math.sqrt(length / TYPICAL_LENGTH))
);
/** The weight of a term in a window's middle passage, and one and two passages away from it. */
const DISTANCE_WEIGHTS = [1, 0.75, 0.5];
const REPEAT_WEIGHT = 0.4;
const [K1, B] = [1.2, 0.5];
const [DAYS_BEFORE, DAYS_AFTER, NEAR_WEIGHT] = [2, 21, 0.7];

/** The weight of a passage's role. */
export function roleWeight(shapes: string, passage: number): number {
  return ROLE_WEIGHTS[roleAt(shapes, passage)];
}

const daysBetween = (from: string, to: string): number => (Date.parse(to) - Date.parse(from)) / DAY_MS;

/**
 * How close a day is to the periods, from 1 inside one of them down to 0. The score falls slowly after a period and
 * quickly before it, because people talk about an event for weeks and plan it only shortly before.
 */
export function nearness(day: string, periods: Period[]): number {
  const shares = periods.map(({ first, last }) => {
    if (day > last) return NEAR_WEIGHT * (1 - (daysBetween(last, day) - 1) / DAYS_AFTER) || 0;
    return day < first ? NEAR_WEIGHT * (1 - daysBetween(day, first) / DAYS_BEFORE) || 0 : 1;
  });
  return Math.max(0, ...shares);
}

/** Makes a `nearness` for the many days of one search. Most are far from the periods, which comparing text shows. */
export function nearnessTo(periods: Period[]): (day: string) => number {
  const shifted = (day: string, days: number): string =>
    /^\d{4}-\d\d-\d\d/.exec(new Date(Date.parse(day) + days * DAY_MS).toJSON())?.[0] ?? day;
  const reach = periods.map(({ first, last }) => [shifted(first, -DAYS_BEFORE), shifted(last, DAYS_AFTER)] as const);
  const known = new Map<string, number>();
  return (day) => {
    if (!reach.some(({ 0: first, 1: last }) => day >= first && day <= last)) return 0;
    if (!known.has(day)) known.set(day, nearness(day, periods));
    return known.get(day)!;
  };
}

/** BM25 over a whole document. Each passage that has a term counts as one occurrence. */
export function documentScore(shapes: string, matches: Match[], averagePassages: number): number {
  const saturation = K1 * (1 - B + B * shapes.length / averagePassages);
  let score = 0;
  for (const { posting, passages } of matches) {
    let count = 0, best = 0;
    for (const passage of passages) {
      count += roleWeight(shapes, passage);
      best = Math.max(best, roleWeight(shapes, passage));
    }
    score += Math.min(1, best) * posting.documentWeight * count * (K1 + 1) / (count + saturation);
  }
  return score;
}

/** The score of the five passages around one. Terms count less away from the middle, and less again when repeated. */
export function windowScore(shapes: string, matches: Match[], middle: number): number {
  let score = 0;
  for (const { posting, passages } of matches) {
    let best = 0, sum = 0;
    for (let at = lowerBound(passages, middle - 2); at < passages.length && passages[at]! <= middle + 2; at++) {
      const weight = DISTANCE_WEIGHTS[Math.abs(passages[at]! - middle)]! *
        SHAPE_WEIGHTS[shapes.charCodeAt(passages[at]!)]!;
      best = Math.max(best, weight);
      sum += weight;
    }
    score += posting.passageWeight * (best + REPEAT_WEIGHT * Math.min(best, sum - best));
  }
  return score;
}

/** The `count` passages with the highest term weight, best first. */
export function bestPassages(shapes: string, matches: Match[], count: number): number[] {
  const weights = new Map<number, number>();
  for (const { posting, passages } of matches) {
    for (const at of passages) {
      weights.set(at, (weights.get(at) ?? 0) + posting.passageWeight * SHAPE_WEIGHTS[shapes.charCodeAt(at)]!);
    }
  }
  return [...weights].sort((a, b) => b[1] - a[1]).slice(0, count).map(([passage]) => passage);
}

/** A word of the title says what the whole file is about, so it does little to pick a place in it. */
export const TITLE_WORD_WEIGHT = 0.25;

/** The passage of a file's body that has most of what its title lacks, or else the body's first. */
export function bodyPassage(shapes: string, matches: Match[]): number {
  const isInBody = (at: number): boolean => ["text", "outdated"].includes(roleAt(shapes, at));
  const weights = new Map<number, number>();
  for (const { posting, passages } of matches) {
    const weight = posting.passageWeight * (roleAt(shapes, passages[0]!) === "title" ? TITLE_WORD_WEIGHT : 1);
    for (const at of passages.filter(isInBody)) {
      weights.set(at, (weights.get(at) ?? 0) + weight * roleWeight(shapes, at));
    }
  }
  let best = 0;
  while (!isInBody(best)) best++;
  weights.forEach((weight, at) => best = weight > (weights.get(best) ?? 0) ? at : best);
  return best;
}
