/**
 * Folds away the differences between spellings that a reader takes for the same text: capitals, the form of accents,
 * the style of quotes, and what stands between words, such as a line end with its indent, a hyphen or emphasis.
 *
 * Forgotten strings are stored as hashes of their folded form, so a change here would unblock them.
 * @module
 */
import { untruncatedSlug } from "../text.ts";
import { isWholeToken, MIN_SUBSTRING_LENGTH, type Span } from "./span.ts";

/** A folded text. */
export interface Folded {
  /** Its UTF-16 units. */
  codes: Uint16Array;
  /** For each unit, the offset of the character that it came from. */
  origins: Uint32Array;
}

/** Only such a unit can fold to more than one. */
const NOT_ASCII = /[\x80-\uFFFF]+/g;
const SPACE = 32;
const NEWLINE = 10;
const HASH = 35;
const SLASH = 47;
/** From here up are the scripts that wrap a line anywhere, with no space to mark the place. */
const FIRST_UNSPACED = 0x2e80;

function foldCharacter(character: string): string {
  // The patterns below take a hook a millisecond to compile, so the usual characters come first.
  if (/[ \n_*`>-]/.test(character)) return " ";
  if (/[!-[\]-~]/.test(character)) return character.toLowerCase();
  if (/[\s\p{Pd}_*`>]/u.test(character)) return " ";
  if (/[\p{Cf}\\]/u.test(character)) return "";
  if (/[‘’‚‛ʼ′´]/.test(character)) return "'";
  if (/[“”„‟«»″]/.test(character)) return '"';
  // The round trip through upper case joins ß with ss, and the two sigmas. The dot is what remains of a Turkish İ.
  return character.normalize("NFKD").toUpperCase().toLowerCase().replace("\u0307", "");
}

/** For each unit that has been seen and folds to a single unit, that unit. Nearly all do, and this is quick to read. */
const singleUnits = new Uint16Array(0x10000);
const foldedUnits = new Map<number, string>();

function foldUnit(code: number): string {
  let folded = foldedUnits.get(code);
  if (folded === undefined) {
    foldedUnits.set(code, folded = foldCharacter(String.fromCharCode(code)));
    if (folded.length === 1) singleUnits[code] = folded.charCodeAt(0);
  }
  return folded;
}

/** Folds a text. Each gap between words becomes one space, and a gap at either end is dropped. */
export function fold(text: string): Folded {
  let room = text.length;
  for (const [units] of text.matchAll(NOT_ASCII)) {
    for (let at = 0; at < units.length; at++) {
      if (singleUnits[units.charCodeAt(at)] === 0) room += foldUnit(units.charCodeAt(at)).length;
    }
  }
  const buffer = new ArrayBuffer(room * 6);
  const origins = new Uint32Array(buffer, 0, room);
  const codes = new Uint16Array(buffer, room * 4, room);
  let length = 0;
  let isInGap = false;
  let isLineStart = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const folded = singleUnits[code] === 0 ? foldUnit(code) : undefined;
    const unit = singleUnits[code]!;
    // Most of any text is letters in the middle of a word.
    if (unit > SLASH && !isInGap && !isLineStart) {
      origins[length] = at;
      codes[length++] = unit;
      continue;
    }
    const several = unit === 0 ? folded : undefined;
    if (several === "") continue;
    const first = several ? several.charCodeAt(0) : unit;
    // A wrapped comment repeats its `#` or `//` on each line.
    if (!several && (first === SPACE || (isLineStart && (first === HASH || first === SLASH)))) {
      isInGap = length > 0;
      if (code === NEWLINE) isLineStart = true;
      continue;
    }
    if (isInGap && codes[length - 1]! < FIRST_UNSPACED && first < FIRST_UNSPACED) {
      origins[length] = at - 1;
      codes[length++] = SPACE;
    }
    isInGap = isLineStart = false;
    origins[length] = at;
    codes[length++] = first;
    for (let more = 1; several && more < several.length; more++) {
      origins[length] = at;
      codes[length++] = several.charCodeAt(more);
    }
  }
  return { codes: codes.subarray(0, length), origins: origins.subarray(0, length) };
}

/** Folded units as a string. */
export function foldedText(codes: Uint16Array): string {
  return new TextDecoder("utf-16le").decode(codes);
}

/** What to look for in folded text. */
export interface FoldedForm {
  text: string;
  /**
   * Which matches count. A short name needs a `capital`, because in lower case it may be another word, as with `Will`
   * and `will`. A `slug` has lost its punctuation, so it counts only where it is written as one.
   */
  rule: "any" | "capital" | "slug";
}

/** A string's folded form. A short string has none if folding trims it, because `--all` is not `all`. */
export function foldedForm(wanted: string): FoldedForm | undefined {
  const { codes, origins } = fold(wanted);
  const text = foldedText(codes);
  if (text.length >= MIN_SUBSTRING_LENGTH) return { text, rule: "any" };
  if (origins[0] !== 0 || origins.at(-1) !== wanted.length - 1) return undefined;
  return { text, rule: /^[^\d ]+$/.test(text) && /\p{Lu}/u.test(wanted) ? "capital" : "any" };
}

/**
 * The folded forms of a string and of its slugs. Other tools make a slug with a hyphen for an apostrophe, or without
 * accents. A short slug is left out, because it may be any other word.
 */
export function foldedForms(wanted: string): FoldedForm[] {
  const own = foldedForm(wanted);
  const spellings = [wanted, wanted.normalize("NFD").replace(/[\u0300-\u036f]/g, "")]
    .flatMap((spelling) => [spelling, spelling.replace(/['’]/g, " ")]);
  const slugs = [...new Set(spellings.map((spelling) => foldedText(fold(untruncatedSlug(spelling)).codes)))]
    .filter((slug) => slug.length >= MIN_SUBSTRING_LENGTH && slug !== own?.text);
  return [...own ? [own] : [], ...slugs.map((text) => ({ text, rule: "slug" }) as const)];
}

/** The part of `text` that a match in its folded form stands for, if the match counts. */
export function unfoldedSpan(
  text: string,
  { origins }: Folded,
  [start, end]: Span,
  rule: FoldedForm["rule"],
): Span | undefined {
  const span: Span = [origins[start]!, origins[end - 1]! + 1];
  // `Rene` is not in `René`, whose last letter folds to two units.
  const splitsCharacter = origins[start - 1] === origins[start] || origins[end] === origins[end - 1] ||
    /[\u0300-\u036f]/.test(text.charAt(span[1]));
  const mustBeWhole = rule === "slug" || end - start < MIN_SUBSTRING_LENGTH;
  if (splitsCharacter || (mustBeWhole && !isWholeToken(text, span))) return undefined;
  const match = text.slice(...span);
  return (rule === "capital" ? /\p{Lu}/u.test(match) : rule === "any" || !/\s/.test(match)) ? span : undefined;
}
