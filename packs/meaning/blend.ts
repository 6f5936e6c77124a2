/** Blends how near each document is in meaning with how well its words match. @module */
import type { Found } from "../../recall/find.ts";
import { roleAt } from "../../recall/passages.ts";
import { byScore, type RankedDocument } from "../../recall/rank.ts";
import { bodyPassage } from "../../recall/score.ts";
import type { Neighbour } from "./neighbours.ts";

/** A closeness of 1 is worth the best score by words, or this many times the rarity of the question's words. */
const FULL_MATCH = 1.5;
/** A document that shares no word is added only with this similarity, and within `MAX_GAP` of the highest. */
const [MIN_FOR_SESSION, MIN_FOR_OTHER, MAX_GAP] = [0.26, 0.1, 0.25];
/** The closeness from which a lead counts if no session is closer. */
const MIN_RIVAL = 0.15;
/**
 * Any session that shares a word would crowd out the note that has the meaning. So a page, lesson or note gains this
 * many times its lead in meaning over the nearest session.
 */
const LEAD_WEIGHT = 5;
/** The nearest of them is also kept in view, if few sessions are closer or it is near in itself. */
const [MAX_RIVALS, NEAR] = [8, 0.38];

const isSession = ({ document }: Neighbour): boolean => document.entry.kind === "session";

/** Where to show a document that was found mainly by its meaning. A title says too little, so the body stands for it. */
function placeOf({ document: { entry, matches }, piece }: Neighbour): Pick<RankedDocument, "passage" | "offset"> {
  const { passage, offset } = piece;
  return roleAt(entry.shapes, passage) === "title"
    ? { passage: bodyPassage(entry.shapes, matches) }
    : { passage, offset };
}

/** Drops the neighbours that share no word and are too far. If none is sure or shares one, the home has no answer. */
function worthShowing(neighbours: Neighbour[]): Neighbour[] {
  const least = neighbours.some(({ isSure, document }) => isSure || document.score > 0)
    ? Math.max(...neighbours.map(({ similarity }) => similarity)) - MAX_GAP
    : Infinity;
  return neighbours.filter((one) =>
    one.document.score > 0 || one.similarity >= Math.max(least, isSession(one) ? MIN_FOR_SESSION : MIN_FOR_OTHER)
  );
}

/**
 * The neighbours that score at least as much as the second hit, however many documents share a word with the question:
 * the closest, the closest that is not a session, and where the words match poorly, the one with the nearest sentence.
 */
function keptInView(neighbours: Neighbour[], matchesPoorly: boolean): Neighbour[] {
  return [
    neighbours[0],
    neighbours.find((one, at) => !isSession(one) && (at <= MAX_RIVALS || one.similarity >= NEAR)),
    matchesPoorly ? neighbours.toSorted((a, b) => b.similarity - a.similarity)[0] : undefined,
  ].filter((one): one is Neighbour => one?.isSure === true);
}

/** The ranking by words and meaning together. `neighbours` has the closest first. */
export function blend({ ranked, subjects }: Found, neighbours: Neighbour[]): RankedDocument[] {
  const unit = Math.max(ranked[0]?.score ?? 0, FULL_MATCH * subjects.reduce((sum, { rarity }) => sum + rarity, 0));
  const rival = Math.max(MIN_RIVAL, neighbours.find(isSession)?.closeness ?? 0);
  const blended = new Map(
    worthShowing(neighbours).map((neighbour) => {
      const { document, similarity, closeness } = neighbour;
      const score = document.score + unit * (closeness + LEAD_WEIGHT * Math.max(0, closeness - rival));
      return [document.number, { ...document, ...unit * similarity > document.score && placeOf(neighbour), score }];
    }),
  );
  // A document with no vectors, such as one in another language, gains as much as the best match by words that has some.
  const peer = ranked.find(({ number }) => blended.has(number));
  const gain = peer ? blended.get(peer.number)!.score - peer.score : 0;
  const unread = ranked.filter(({ number }) => !blended.has(number)).map((one) => ({
    ...one,
    score: one.score + gain,
  }));
  const all = [...blended.values(), ...unread].sort(byScore);

  const second = all[1]?.score ?? 0;
  for (const { document } of keptInView(neighbours, unit > (ranked[0]?.score ?? 0))) {
    const kept = blended.get(document.number);
    if (kept) kept.score = Math.max(kept.score, second);
  }
  return all.sort(byScore);
}
