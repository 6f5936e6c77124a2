/** Turns text into the terms that the index holds. Documents and questions pass through the same steps. @module */
import { stemOf } from "./english.ts";

/** A word in lower case and without accents. */
export interface Word {
  text: string;
  /** `joined` is adjacent parts of an identifier run together. `letter` is one character of a script without spaces. */
  form: "plain" | "joined" | "letter";
}

const MAX_TERM_LENGTH = 64;
const UNSPACED = String
  .raw`[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]`;
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--${UNSPACED}]`;
const RUN = String
  .raw`([${UNSPACED}&&[\p{L}\p{N}\p{M}]]+)|(?:${LETTER}|(?<=${LETTER})[._\/\\:'@\-]{1,2}(?=${LETTER}))+(?:\+\+|#(?!\w))?|\p{Extended_Pictographic}`;
/** `RUN` takes milliseconds to parse and compile, so that waits for a text that needs it. */
let unicodeRun: RegExp | undefined;
/** Matches a text whose words are all ASCII. It may have typographic dashes, quotes and bullets, or a currency sign. */
const ASCII_WORDS = /^[\0-~\u2010-\u2023£€]*$/;
/** `RUN` for such a text. */
const ASCII_RUN = /[A-Za-z\d]+(?:[._/\\:'@-]{1,2}[A-Za-z\d]+)*(?:\+\+|#(?!\w))?/g;
const ACCENTS = /[\u0300-\u036F\u0591-\u05BD\u064B-\u065F\uFE0F\u00AD\u200B-\u200D]/g;
/** Replacements for letters that Unicode normalisation does not decompose. */
const LETTER_REPLACEMENTS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  þ: "th",
};
const IDENTIFIER_BREAK = /_+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
/** Matches the first seven digits of a commit hash, which is how git abbreviates it. */
const SHORT_HASH = /^(?=\d*[a-f])[\da-f]{7}(?=[\da-f]+$)/;

function lowered(text: string): string {
  return text.toLowerCase().replace(/[ßæœøłđıςþ]/g, (letter) => LETTER_REPLACEMENTS[letter]!);
}

function withoutAccents(text: string): string {
  return text.normalize("NFKD").replace(ACCENTS, "").normalize("NFC");
}

/** A word as `splitWords` gives it: in lower case and without accents. */
export function folded(word: string): string {
  return lowered(withoutAccents(word));
}

function pairs(parts: string[]): string[] {
  return parts.slice(1).map((part, at) => parts[at] + part);
}

/** In a script without spaces, each pair of adjacent characters is treated as a word. */
function unspacedWords(run: string): Word[] {
  const letters = [...run];
  if (letters.length === 1) return [{ text: run, form: "plain" }];
  return [...letters.map((text): Word => ({ text, form: "letter" })), ...pairs(letters).map(plain)];
}

function plain(text: string): Word {
  return { text, form: "plain" };
}

/** `parseArgs`, `parse_args` and `parse-args` all give `parse`, `args` and `parseargs`. */
function spacedWords(run: string): Word[] {
  if (/^[A-Z]?[a-z]+$/.test(run)) return [plain(run.toLowerCase())];
  const names = run.replace(/'(?:s|re|ve|ll|d|m)$/i, "").replace(/n't$/i, "nt").split(/[./\\:'@-]+/)
    .map((name) => name.split(IDENTIFIER_BREAK).filter(Boolean).map(lowered));
  const parts = names.flat();
  const wholes = [...names, parts].filter(({ length }) => length > 2 && length < 9).map((name) => name.join(""));
  const joined = [...new Set([...pairs(parts), ...wholes, ...SHORT_HASH.exec(run) ?? []])];
  return [...parts.map(plain), ...joined.map((text): Word => ({ text, form: "joined" }))];
}

/** The words of a text, in order. */
export function splitWords(text: string): Word[] {
  // This is a fast path, since most tokens are one ASCII word.
  if (/^[A-Z]?[a-z]+\.?$/.test(text)) return [plain(text.replace(".", "").toLowerCase())];
  const bare = (ASCII_WORDS.test(text) ? text : withoutAccents(text)).replaceAll("’", "'");
  const runs = ASCII_WORDS.test(bare) ? ASCII_RUN : unicodeRun ??= new RegExp(RUN, "gv");
  return [...bare.matchAll(runs)].flatMap(([run, unspaced]) => unspaced ? unspacedWords(run) : spacedWords(run));
}

/** The term under which a word is indexed. */
export function termOf(word: string): string {
  if (word.length > MAX_TERM_LENGTH) return word.slice(0, MAX_TERM_LENGTH).toWellFormed();
  return /^[a-z]+$/.test(word) ? stemOf(word) : word;
}

/**
 * A run of characters that can be part of a word. Text is split into these tokens, and each is converted by itself.
 * Punctuation at either end is left out, so that "word" and "word." share a cache entry.
 */
const TOKEN = /[\w+#\u0080-\uFFFF]+(?:[./\\:'@-]{1,2}[\w+#\u0080-\uFFFF]+)*/g;
/** A cache is emptied when it reaches this size, counted in characters plus a fixed overhead for each entry. */
const MAX_CACHE_SIZE = 4_000_000;
const ENTRY_OVERHEAD = 64;

/** Makes a function that turns a text into terms. Most tokens repeat, so it caches the terms of each. */
function cachedConverter(includes: (word: Word) => boolean): (text: string) => string {
  const cache = new Map<string, string>();
  let size = 0;
  const convert = (slice: string): string => {
    // V8 stores a substring as a view of the whole text, which a cache entry would keep in memory. This makes a copy.
    const token = ` ${slice}`.slice(1);
    const terms = splitWords(token).filter(includes).map(({ text }) => `${termOf(text)} `).join("");
    if (size > MAX_CACHE_SIZE) {
      cache.clear();
      size = 0;
    }
    size += ENTRY_OVERHEAD + token.length + terms.length;
    cache.set(token, terms);
    return terms;
  };
  return (text) => text.match(TOKEN)?.map((token) => cache.get(token) ?? convert(token)).join("") ?? "";
}

/** All the terms of a text, each followed by a space. */
export const termsOf: (text: string) => string = cachedConverter(() => true);

/** The terms of a text's plain words, in order, each followed by a space. */
export const plainTermsOf: (text: string) => string = cachedConverter(({ form }) => form === "plain");
