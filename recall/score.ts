/** How well one document answers a query, judged from the index alone. @module */
import type { Period } from "./dates.ts";
import { SHAPES } from "./passages.ts";
import { firstFrom, type Match } from "./postings.ts";

const ROLE_WEIGHTS = { text: 1, title: 1.5, echo: 0.1 };
const USUAL_LENGTH = 200;
/** What a term counts for in a passage of each shape: less in a long one, and little in an echo. */
const SHAPE_WEIGHTS = SHAPES.map(({ role, length }) => ROLE_WEIGHTS[role] * 2 / (1 + Math.sqrt(length / USUAL_LENGTH)));
/** What a term counts for in a window's middle passage, and one and two passages from it. */
const REACH = [1, 0.75, 0.5];
const REPEAT_WEIGHT = 0.4;
const [K1, B] = [1.2, 0.5];
const [DAYS_BEFORE, DAYS_AFTER, NEAR_WEIGHT] = [2, 21, 0.7];

/** How much a passage counts for its role alone. */
export function roleWeight(shapes: string, passage: number): number {
  return ROLE_WEIGHTS[SHAPES[shapes.charCodeAt(passage)]?.role ?? "text"];
}

const daysBetween = (from: string, to: string): number => (Date.parse(to) - Date.parse(from)) / 86_400_000;

/** From 1 for a day in one of the periods to 0. People tell of a thing for weeks after it, and plan it shortly before. */
export function nearness(day: string, periods: Period[]): number {
  const shares = periods.map(({ first, last }) => {
    if (day > last) return NEAR_WEIGHT * (1 - (daysBetween(last, day) - 1) / DAYS_AFTER) || 0;
    return day < first ? NEAR_WEIGHT * (1 - daysBetween(day, first) / DAYS_BEFORE) || 0 : 1;
  });
  return Math.max(0, ...shares);
}

/** BM25 over a whole document, with a passage that has a term as one occurrence. */
export function wholeScore(shapes: string, matches: Match[], usualPassages: number): number {
  const saturation = K1 * (1 - B + B * shapes.length / usualPassages);
  let score = 0;
  for (const { posting, passages } of matches) {
    let count = 0, best = 0;
    for (const passage of passages) {
      count += roleWeight(shapes, passage);
      best = Math.max(best, roleWeight(shapes, passage));
    }
    score += Math.min(1, best) * posting.inDocument * count * (K1 + 1) / (count + saturation);
  }
  return score;
}

/** The score of the five passages around one. Terms count less away from the middle, and less again when repeated. */
export function windowScore(shapes: string, matches: Match[], middle: number): number {
  let score = 0;
  for (const { posting, passages } of matches) {
    let best = 0, sum = 0;
    for (let at = firstFrom(passages, middle - 2); at < passages.length && passages[at]! <= middle + 2; at++) {
      const weight = REACH[Math.abs(passages[at]! - middle)]! * SHAPE_WEIGHTS[shapes.charCodeAt(passages[at]!)]!;
      best = Math.max(best, weight);
      sum += weight;
    }
    score += posting.inPassage * (best + REPEAT_WEIGHT * Math.min(best, sum - best));
  }
  return score;
}

/** The passages whose own terms are worth the most, the best first. */
export function bestPassages(shapes: string, matches: Match[], count: number): number[] {
  const worth = new Map<number, number>();
  for (const { posting, passages } of matches) {
    for (const at of passages) {
      worth.set(at, (worth.get(at) ?? 0) + posting.inPassage * SHAPE_WEIGHTS[shapes.charCodeAt(at)]!);
    }
  }
  return [...worth].sort((a, b) => b[1] - a[1]).slice(0, count).map(([passage]) => passage);
}
