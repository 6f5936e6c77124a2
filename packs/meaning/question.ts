/** Decides whether the model is asked about a question, and in which words. @module */
import { wordWeight } from "../../recall/english.ts";
import type { Found } from "../../recall/find.ts";
import { isEnglish } from "../../recall/languages/dictionary.ts";
import { languagesOf } from "../../recall/languages/detect.ts";
import { termOf } from "../../recall/terms.ts";

/** A word with a lower rarity is in more than about one passage in ten. */
const COMMON_RARITY = 2.3;
const NAME = /\b([A-Z][a-z]+)(?:['’]s)?\b ?/g;

const isMeaningful = (word: string): boolean => wordWeight(word) === 1 && isEnglish(word);
const wordsIn = (text: string): string[] => text.toLowerCase().replace(/['’]\w+/g, "").match(/[\p{L}\d_]{2,}/gu) ?? [];

/**
 * Whether a question says something in English. To the model, two unknown words or two foreign sentences look alike
 * whatever they mean, so it would only add noise. Names count for neither side.
 */
function isForModel(question: string): boolean {
  if (languagesOf(question).length > 0 || !wordsIn(question).some(isMeaningful)) return false;
  const words = wordsIn(question.replace(/(?<=\S\s+)\p{Lu}\p{Ll}+(?=\W*\s\p{Ll})/gu, ""));
  return words.filter((word) => wordWeight(word) < 1 || isEnglish(word)).length > words.length / 2;
}

/**
 * The text to embed for a question, or `undefined` if the words alone should answer it. Slips are corrected. A name
 * that is all over the home is left out: the search by words has matched it, and it would drown the rest.
 */
export function textForModel(typed: string, { subjects, standIns }: Found): string | undefined {
  const question = typed.replace(
    /\p{L}+/gu,
    (word) => standIns.find(({ asked }) => asked === word)?.correction ?? word,
  );
  if (subjects.length === 0 || !isForModel(question)) return undefined;
  const isCommon = (name: string): boolean =>
    subjects.some(({ term, rarity }) => term === termOf(name.toLowerCase()) && rarity < COMMON_RARITY);
  const rest = question.replace(NAME, (whole, name) => isCommon(name) ? "" : whole);
  return wordsIn(rest).some(isMeaningful) ? rest : question;
}
