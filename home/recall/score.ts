/** How well one document answers a query. @module */
import type { Period } from "./dates.ts";
import type { Entry } from "./entry.ts";
import { SHAPES } from "./passages.ts";

/** A term as it stands in the whole index. */
export interface Weighed {
  /** What it is worth in a passage, by how few passages have it. */
  inPassage: number;
  /** What it is worth in a document, by how few documents have it. */
  inDocument: number;
}

/** The passages of one document that have a term, in order. */
export interface Match {
  term: Weighed;
  passages: number[];
}

/** A document's score, and the passage to show. */
export interface Scored {
  score: number;
  passage: number;
}

export const P = {
  n1: 0.6,
  n2: 0.3,
  back: 1,
  pb: 0.2,
  doc: 0.5,
  k: 1.2,
  b: 0.5,
  date: 1.5,
  after: 7,
  before: 2,
  late: 0.7,
  pi: 1,
  di: 0,
};
const ROLE_WEIGHTS = { text: 1, title: 1.5, echo: 0.3 };
const USUAL_LENGTH = 200;

function passageWeight(shapes: string, passage: number): number {
  const { length, role } = SHAPES[shapes.charCodeAt(passage)] ?? SHAPES[0]!;
  return ROLE_WEIGHTS[role] / (1 - P.pb + P.pb * Math.sqrt(length / USUAL_LENGTH));
}

const daysBetween = (from: string, to: string): number => (Date.parse(to) - Date.parse(from)) / 86_400_000;

/** From 1 for a day in one of the periods to 0. People tell of a thing for days after it, and plan it shortly before. */
export function nearness(day: string, periods: Period[]): number {
  return Math.max(
    0,
    ...periods.map(({ first, last }) => {
      if (day > last) return P.late * (1 - (daysBetween(last, day) - 1) / P.after) || 0;
      return day < first ? P.late * (1 - daysBetween(day, first) / P.before) || 0 : 1;
    }),
  );
}

/** Scores a document: its best stretch of passages, in which each term counts once, and BM25 over all of it. */
export function scoreDocument(
  { shapes }: Entry,
  matches: Match[],
  usualPassages: number,
  bonus: (passage: number) => number | undefined,
): Scored | undefined {
  let best: Scored | undefined;
  const reach = [1, P.n1, P.n2];
  const cursors = matches.map(() => 0);
  const centres = matches.length === 1
    ? matches[0]!.passages
    : [...new Set(matches.flatMap((m) => m.passages))].sort((a, b) => a - b);
  for (const centre of centres) {
    let score = bonus(centre);
    if (score === undefined) continue;
    for (let at = 0; at < matches.length; at++) {
      const { term, passages } = matches[at]!;
      while (passages[cursors[at]!]! < centre - 2) cursors[at]!++;
      let nearest = 0;
      for (let next = cursors[at]!; passages[next]! <= centre + 2; next++) {
        const passage = passages[next]!;
        nearest = Math.max(
          nearest,
          reach[Math.abs(passage - centre)]! * passageWeight(shapes, passage) * (passage > centre ? P.back : 1),
        );
      }
      score += (P.pi * term.inPassage + P.di * term.inDocument) * nearest;
    }
    if (!best || score > best.score) best = { score, passage: centre };
  }
  if (!best) return undefined;
  const saturation = P.k * (1 - P.b + P.b * shapes.length / usualPassages);
  for (const { term, passages } of matches) {
    const count = passages.reduce((sum, at) => sum + ROLE_WEIGHTS[SHAPES[shapes.charCodeAt(at)]?.role ?? "text"], 0);
    best.score += P.doc * term.inDocument * count * (P.k + 1) / (count + saturation);
  }
  return best;
}
