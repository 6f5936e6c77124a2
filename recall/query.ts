/** Turns a plain question into weighted terms. There is no query syntax. @module */
import { ALL_TIME, datesIn, type Period } from "./dates.ts";
import { synonymsOf, wordWeight } from "./english.ts";
import { splitWords, termOf, type Word } from "./terms.ts";

export interface QueryTerm {
  weight: number;
  /** For a synonym, the term of the question that it stands for. */
  synonymOf?: string;
}

/** A parsed question. */
export interface RecallQuery {
  terms: Map<string, QueryTerm>;
  /** The terms of the question's plain words, in order, for matching phrases. */
  phrase: string[];
  /** The days that the question names. */
  periods: Period[];
}

/** A longer text is treated as a sample to find similar documents for, and dates in it are ordinary words. */
const MAX_QUESTION_LENGTH = 500;
const MAX_TERMS = 96;
const FORM_WEIGHTS: Record<Word["form"], number> = { plain: 1, joined: 1, letter: 0.2 };
const DATE_WORD_WEIGHT = 0.3;
const SYNONYM_WEIGHT = 0.4;
const NAME_WEIGHT = 0.5;
/** Next to a date, these words ask for whatever happened then, so they are not a subject. */
const ACTIVITY_WORDS =
  /\b(?:work(?:ed|ing)? on|we work(?:ed)?|get done|got done|going on|sessions?|conversations?|chats?|things?|summar\w+|show)\b/gi;
/** In a question with no subject, these words ask for the newest documents. */
const RECENCY_WORDS = /\b(?:(?:last|latest|previous) (?:time|session|conversation|chat)s?|lately|recently)\b/gi;
/** Matches a capitalised word inside a sentence. It counts even if it is a stop word: Will, May, the US. */
const NAME = /(?<=[^\s.!?:]\s+)\p{Lu}\p{L}+/gu;

type Term = [term: string, sought: QueryTerm];

function weighted(words: Word[], factor: number): Term[] {
  return words.map(({ text, form }) => [termOf(text), { weight: factor * FORM_WEIGHTS[form] * wordWeight(text) }]);
}

/** Joins neighbouring words, so that "road trip" also finds "roadtrip", and "parse args" finds `parseArgs`. */
function joinedPairs(words: Word[]): Term[] {
  const isWord = (word?: Word): boolean => word?.form === "plain" && /^[a-z]+$/.test(word.text);
  return words.flatMap((word, at): Term[] => {
    const isPair = isWord(word) && isWord(words[at + 1]) && wordWeight(word.text) > 0;
    return isPair ? [[termOf(word.text + words[at + 1]!.text), { weight: 1 }]] : [];
  });
}

function synonymTerms([term, { weight }]: Term): Term[] {
  return synonymsOf(term).map((other) => [other, { weight: weight * SYNONYM_WEIGHT, synonymOf: term }]);
}

/** The heaviest `MAX_TERMS` terms, heaviest first, each once at its highest weight. */
function heaviestTerms(terms: Term[]): Map<string, QueryTerm> {
  const byWeight = (a: Term, b: Term): number => a[1].weight - b[1].weight;
  const positive = terms.filter(([, { weight }]) => weight > 0);
  return new Map([...new Map(positive.sort(byWeight))].sort(byWeight).slice(-MAX_TERMS).reverse());
}

/** Weights a long text's terms by how often it uses them, and by length, since longer words tend to be rarer. */
function keyTerms(text: string): Term[] {
  const counts = new Map<string, number>();
  for (const [term, { weight }] of weighted(splitWords(text), 1)) counts.set(term, (counts.get(term) ?? 0) + weight);
  return [...counts].map((
    [term, count],
  ) => [term, { weight: Math.log1p(count) * Math.min(1, 0.5 + term.length / 16) }]);
}

function asksForNewest(text: string): boolean {
  const rest = text.replace(RECENCY_WORDS, " ");
  return rest !== text && splitWords(rest.replace(ACTIVITY_WORDS, " ")).every(({ text }) => wordWeight(text) < 1);
}

/** The query for a question, or for a long text. `today` is the user's date. */
export async function parseQuery(text: string, today: Temporal.PlainDate): Promise<RecallQuery> {
  if (text.length > MAX_QUESTION_LENGTH) return { terms: heaviestTerms(keyTerms(text)), phrase: [], periods: [] };
  if (asksForNewest(text)) return { terms: new Map(), phrase: [], periods: [ALL_TIME] };
  const { periods, rest } = await datesIn(text, today);
  const [all, words] = [splitWords(text), splitWords(periods.length > 0 ? rest.replace(ACTIVITY_WORDS, " ") : rest)];
  const phrase = all.filter(({ form }) => form === "plain").map(({ text }) => termOf(text));
  const names = splitWords(rest.match(NAME)?.join(" ") ?? "").filter(({ text }) => wordWeight(text) === 0)
    .map(({ text }): Term => [termOf(text), { weight: NAME_WEIGHT }]);
  const own = [...names, ...weighted(words, 1), ...weighted(all, DATE_WORD_WEIGHT)];
  if (own.every(([, { weight }]) => weight === 0)) {
    return { terms: heaviestTerms(own.map(([term]) => [term, { weight: 1 }])), phrase, periods };
  }
  const others = [...joinedPairs(words), ...weighted(words, 1).flatMap(synonymTerms)];
  return { terms: heaviestTerms([...own, ...others]), phrase, periods };
}
