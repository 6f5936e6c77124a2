/** A plain question as terms to look up. No character in it is syntax. @module */
import { datesIn, type Period } from "./dates.ts";
import { substanceOf } from "./english.ts";
import { termOf, type Word, wordsOf } from "./terms.ts";

/** What to look for. */
export interface Query {
  /** Each term, with how much it counts. */
  terms: Map<string, number>;
  /** The days that the question names. */
  periods: Period[];
}

/** A text longer than this is not a question but something to find the like of, and its dates are just words. */
const MAX_QUESTION_LENGTH = 500;
const MAX_TERMS = 96;
const FORM_WEIGHTS: Record<Word["form"], number> = { plain: 1, joined: 1, letter: 0.2 };
const DATE_WORD_WEIGHT = 0.3;

function weighted(words: Word[], factor: number): [string, number][] {
  return words.map(({ text, form }) => [termOf(text), factor * FORM_WEIGHTS[form] * substanceOf(text)]);
}

/** "road trip" also finds "roadtrip", and "parse args" `parseArgs`. */
function runTogether(words: Word[]): [string, number][] {
  const isWord = (word: Word | undefined): boolean => word?.form === "plain" && /^[a-z]+$/.test(word.text);
  return words.flatMap((word, at): [string, number][] =>
    isWord(word) && isWord(words[at + 1]) && substanceOf(word.text) > 0
      ? [[termOf(word.text + words[at + 1]!.text), 1]]
      : []
  );
}

function strongest(terms: [string, number][]): Map<string, number> {
  const sorted = terms.filter(([, weight]) => weight > 0).sort((a, b) => a[1] - b[1]);
  return new Map([...new Map(sorted)].slice(-MAX_TERMS));
}

/** The words that a long text uses most. Among those used as often, the longer are the rarer. */
function keyTerms(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [term, weight] of weighted(wordsOf(text), 1)) counts.set(term, (counts.get(term) ?? 0) + weight);
  return strongest([...counts].map(([term, count]) => [term, Math.log1p(count) * Math.min(1, 0.5 + term.length / 16)]));
}

/** The query for a question, or for a long text. `today` is the user's date. */
export async function parseQuery(text: string, today: Temporal.PlainDate): Promise<Query> {
  if (text.length > MAX_QUESTION_LENGTH) return { terms: keyTerms(text), periods: [] };
  const { periods, rest } = await datesIn(text, today);
  const words = wordsOf(rest);
  const all = wordsOf(text);
  const terms = strongest([...weighted(words, 1), ...runTogether(words), ...weighted(all, DATE_WORD_WEIGHT)]);
  return { terms: terms.size > 0 ? terms : strongest(all.map(({ text }) => [termOf(text), 1])), periods };
}
