/** Blends how near each document is in meaning with how well its words match. @module */
import type { Found } from "../../recall/find.ts";
import { roleAt } from "../../recall/passages.ts";
import { byScore, dayAt, type RankedDocument } from "../../recall/rank.ts";
import { bodyPassage } from "../../recall/score.ts";
import { candidatesOf, isInPeriod, type SearchScope } from "../../recall/search_scope.ts";
import type { StoredPiece, VectorStore } from "./store.ts";
import { cosine, estimatorFor, type Vector } from "./vector.ts";

/** A document with its piece that is nearest to the question. */
interface Neighbour {
  document: RankedDocument;
  piece: StoredPiece;
  similarity: number;
}

/** How many sessions, and how many other documents, are compared in full besides those that match by words. */
const SHORTLIST = 40;
/** Scores by words are measured against the best of them, or this many times the rarity of the question's words. */
const FULL_MATCH = 1.5;
/**
 * Unless some document is as near as `sure`, the home has nothing on the question, and no document is added. Those as
 * near as `least` are added otherwise. Sessions are many, so one of them comes near by chance more easily.
 */
const THRESHOLDS = { session: { sure: 0.38, least: 0.3 }, other: { sure: 0.265, least: 0.15 } };
/**
 * Any session that shares a word would crowd out the note that has the meaning. So a page, lesson or note gains this
 * many times its lead over the session that is in this place by meaning.
 */
const [LEAD_WEIGHT, RIVAL_PLACE] = [8, 6];
const OUTDATED_WEIGHT = 0.8;

const groupOf = ({ entry }: Pick<RankedDocument, "entry">): keyof typeof THRESHOLDS =>
  entry.kind === "session" ? "session" : "other";

/** The documents that the signs of their vectors put nearest to the question. */
function shortlist(question: Vector, scope: SearchScope, store: VectorStore, current: Set<string>): number[] {
  const estimate = estimatorFor(question);
  const estimates = candidatesOf(scope).admitted.flatMap((number) => {
    const entry = scope.entries.get(number)!;
    return current.has(entry.key) ? [{ number, entry, value: estimate(store.summaries.get(entry.key)!.signs) }] : [];
  }).filter(({ value }) => value > 0);
  return [...Map.groupBy(estimates, groupOf).values()]
    .flatMap((group) => group.sort((a, b) => b.value - a.value).slice(0, SHORTLIST).map(({ number }) => number));
}

function neighbourOf(
  document: RankedDocument,
  pieces: StoredPiece[],
  question: Vector,
  { within }: SearchScope,
): Neighbour | undefined {
  const { entry } = document;
  let nearest: Neighbour | undefined;
  for (const piece of pieces) {
    if (piece.passage >= entry.shapes.length || (within && !isInPeriod(dayAt(entry, piece.passage), within))) continue;
    const weight = roleAt(entry.shapes, piece.passage) === "outdated" ? OUTDATED_WEIGHT : 1;
    const similarity = Math.max(0, weight * cosine(question, piece.vector));
    if (!nearest || similarity > nearest.similarity) nearest = { document, piece, similarity };
  }
  return nearest;
}

/** Where to show a document that was found mainly by its meaning. A title says too little, so the body stands for it. */
function placeOf({ document: { entry, matches }, piece }: Neighbour): Pick<RankedDocument, "passage" | "offset"> {
  const { passage, offset } = piece;
  return roleAt(entry.shapes, passage) === "title"
    ? { passage: bodyPassage(entry.shapes, matches) }
    : { passage, offset };
}

/** The ranking by words and meaning together. `current` has the keys of the documents whose vectors are up to date. */
export function blend(
  { ranked, subjects }: Found,
  question: Vector,
  scope: SearchScope,
  store: VectorStore,
  current: Set<string>,
): RankedDocument[] {
  const byWords = new Set(ranked.map(({ number }) => number));
  const added = shortlist(question, scope, store, current).filter((number) => !byWords.has(number))
    .map((number): RankedDocument => ({
      number,
      entry: scope.entries.get(number)!,
      matches: [],
      score: 0,
      passage: 0,
    }));
  const neighbours = [...ranked, ...added].filter(({ entry }) => current.has(entry.key))
    .flatMap((document) => neighbourOf(document, store.storedPieces(document.entry.key), question, scope) ?? [])
    .sort((a, b) => b.similarity - a.similarity);

  const unit = Math.max(ranked[0]?.score ?? 0, FULL_MATCH * subjects.reduce((sum, { rarity }) => sum + rarity, 0));
  const sessions = neighbours.filter(({ document }) => groupOf(document) === "session").slice(0, RIVAL_PLACE);
  const rival = Math.max(THRESHOLDS.other.least, sessions.at(-1)?.similarity ?? 0);
  const isOnTopic = neighbours.some(({ document, similarity }) => similarity >= THRESHOLDS[groupOf(document)].sure);
  const blended = new Map<number, RankedDocument>();
  for (const neighbour of neighbours) {
    const { document, similarity } = neighbour;
    if (!byWords.has(document.number) && !(isOnTopic && similarity >= THRESHOLDS[groupOf(document)].least)) continue;
    const lead = groupOf(document) === "session" ? 0 : Math.max(0, similarity - rival);
    const gain = unit * (similarity + LEAD_WEIGHT * lead);
    const place = unit * similarity > document.score && placeOf(neighbour);
    blended.set(document.number, { ...document, ...place, score: document.score + gain });
  }
  // A document with no vectors, such as one in another language, gains as much as the best match by words that has some.
  const peer = ranked.find(({ number }) => blended.has(number));
  const usualGain = peer ? blended.get(peer.number)!.score - peer.score : 0;
  const unread = ranked.filter(({ number }) => !blended.has(number));
  return [...blended.values(), ...unread.map((one) => ({ ...one, score: one.score + usualGain }))].sort(byScore);
}
