/** Finds the documents that are nearest to a question in meaning. @module */
import { roleAt } from "../../recall/passages.ts";
import { dayAt, type RankedDocument } from "../../recall/rank.ts";
import { candidatesOf, isInPeriod, type SearchScope } from "../../recall/search_scope.ts";
import type { StoredPiece, VectorStore } from "./store.ts";
import { cosine, estimatorFor, SIGN_BYTES, type Vector } from "./vector.ts";

/** A search by meaning. `current` has the keys of the documents whose vectors are up to date. */
export interface VectorSearch {
  question: Vector;
  scope: SearchScope;
  store: VectorStore;
  current: Set<string>;
}

/** A document with its piece that is nearest to the question. */
export interface Neighbour {
  document: RankedDocument;
  piece: StoredPiece;
  /** The cosine of that piece and the question. */
  similarity: number;
  /** How near the whole document is. A session that keeps to the subject is nearer than one that touches on it. */
  closeness: number;
  /** Whether it is nearer than an unrelated document would be by chance. */
  isSure: boolean;
}

/** How many sessions, and how many other documents, are compared in full besides those that match by words. */
const SHORTLIST = 40;
/** The shares of a session's three nearest pieces in its closeness. */
const PIECE_SHARES = [0.5, 0.3, 0.2];
const OUTDATED_WEIGHT = 0.8;
/** The range of the similarity that counts as more than chance. */
const SURE = { sessions: [0.28, 0.42], others: [0.21, 0.3] } as const;

/** The more pieces there are, the nearer an unrelated one comes. */
function chanceAmong(pieces: number, [least, most]: readonly [number, number]): number {
  return Math.min(most, Math.max(least, 0.14 + 0.029 * Math.log(pieces)));
}

function neighbourOf(document: RankedDocument, { question, scope, store }: VectorSearch, chance: number): Neighbour[] {
  const [{ entry }, { within }] = [document, scope];
  const nearest = store.storedPieces(entry.key)
    .filter(({ passage }) => passage < entry.shapes.length && (!within || isInPeriod(dayAt(entry, passage), within)))
    .map((piece) => {
      const weight = roleAt(entry.shapes, piece.passage) === "outdated" ? OUTDATED_WEIGHT : 1;
      return { piece, similarity: Math.max(0, weight * cosine(question, piece.vector)) };
    }).sort((a, b) => b.similarity - a.similarity);
  if (!nearest[0]) return [];
  const shares = entry.kind === "session" ? PIECE_SHARES : [1];
  const closeness = shares.reduce((sum, share, at) => sum + share * (nearest[at] ?? nearest.at(-1)!).similarity, 0);
  return [{ document, ...nearest[0], closeness, isSure: nearest[0].similarity >= chance }];
}

/** The documents that match by words, and those that the signs of their vectors put nearest. The closest is first. */
export function neighboursOf(search: VectorSearch, ranked: RankedDocument[]): Neighbour[] {
  const { question, scope, store, current } = search;
  const estimate = estimatorFor(question);
  const byWords = new Map(ranked.map((document) => [document.number, document]));
  const candidates = candidatesOf(scope).newest(Infinity).flatMap((number) => {
    const entry = scope.entries.get(number)!;
    const signs = current.has(entry.key) && store.summaries.get(entry.key)!.signs;
    return signs && signs.length > 0 ? [{ number, entry, signs, estimate: estimate(signs) }] : [];
  });
  return [...Map.groupBy(candidates, ({ entry }) => entry.kind === "session")].flatMap(([isSession, group]) => {
    const pieces = group.reduce((sum, { signs }) => sum + signs.length, 0) / SIGN_BYTES;
    const chance = chanceAmong(pieces, isSession ? SURE.sessions : SURE.others);
    return group.sort((a, b) => b.estimate - a.estimate).filter(({ number }, at) =>
      at < SHORTLIST || byWords.has(number)
    )
      .map(({ number, entry }) => byWords.get(number) ?? { number, entry, matches: [], score: 0, passage: 0 })
      .flatMap((document) => neighbourOf(document, search, chance));
  }).sort((a, b) => b.closeness - a.closeness);
}
