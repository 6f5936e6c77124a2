/** A plain question as terms to look up. No character in it is syntax. @module */
import { ALL_TIME, datesIn, type Period } from "./dates.ts";
import { substanceOf, synonymsOf } from "./english.ts";
import { termOf, type Word, wordsOf } from "./terms.ts";

/** A term to look up. */
export interface Sought {
  weight: number;
  /** The term of the question that this one is another word for. */
  insteadOf?: string;
}

/** What to look for. */
export interface Query {
  terms: Map<string, Sought>;
  /** The terms of the question's own words, in order. */
  wording: string[];
  /** The days that the question names. */
  periods: Period[];
}

/** A text longer than this is not a question but something to find the like of, and its dates are just words. */
const MAX_QUESTION_LENGTH = 500;
const MAX_TERMS = 96;
const FORM_WEIGHTS: Record<Word["form"], number> = { plain: 1, joined: 1, letter: 0.2 };
const DATE_WORD_WEIGHT = 0.3;
const SYNONYM_WEIGHT = 0.4;
const NAME_WEIGHT = 0.5;
/** Beside a date these ask for whatever happened then. */
const GOINGS_ON =
  /\b(?:work(?:ed|ing)? on|we work(?:ed)?|get done|got done|going on|sessions?|conversations?|chats?|things?|summar\w+|show)\b/gi;
/** With no subject beside them, these ask for the newest documents. */
const LATELY = /\b(?:(?:last|latest|previous) (?:time|session|conversation|chat)s?|lately|recently)\b/gi;
/** A capital inside a sentence makes a name of a stop word: Will, May, the US. */
const NAME = /(?<=[^\s.!?:]\s+)\p{Lu}\p{L}+/gu;

type Term = [term: string, sought: Sought];

function weighted(words: Word[], factor: number): Term[] {
  return words.map(({ text, form }) => [termOf(text), { weight: factor * FORM_WEIGHTS[form] * substanceOf(text) }]);
}

/** "road trip" also finds "roadtrip", and "parse args" `parseArgs`. */
function runTogether(words: Word[]): Term[] {
  const isWord = (word?: Word): boolean => word?.form === "plain" && /^[a-z]+$/.test(word.text);
  return words.flatMap((word, at): Term[] => {
    const isPair = isWord(word) && isWord(words[at + 1]) && substanceOf(word.text) > 0;
    return isPair ? [[termOf(word.text + words[at + 1]!.text), { weight: 1 }]] : [];
  });
}

function otherWords([term, { weight }]: Term): Term[] {
  return synonymsOf(term).map((other) => [other, { weight: weight * SYNONYM_WEIGHT, insteadOf: term }]);
}

/** Each term once, at its highest weight. */
function strongest(terms: Term[]): Map<string, Sought> {
  const byWeight = (a: Term, b: Term): number => a[1].weight - b[1].weight;
  const counting = terms.filter(([, { weight }]) => weight > 0);
  return new Map([...new Map(counting.sort(byWeight))].sort(byWeight).slice(-MAX_TERMS).reverse());
}

/** The words that a long text uses most. Among those used as often, the longer are the rarer. */
function keyTerms(text: string): Term[] {
  const counts = new Map<string, number>();
  for (const [term, { weight }] of weighted(wordsOf(text), 1)) counts.set(term, (counts.get(term) ?? 0) + weight);
  return [...counts].map((
    [term, count],
  ) => [term, { weight: Math.log1p(count) * Math.min(1, 0.5 + term.length / 16) }]);
}

function asksForNewest(text: string): boolean {
  const rest = text.replace(LATELY, " ");
  return rest !== text && wordsOf(rest.replace(GOINGS_ON, " ")).every(({ text }) => substanceOf(text) < 1);
}

/** The query for a question, or for a long text. `today` is the user's date. */
export async function parseQuery(text: string, today: Temporal.PlainDate): Promise<Query> {
  if (text.length > MAX_QUESTION_LENGTH) return { terms: strongest(keyTerms(text)), wording: [], periods: [] };
  if (asksForNewest(text)) return { terms: new Map(), wording: [], periods: [ALL_TIME] };
  const { periods, rest } = await datesIn(text, today);
  const [all, words] = [wordsOf(text), wordsOf(periods.length > 0 ? rest.replace(GOINGS_ON, " ") : rest)];
  const wording = all.filter(({ form }) => form === "plain").map(({ text }) => termOf(text));
  const names = wordsOf(rest.match(NAME)?.join(" ") ?? "").filter(({ text }) => substanceOf(text) === 0)
    .map(({ text }): Term => [termOf(text), { weight: NAME_WEIGHT }]);
  const own = [...names, ...weighted(words, 1), ...weighted(all, DATE_WORD_WEIGHT)];
  if (own.every(([, { weight }]) => weight === 0)) {
    return { terms: strongest(own.map(([term]) => [term, { weight: 1 }])), wording, periods };
  }
  const others = [...runTogether(words), ...weighted(words, 1).flatMap(otherWords)];
  return { terms: strongest([...own, ...others]), wording, periods };
}
