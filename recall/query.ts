/** Turns a plain question into weighted terms. There is no query syntax. @module */
import { ALL_TIME, datesIn, type Period } from "./dates.ts";
import { derivedTermsOf, synonymsOf, wordWeight } from "./english.ts";
import { languagesOf } from "./languages/detect.ts";
import { asksAsOfToday, changeTermsOf, type Tense, tenseIn } from "./tense.ts";
import { splitWords, termOf, type Word } from "./terms.ts";

export interface QueryTerm {
  weight: number;
  /** For a synonym, the term of the question that it stands for. */
  synonymOf?: string;
  /** Whether such a synonym only tells of a change to what was asked for, as "joined" does for "work". */
  isChange?: boolean;
  /** Whether it is one of the question's own words, and says what the question is about. */
  isSubject?: boolean;
  /** Other terms that count as this one: its inflections, or further ways to correct it. */
  others?: string[];
}

/** A parsed question. */
export interface RecallQuery {
  terms: Map<string, QueryTerm>;
  /** The terms of the question's plain words, in order, for matching phrases. */
  phrase: string[];
  /** The days that the question names. */
  periods: Period[];
  tense?: Tense;
}

/** A longer text is treated as a sample to find similar documents for, and dates in it are ordinary words. */
export const MAX_QUESTION_LENGTH = 500;
const MAX_TERMS = 96;
const FORM_WEIGHTS: Record<Word["form"], number> = { plain: 1, joined: 1, letter: 0.2 };
const DATE_WORD_WEIGHT = 0.3;
const SYNONYM_WEIGHT = 0.4;
/** Words for a change only bring a document within reach. Its sentences then decide its place. */
const CHANGE_WORD_WEIGHT = 0.1;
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
  return words.map(({ text, form }) => {
    const weight = factor * FORM_WEIGHTS[form] * wordWeight(text);
    return [termOf(text), { weight, isSubject: weight === 1 && form === "plain" }];
  });
}

/** Joins neighbouring words, so that "road trip" also finds "roadtrip", and "parse args" finds `parseArgs`. */
function joinedPairs(words: Word[]): Term[] {
  const isWord = (word?: Word): boolean => word?.form === "plain" && /^[a-z]+$/.test(word.text);
  return words.flatMap((word, at): Term[] => {
    const isPair = isWord(word) && isWord(words[at + 1]) && wordWeight(word.text) > 0;
    return isPair ? [[termOf(word.text + words[at + 1]!.text), { weight: 1 }]] : [];
  });
}

function synonymTerms({ text, form }: Word, tense: Tense | undefined): Term[] {
  const [term, weight] = [termOf(text), FORM_WEIGHTS[form] * wordWeight(text) * SYNONYM_WEIGHT];
  const synonyms = [...synonymsOf(term), ...derivedTermsOf(text)];
  const changes = tense ? changeTermsOf(term) : [];
  return [
    ...synonyms.map((other): Term => [other, { weight, synonymOf: term }]),
    ...changes.map((other): Term => [other, { weight: weight * CHANGE_WORD_WEIGHT, synonymOf: term, isChange: true }]),
  ];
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

/** A question with its words of time in English, and the means to drop its own language's common words. */
interface Reworded {
  english: string;
  subjectOf(text: string): string;
}

/** Rewords a question that is not in English. The code for that is large, so it loads only then. */
export async function inEnglish(text: string, today: Temporal.PlainDate): Promise<Reworded> {
  const languages = languagesOf(text);
  if (languages.length === 0) return { english: text, subjectOf: (same) => same };
  const { withEnglishTimes, withoutCommonWords } = await import("./languages/reword.ts");
  return {
    english: withEnglishTimes(text, languages, today),
    subjectOf: (rest) => languages.reduce(withoutCommonWords, rest),
  };
}

function asksForNewest(text: string, subjectOf: Reworded["subjectOf"]): boolean {
  const rest = text.replace(RECENCY_WORDS, " ");
  return rest !== text &&
    splitWords(subjectOf(rest).replace(ACTIVITY_WORDS, " ")).every(({ text }) => wordWeight(text) < 1);
}

/** The query for a question, or for a long text. `today` is the user's date. */
export async function parseQuery(text: string, today: Temporal.PlainDate): Promise<RecallQuery> {
  if (text.length > MAX_QUESTION_LENGTH) return { terms: heaviestTerms(keyTerms(text)), phrase: [], periods: [] };
  const { english, subjectOf } = await inEnglish(text, today);
  if (asksForNewest(english, subjectOf)) return { terms: new Map(), phrase: [], periods: [ALL_TIME] };
  const { periods, rest: undated } = await datesIn(english, today);
  const { tense, rest: untimed } = periods.length > 0
    ? { tense: asksAsOfToday(english) ? "now" as const : undefined, rest: undated.replace(ACTIVITY_WORDS, " ") }
    : tenseIn(undated);
  const rest = subjectOf(untimed);
  const [all, words] = [splitWords(text), splitWords(rest)];
  if (english !== text && periods.length > 0 && words.length === 0) return { terms: new Map(), phrase: [], periods };
  const phrase = all.filter(({ form }) => form === "plain").map(({ text }) => termOf(text));
  const names = splitWords(rest.match(NAME)?.join(" ") ?? "").filter(({ text }) => wordWeight(text) === 0)
    .map(({ text }): Term => [termOf(text), { weight: NAME_WEIGHT }]);
  const own = [...names, ...weighted(words, 1), ...weighted(all, DATE_WORD_WEIGHT)];
  if (own.every(([, { weight }]) => weight === 0)) {
    return { terms: heaviestTerms(own.map(([term]) => [term, { weight: 1 }])), phrase, periods };
  }
  const others = [...joinedPairs(words), ...words.flatMap((word) => synonymTerms(word, tense))];
  return { terms: heaviestTerms([...others, ...own]), phrase, periods, tense };
}
