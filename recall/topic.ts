/**
 * Tells the things that a question is about from the words that ask something of them. The answer to "what is the
 * wedding venue" names the wedding, and seldom says "venue".
 * @module
 */
import type { Subject } from "./coverage.ts";
import { stemOf } from "./english.ts";

/** A question's subjects, weighted for finding its answer, and those that name a thing. An answer has one of those. */
export interface Topic {
  subjects: Subject[];
  things: Subject[];
  /** For the first word of a compound such as "free trial", its last word, which can stand for the whole. */
  heads: Map<string, string>;
}

const ATTRIBUTE_WEIGHT = 0.4;
const stems = (words: string): string[] => words.split(/\s+/).map(stemOf);
const GENERAL = stems(
  `go leave wear keep take get make put use run follow need pay cost price charge time day date place city
  address location name number version size long big often far best`,
);
/** A person has many facts, so these count in full: "Ann moved house" is not about where Ann works. */
const OF_A_PERSON = stems("work job employer company live role title position");

/** The topic of a question. `phrase` has the terms of its words, in order. */
export function topicOf(subjects: Subject[], phrase: string[]): Topic {
  const isNoun = (term = ""): boolean => subjects.some((subject) => subject.term === term) && !GENERAL.includes(term);
  /** The lower the number, the likelier a word is to name a thing. */
  const gradeOf = ({ term }: Subject): number => {
    const at = phrase.indexOf(term);
    const before = phrase[at - 1] ?? "";
    if (GENERAL.includes(term) || OF_A_PERSON.includes(term)) return 3;
    if (/^(?:i|we|you|they|he|she|who)$/.test(before)) return 2;
    return /^(?:what|which)$/.test(before) || (isNoun(before) && !isNoun(phrase[at + 1])) ? 1 : 0;
  };
  const best = Math.min(...subjects.map(gradeOf));
  const things = subjects.filter((subject) => gradeOf(subject) === best);
  const rarest = Math.max(...things.map(({ rarity }) => rarity));
  const rarityOf = (subject: Subject): number => {
    if (things.includes(subject)) return subject.rarity;
    return OF_A_PERSON.includes(subject.term) ? rarest : Math.min(rarest, subject.rarity) * ATTRIBUTE_WEIGHT;
  };
  const pairs = things.map(({ term }) => [term, phrase[phrase.indexOf(term) + 1] ?? ""] as const);
  // In "where does Ann study", the word after the thing is a verb.
  const isCompound = ([term, next]: readonly [string, string]): boolean =>
    isNoun(next) && !OF_A_PERSON.includes(next) && phrase[phrase.indexOf(term) - 1] !== "do";
  const heads = new Map(pairs.filter(isCompound));
  return { subjects: subjects.map((subject) => ({ ...subject, rarity: rarityOf(subject) })), things, heads };
}
