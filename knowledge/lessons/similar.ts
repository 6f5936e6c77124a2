/** Finds the lessons that are about the same thing as a text. @module */
import { synonymsOf, wordWeight } from "../../recall/english.ts";
import { splitWords, termOf } from "../../recall/terms.ts";
import type { Lesson } from "./read.ts";

/** Words that make a sentence an instruction, and say little about its subject. */
const INSTRUCTION_WORDS = new Set(
  "always never use using prefer avoid instead rather make keep want now user".split(" "),
);

/** The terms of a text, each with how much it says about the subject. */
function weightedTerms(text: string): Map<string, number> {
  const words = splitWords(text).filter(({ text, form }) => form === "plain" && wordWeight(text) > 0);
  return new Map(words.map(({ text }) => [termOf(text), INSTRUCTION_WORDS.has(text) ? 0.1 : 1]));
}

/**
 * Ranks lessons by the rare words that they share with a text. `likeness` is the part of the shorter of the two that is
 * shared, from 0 to 1. Lessons that rank equally keep their order.
 */
export function rankLessons<L extends Lesson>(lessons: L[], text: string): { lesson: L; likeness: number }[] {
  const terms = weightedTerms(text);
  const wanted = new Set([...terms.keys()].flatMap((term) => [term, ...synonymsOf(term)]));
  const sum = (weights: Iterable<number>): number => [...weights].reduce((total, weight) => total + weight, 0);
  const size = sum(terms.values());
  const compared = lessons.map((lesson) => {
    const own = weightedTerms(lesson.text);
    return {
      lesson,
      shorter: Math.min(size, sum(own.values())),
      shared: [...own].filter(([term]) => wanted.has(term)),
    };
  });
  const uses = Map.groupBy(compared.flatMap(({ shared }) => shared), ([term]) => term);
  return compared.map(({ lesson, shorter, shared }) => ({
    lesson,
    likeness: Math.min(1, sum(shared.map(([, weight]) => weight)) / Math.max(1, shorter)),
    rarity: sum(shared.map(([term, weight]) => weight / uses.get(term)!.length)),
  })).sort((a, b) => b.rarity - a.rarity);
}
