/** Finds a password that a sentence gives: `the password for the NAS is …`, `密码是…`, `login ada password …`. @module */
import { FOREIGN_PASSWORDS, isFlagValue, isReference } from "./names.ts";
import { matchAt, type Span } from "./span.ts";
import { isOrdinaryWord, isPath } from "./values.ts";

/** The words for a secret. Several patterns run faster than one with every alternative. */
const KEYWORDS = {
  english: [
    /pass(?:word|wd|phrase|code)/gi,
    /\bp(?:in(?: code| number)?|wd?)\b/gi,
    /(?:token|secret)\b/gi,
    / key\b(?<=(?:api|access|licen[cs]e|secret) key)/gi,
  ],
  foreign: [new RegExp(FOREIGN_PASSWORDS.join("|"), "gi")],
};

/** `statedSecrets` finds nothing in English text that has none of these words. */
export const ENGLISH_CUES: string[] = "password passwd passphrase passcode pin pw pwd token secret key".split(" ");

const WORDS = String.raw`(?: (?:[^\s,;:：=.!?]|\.(?=\S)){1,40}){1,10}?`;
/** Whose password it is. In English it starts with a preposition, so that `password field` is not one. */
const OWNER = String.raw`(?: \([^()\n]{1,40}\)| (?:for|of|on|to|at|in|I|we|you)${WORDS})`;
const VALUE = String
  .raw`(?:["'\x60“„‘«「]([^\n"'\x60“”’»」]{3,128})["'\x60“”’»」]|\*{0,2}([^\s"'\x60\u3000-\u9fff\uac00-\ud7af，；！？（）]{3,256}))`;
// Only the link ignores case, because that is slow to compile for the wide ranges in `VALUE`.
const valueAfter = (link: string): RegExp => new RegExp(String.raw`\*{0,2}(?i:${link})${VALUE}`, "dy");

/** The ways in which a value follows its keyword. */
const STATEMENT = {
  english: valueAfter(
    String
      .raw`${OWNER}?(?:(?:,? it)?(?:['’]s| is| was| will be)(?: now| still| just| (?:re)?set to| changed to)?:?| [-–—→]| ->)\s{1,4}|` +
      String.raw`${OWNER} ?[:：=]\*{0,2}\s{1,4}`,
  ),
  foreign: valueAfter(
    String
      .raw`(?:${WORDS})??(?: (?:is|ist|lautet|war|c'est|est|es|era|é|è|är|er|on|je|jest|to|это|là|adalah|[-–—])(?: jetzt)?:?)\s|` +
      String.raw`${WORDS} ?[:：]\s?| ?(?:就?是|为|為|改成|改为|设为|设置为|は|を|는|은)[:：、]?\s?`,
  ),
  change: valueAfter(`${OWNER}?? to `),
  bare: valueAfter(String.raw`[ \t]{1,32}(?:\|[ \t]{1,32})?`),
};
const AFTER_CHANGE = /(?<=\b(?:set|reset|chang(?:e|ed|ing)|updated?)(?: [\w'’-]{1,20}){0,4} )/iy;
/** A value that comes first: `use … as the password`, `… is my password`. */
const VALUE_BEFORE = /(?<=(?<![^\s"'`])([^\s"'`]{4,64})["'`]? (?:as|is) (?:the|my|our|your|its)(?: [\w-]{1,20})? )/dy;
/** The start of a netrc entry. With a `machine` it can be nothing else, but `login` alone may be prose. */
const NETRC =
  /(?<=((?:\bmachine\s{1,32}\S{1,255}|\bdefault)\s{1,32}login\s{1,32}\S{1,128}|\bmachine\s{1,32}\w[\w-]{0,63}\.\S{1,190})\s{1,32}|\blogin\s{1,32}(?!(?:and|or|with|without|by|via|using|page|form)\s)\S{1,128}\s{1,32})/y;

/** Words with a digit or a sign that describe a password, and are not one. */
const TECHNICAL =
  /^(?:\d+(?:st|nd|rd|th|x|[-+]?[a-z]*(?:bits?|bytes?|chars?|characters?|digits?|days?|hours?))|(?:base|sha|aes|md|utf|rsa|argon|pbkdf|hs|rs|oauth|ed|x|v|s|ipv|wpa|k)-?\d[\d.]*(?:id|s)?(?:-[a-z]+)*|1password|2fa|\d{4}-\d\d-\d\d|#\d+|\w+:\/\/.*|[\w.+-]+@[\w-]+\.[a-z]+|\w+\(.*|\[.*|--?[a-z].*|[\w./-]+\.[a-z]{2,4}(?::\d+)?|[A-Z]+-\d+)$/i;
/** Words that end a sentence about a password. Most are told by their ending. */
const DESCRIPTION =
  /(?:ed|ing|ly|ble|ive|ous|ful|less|ent|ant|ary|ory|al|ic|en|where|thing)$|^(?:correct|short|long|fine|good|bad|right|safe|secure|insecure|secret|private|simple|easy|hard|blank|gone|lost|here|there|old|stale|unique|random|complex|ready|known|shown|kept|below|above|over|out|now|too|mine|yours|default|enough|case-sensitive|plain|plaintext|clear|bogus|fake|real|live|dead|null|password|passwords|login|continue|work|use|expire|reset|change|them|him|her|what|that|one|though|again|yet|anyway|also|compromise|unsafe|obsolete|accurate)$/i;

/** Whether a word is unlike any in a sentence: it mixes letters with digits or signs, or is a code of digits. */
function isUnlikeWords(value: string, isPassword: boolean): boolean {
  if (TECHNICAL.test(value) || isPath(value)) return false;
  if (/^\d+$/.test(value)) return isPassword && value.length >= 4;
  const isMixed = /\p{L}/u.test(value) && /\d|[!@#$%^&*+].|^[A-Z].*[a-z][A-Z].*[!?]$/.test(value);
  return isMixed && value.length >= (isPassword ? 5 : 8);
}

/** A value that follows a keyword. */
interface Stated {
  span: Span;
  value: string;
  isQuoted: boolean;
  /** Whether the clause or the line ends with it. */
  isLast: boolean;
}

function statedAt(statement: RegExp, text: string, at: number): Stated | undefined {
  const match = matchAt(statement, text, at);
  if (!match) return undefined;
  const [, quoted, bare] = match;
  const [start] = match.indices![quoted ? 1 : 2]!;
  const value = quoted ?? bare!.replace(/[.,;:?)\]*]{1,8}$/, "");
  if (isReference(quoted ?? bare!) || isFlagValue(value) || isOrdinaryWord(value)) return undefined;
  const end = start + value.length;
  const isLast = !text.slice(at, start).includes("\n") &&
    /^\.?[ \t]*(?:\r?\n|$)|^[.,] |^ (?:and|but) /.test(text.slice(end, end + 8));
  return { span: [start, end], value, isQuoted: quoted !== undefined, isLast };
}

/** Whether a plain word can be a weak password. It must be quoted or end its clause, and not describe a password. */
function isWeakPassword({ value, isQuoted, isLast }: Stated): boolean {
  if (DESCRIPTION.test(value) || TECHNICAL.test(value) || isPath(value)) return false;
  return isQuoted ? !/^[A-Z_]+$|[(){}]/.test(value) : isLast && /^\p{L}{5,}!?$/u.test(value);
}

/** The secret that follows a keyword, if one does. */
function secretAfter(text: string, { 0: keyword, index }: RegExpExecArray, isEnglish: boolean): Stated | undefined {
  const end = index + keyword.length;
  const stated = statedAt(isEnglish ? STATEMENT.english : STATEMENT.foreign, text, end) ??
    (matchAt(AFTER_CHANGE, text, index) ? statedAt(STATEMENT.change, text, end) : undefined);
  const bare = statedAt(STATEMENT.bare, text, end);
  if (/^pin/i.test(keyword)) {
    return [stated, /^PIN/.test(keyword) ? bare : undefined].find((it) => /^\d{4,8}$/.test(it?.value ?? ""));
  }
  const isPassword = !/key$|^token|^secret/i.test(keyword);
  if (stated && isUnlikeWords(stated.value, isPassword)) return stated;
  if (!isPassword) return /^[\da-f]{32,}$/i.test(bare?.value ?? "") ? bare : undefined;
  if (/^pwd?$/i.test(keyword)) return undefined;
  if (stated && (isEnglish || stated.isQuoted) && isWeakPassword(stated)) return stated;
  if (!bare) return undefined;
  const netrc = matchAt(NETRC, text, index);
  if (netrc && (netrc[1] || isWeakPassword(bare) || isUnlikeWords(bare.value, true))) return bare;
  return !/^\d+$/.test(bare.value) && isUnlikeWords(bare.value, true) ? bare : undefined;
}

/** Finds the secrets that a sentence, or a netrc entry, gives. */
export function statedSecrets(text: string, language: keyof typeof KEYWORDS): Span[] {
  const spans: Span[] = [];
  for (const pattern of KEYWORDS[language]) {
    for (let keyword; (keyword = pattern.exec(text));) {
      const after = secretAfter(text, keyword, language === "english");
      if (after) spans.push(after.span);
      const before = /^pass/i.test(keyword[0]) && matchAt(VALUE_BEFORE, text, keyword.index);
      if (before && !isReference(before[1]!) && isUnlikeWords(before[1]!, true)) spans.push(before.indices![1]!);
    }
  }
  return spans;
}
