/** Finds the home's own words for one that is misspelt or cut short. @module */
import { isDateWord } from "./dates.ts";
import { isEnglish, startsEnglishWord } from "./languages/dictionary.ts";
import { scriptOf } from "./languages/detect.ts";
import { termOf } from "./terms.ts";
import type { Vocabulary } from "./vocabulary.ts";

const ALPHABETS: Record<string, string> = {
  Latin: "abcdefghijklmnopqrstuvwxyz",
  Cyrillic: "абвгдежзиклмнопрстуфхцчшщъыьэюяієґ",
  Greek: "αβγδεζηθικλμνξοπρστυφχψω",
  Arabic: "ابتثجحخدذرزسشصضطظعغفقكلمنهويةى",
};
/**
 * The letters that a word needs for each kind of slip to be corrected. A short word is one letter from many others,
 * and is more likely a name: "redis" is not "reds".
 */
const MIN_LENGTHS = { swapped: 4, missing: 4, doubled: 5, other: 6 };
/** There is no dictionary of other languages to tell a slip from a word, so their words must be longer. */
const MIN_FOREIGN_LENGTH = 7;
/** The letters that a word needs for two slips to be corrected, and how many at its start must be right. */
const [MIN_FOR_TWO_SLIPS, SURE_START] = [8, 3];
const MAX_LENGTH = 30;
const MAX_CORRECTIONS = 3;
/** How many letters make the start of a word. An English word needs more, since it is probably meant as it is. */
const [MIN_START, MIN_ENGLISH_START] = [4, 5];
const [MAX_COMPLETIONS, MAX_ADDED_LETTERS] = [8, 16];

/** Every word that one slip could have turned into this one. */
function sourcesOfSlip(word: string): string[] {
  const alphabet = [...ALPHABETS[scriptOf(word)] ?? ""];
  const allows = (slip: keyof typeof MIN_LENGTHS): boolean => word.length >= MIN_LENGTHS[slip];
  const words: string[] = [];
  for (let at = 0; at <= word.length; at++) {
    const [head, own = "", next = "", tail] = [word.slice(0, at), word[at], word[at + 1], word.slice(at + 2)];
    if (allows("swapped")) words.push(head + next + own + tail);
    if (allows(own === next ? "doubled" : "other")) words.push(head + next + tail);
    if (allows("missing")) words.push(...alphabet.map((letter) => head + letter + own + next + tail));
    if (allows("other")) words.push(...alphabet.map((letter) => head + letter + next + tail));
  }
  return words.filter((other) => other !== word);
}

/** Whether a lower-case word is correct as far as Kevin can tell. */
export function isCorrect(word: string): boolean {
  return isEnglish(word) || isDateWord(word);
}

/**
 * The words of the home that a folded word may be a slip for, the likeliest first. A month or a weekday counts too,
 * since a question's date need not be written in the home.
 */
export function correctionsOf(word: string, isForeign: boolean, vocabulary: Vocabulary): string[] {
  if (word.length > MAX_LENGTH || (isForeign && word.length < MIN_FOREIGN_LENGTH)) return [];
  const sources = sourcesOfSlip(word);
  const byTerm = Map.groupBy(sources, termOf);
  const held = vocabulary.among([...byTerm.keys()]).filter(vocabulary.has)
    .map((term) => byTerm.get(term)!.find(isEnglish) ?? byTerm.get(term)![0]!);
  // A made-up word can share a real one's stem, as "hostes" does that of "host".
  const isReal = (other: string): boolean => isEnglish(other) || !isEnglish(termOf(other)) || termOf(other) === other;
  return [...sources.filter(isDateWord).slice(0, 1), ...held.filter(isReal)].slice(0, MAX_CORRECTIONS);
}

/** Whether so many slips could turn one word into another. */
function isWithinSlips(a: string, b: string, slips: number): boolean {
  if (a === b || slips === 0) return a === b;
  let at = 0;
  while (a[at] === b[at]) at++;
  const restIsNear = (inA: number, inB: number): boolean =>
    isWithinSlips(a.slice(at + inA), b.slice(at + inB), slips - 1);
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at];
  return restIsNear(1, 1) || restIsNear(1, 0) || restIsNear(0, 1) || (isSwap && restIsNear(2, 2));
}

/**
 * The home's commonest term that is two slips from a long word, as "grafana" is from "graphana". English words are
 * left out, because most names are that near to one.
 */
export function twoSlipsFrom(word: string, vocabulary: Vocabulary): string[] {
  if (word.length < MIN_FOR_TWO_SLIPS || word.length > MAX_LENGTH) return [];
  const near = vocabulary.startingWith(word.slice(0, SURE_START), word.length + 2).filter((term) =>
    term.length >= MIN_FOR_TWO_SLIPS - 1 && !startsEnglishWord(term) && isWithinSlips(termOf(word), term, 2)
  );
  return vocabulary.among(near).filter(vocabulary.has).slice(0, 1);
}

/** The home's terms that start with a folded word. An English word is never taken for the start of another. */
export function completionsOf(word: string, vocabulary: Vocabulary): string[] {
  const isWhole = isCorrect(word);
  if (word.length < (isWhole ? MIN_ENGLISH_START : MIN_START)) return [];
  const longer = vocabulary.startingWith(word, word.length + MAX_ADDED_LETTERS)
    .filter(({ length }) => length > word.length + (isWhole ? 2 : 0));
  return vocabulary.among(longer).slice(0, MAX_COMPLETIONS).filter((term) => !isWhole || !startsEnglishWord(term));
}
