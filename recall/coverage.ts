/**
 * How much of a question a text covers, from 0 to 1. Unlike a score it does not grow with repetition, and it means the
 * same for every question and home.
 * @module
 */
import { ownChangeFor } from "./own_facts.ts";
import { roleAt } from "./passages.ts";
import type { Match, Posting } from "./postings.ts";
import type { RecallQuery } from "./query.ts";

/** One of the words that say what a question is about. */
export interface Subject {
  /** Its weight in a passage. A word that the home lacks is as rare as a word can be. */
  rarity: number;
  term: string;
  /** The terms that stand for it, each with the share of it that they cover. */
  terms: Map<string, number>;
}

const [SYNONYM_SHARE, CHANGE_WORD_SHARE] = [0.8, 0.6];

/** The subjects of a query. `rarest` is the rarity of a term that is in only one passage. */
export function subjectsOf({ terms }: RecallQuery, postings: Posting[], rarest: number): Subject[] {
  return [...terms].filter(([, { isSubject }]) => isSubject).map(([term, { others = [] }]) => {
    const synonyms = [...terms].filter(([, { synonymOf }]) => synonymOf === term);
    return {
      term,
      rarity: postings.find((posting) => posting.term === term)?.passageWeight ?? rarest,
      terms: new Map([
        ...synonyms.map(([other, { isChange }]) => [other, isChange ? CHANGE_WORD_SHARE : SYNONYM_SHARE] as const),
        ...[term, ...others].map((own) => [own, 1] as const),
      ]),
    };
  });
}

/**
 * The share of the subjects' rarity that a text has. `presence` says how far it has a term, from 0 to 1. By default,
 * words for a change count for nothing by themselves.
 */
export function coverage(
  subjects: Subject[],
  presence: (term: string) => number,
  leastSure: number = CHANGE_WORD_SHARE,
): number {
  let covered = 0, all = 0, surest = 0;
  for (const { rarity, terms } of subjects) {
    let best = 0;
    terms.forEach((share, term) => best = Math.max(best, share * presence(term)));
    covered += rarity * best;
    all += rarity;
    surest = Math.max(surest, best);
  }
  return surest > leastSure ? covered / all : 0;
}

/** The coverage of a ranked document's passage, together with the passages beside it and the document's title. */
export function passageCoverage(
  subjects: Subject[],
  { entry, matches, passage }: { entry: { shapes: string }; matches: Match[]; passage: number },
): number {
  const counts = (at: number): boolean => {
    const role = roleAt(entry.shapes, at);
    return role === "title" || (role !== "echo" && Math.abs(at - passage) <= 1);
  };
  const found = matches.filter(({ passages }) => passages.some(counts)).map(({ posting }) => posting.term);
  // "I moved to Ghent" has no other word of "where do I live".
  const leastSure = ownChangeFor(subjects) ? 0 : CHANGE_WORD_SHARE;
  return coverage(subjects, (term) => Number(found.includes(term)), leastSure);
}
