/** Fits a question to the words that the home has: their spelling, their length and their inflections. @module */
import type { Redact } from "../home/redaction/mod.ts";
import { englishScore, languagesOf, scriptOf } from "./languages/detect.ts";
import { type Language, LANGUAGES } from "./languages/table.ts";
import { parseQuery, type RecallQuery } from "./query.ts";
import { folded, termOf } from "./terms.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** What stands in for a word of the question. */
export interface StandIn {
  /** The word as it was typed. */
  asked: string;
  /** Whether the home has the word itself, so that the terms are only further forms of it. */
  isHeld: boolean;
  /** The word that it is most likely a slip for. */
  correction?: string;
  terms: string[];
}

/** A word that the home lacks, and the home's word that was searched for instead. */
export interface Substitution {
  asked: string;
  searched: string;
}

/** Matches a word of letters alone, in a script with spaces. A hash, a version or a key is never respelled. */
const WORD = /(?<![\w\u00C0-\u0963])[A-Za-z\u00C0-\u0963]{3,}(?![\w\u00C0-\u0963])/g;
/** Bounds the work for one question. */
const [MAX_WORDS, MAX_FORMS] = [12, 24];
/** What a word adds for being in the very form that was asked for. */
const SAME_FORM_WEIGHT = 0.3;
const MIN_STEM_LENGTH = 5;
const MAX_NAME_LENGTH = 6;

/** Arabic punctuation lies among the letters in Unicode. */
const wordsIn = (text: string): string[] => text.normalize("NFC").replace(/[،؛؟]/g, " ").match(WORD) ?? [];

/** What a question shows of its language. */
interface Wording {
  languages: Language[];
  /** How many of its words are English function words. */
  englishWords: number;
}

/** The home's other forms of a word. If the question shows no language, every language of the word's script is tried. */
async function formsOf(asked: string, shown: Language[], isHeld: boolean, vocabulary: Vocabulary): Promise<string[]> {
  const { inflectionsOf } = await import("./languages/inflections.ts");
  const [word, script] = [asked.replaceAll("İ", "i").toLowerCase(), scriptOf(asked)];
  const languages = shown.length > 0 ? shown : LANGUAGES.filter((language) => language.script === script);
  // In English text, Mario is not a form of Maria.
  const isForm = (term: string): boolean =>
    script !== "Latin" || vocabulary.isOutsideEnglish(term) ||
    (!isHeld && term.length >= MIN_STEM_LENGTH && folded(word).startsWith(term));
  return vocabulary.among(inflectionsOf(word, languages, vocabulary)).slice(0, MAX_FORMS).filter(isForm);
}

async function standInFor(
  asked: string,
  { languages, englishWords }: Wording,
  vocabulary: Vocabulary,
): Promise<StandIn | undefined> {
  const word = folded(asked);
  const isHeld = vocabulary.has(termOf(word));
  const shown = languages.filter(({ script }) => script === scriptOf(word));
  const isForeign = scriptOf(word) !== "Latin" || shown.length > 0;
  // The usual case loads no dictionary and no stemmer.
  if (isHeld && !isForeign && englishWords > 0 && /^[a-z]+$/i.test(asked)) return undefined;
  const { completionsOf, correctionsOf, isCorrect, twoSlipsFrom } = await import("./spelling.ts");
  const isEnglish = isCorrect(word);
  const forms = isEnglish && !isForeign ? [] : await formsOf(asked, shown, isHeld, vocabulary);
  if (isHeld) return { asked, isHeld, terms: forms };
  // A short name is not a slip for a common word: Paris is not "pairs".
  const isName = word.length <= MAX_NAME_LENGTH && /^[A-Z][a-z]/.test(asked) && englishWords < 2;
  const corrections = isEnglish || (isForeign && forms.length > 0)
    ? []
    : correctionsOf(word, isForeign, vocabulary).filter((other) => !isName || !isCorrect(other));
  const terms = [...corrections.map(termOf), ...forms, ...completionsOf(word, vocabulary)];
  if (terms.length === 0 && !isEnglish && !isForeign) terms.push(...twoSlipsFrom(word, vocabulary));
  return { asked, isHeld, correction: corrections[0], terms: [...new Set(terms)] };
}

function addStandIn({ terms }: RecallQuery, { asked, isHeld, correction, terms: others }: StandIn): void {
  const term = termOf(correction ?? folded(asked));
  const sought = terms.get(term);
  if (!sought || sought.weight < 1) return;
  // One row that has several forms counts once, and all the forms share one rarity.
  const [first, ...rest] = new Set(isHeld ? [...others, term] : [...others, termOf(folded(asked))]);
  terms.delete(term);
  if (isHeld) terms.set(term, { weight: SAME_FORM_WEIGHT });
  terms.set(first!, { ...sought, others: rest });
}

/** The query for a question, in the home's words, and what stands in for each word that needed it. */
export async function queryInHomeWords(
  question: string,
  today: Temporal.PlainDate,
  vocabulary: Vocabulary,
): Promise<{ query: RecallQuery; standIns: StandIn[] }> {
  const typed = await parseQuery(question, today);
  if (typed.phrase.length === 0) return { query: typed, standIns: [] };
  const words = [...new Set(wordsIn(question))];
  const wording = { languages: languagesOf(question), englishWords: englishScore(question) };
  const standIns: StandIn[] = [];
  for (const asked of words.filter((word) => typed.terms.get(termOf(folded(word)))?.weight === 1).slice(0, MAX_WORDS)) {
    const standIn = await standInFor(asked, wording, vocabulary);
    if (standIn?.terms.length) standIns.push(standIn);
  }
  // The corrected question is read again, because a correction may be a date, a tense or a word of no weight.
  const corrected = question.replace(WORD, (word) => standIns.find(({ asked }) => asked === word)?.correction ?? word);
  const query = corrected === question ? typed : await parseQuery(corrected, today);
  for (const standIn of standIns) addStandIn(query, standIn);
  return { query, standIns };
}

/** What to tell the user was searched for instead. The index has only stems, so the words come from the hits' text. */
export function substitutionsIn(shown: string, standIns: StandIn[], redact: Redact): Promise<Substitution[]> {
  const substitutions = standIns.filter(({ isHeld }) => !isHeld).map(async ({ asked, correction, terms }) => {
    const found = wordsIn(shown).find((word) => terms.includes(termOf(folded(word))));
    return { asked: await redact(asked), searched: await redact(found ?? correction ?? `${terms[0]}…`) };
  });
  return Promise.all(substitutions);
}
