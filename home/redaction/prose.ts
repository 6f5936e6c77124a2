/** Finds a password that a sentence gives: `the password for the NAS is …`, `密码是…`, `login ada password …`. @module */
import { FOREIGN_PASSWORDS, isFlagValue, isReference } from "./names.ts";
import { matchAt, type Span } from "./span.ts";
import { isDescription, isOrdinaryWord, isPath, isUnlikeWords } from "./values.ts";

/** The words for a secret. Several patterns run faster than one with every alternative. */
const KEYWORDS = {
  english: [
    /pass(?:word|wd|phrase|code)/gi,
    /\bp(?:in(?: code| number)?|wd?|ass)\b/gi,
    /(?:token|secret)\b/gi,
    / key\b(?<=(?:api|access|licen[cs]e|secret) key)/gi,
  ],
  foreign: [new RegExp(FOREIGN_PASSWORDS.join("|"), "gi")],
};

/** `statedSecrets` finds nothing in English text that has none of these words. */
export const ENGLISH_CUES: string[] = "password passwd passphrase passcode pass pin pw pwd token secret key".split(" ");

const WORDS = String.raw`(?: (?:[^\s,;:：=.!?]|\.(?=\S)){1,40}){1,10}?`;
/** Whose password it is. In English it starts with a preposition, so that `password field` is not one. */
const OWNER = String.raw`(?: \([^()\n]{1,40}\)| (?:for|of|on|to|at|in|I|we|you|s?he|they|that)${WORDS}|,${WORDS},)`;
const VALUE = String
  .raw`(?:["'\x60“„‘«「]([^\n"'\x60“”’»」]{3,128})["'\x60“”’»」]|\*{0,2}([^\s"'\x60\u3000-\u9fff\uac00-\ud7af，；！？（）]{3,256}))`;
// Only the link ignores case, because that is slow to compile for the wide ranges in `VALUE`.
const valueAfter = (link: string): RegExp => new RegExp(String.raw`\*{0,2}(?i:${link})${VALUE}`, "dy");

/** The ways in which a value follows its keyword. */
const STATEMENT = {
  english: valueAfter(
    String
      .raw`${OWNER}?(?:(?:,? it)?(?:['’]s| is| was| (?:will|should|would) be)(?: now| still| just| (?:re)?set to| changed to)?:?| [-–—→]| ->| ist| est?| [èé])\s{1,4}| ?[是は] ?|` +
      String.raw`${OWNER} ?[:：=]\*{0,2}\s{1,4}`,
  ),
  foreign: valueAfter(
    String
      .raw`(?:et|um|im)?(?:${WORDS})??(?: (?:is|ist|lautet|war|c'est|est|es|era|é|è|är|er|on|je|jest|to|это|là|adalah|[-–—])(?: jetzt)?:?)\s|` +
      String
        .raw`${WORDS} ?[:：]\s?| (?:für|от|для|pour|para|voor) \S{1,24} | ?(?:就?是|为|為|改成|改为|设为|设置为|は|を|는|은)[:：、]?\s?`,
  ),
  change: valueAfter(String.raw`${OWNER}??(?: from \S{1,64})? to `),
  former: valueAfter(String.raw`${OWNER}?? from (?=\S{1,64} to )`),
  nextLine: valueAfter(
    String.raw`[:：]?\*{0,2}[ \t]{0,8}(?:\r?\n){1,2}(?:\x60{3}\r?\n)?[ \t]{0,8}(?=\S{1,128}[ \t]*(?:\r?\n|$))`,
  ),
  bare: valueAfter(String.raw`[ \t]{1,32}(?:\|[ \t]{1,32})?`),
};
const AFTER_CHANGE = /(?<=\b(?:set|reset|chang(?:e|ed|ing)|updated?)(?: [\w'’-]{1,20}){0,4} )/iy;
/** A value that comes first: `use … as the password`, `… is my password`. */
const VALUE_BEFORE = /(?<=(?<![^\s"'`])([^\s"'`]{4,64})["'`]? (?:as|is) (?:the|my|our|your|its)(?: [\w-]{1,20})? )/dy;
/** The start of a netrc entry. With a `machine` it can be nothing else, but `login` alone may be prose. */
const NETRC =
  /(?<=((?:\bmachine\s{1,32}\S{1,255}|\bdefault)\s{1,32}login\s{1,32}\S{1,128}|\bmachine\s{1,32}\w[\w-]{0,63}\.\S{1,190})\s{1,32}|\blogin\s{1,32}(?!(?:and|or|with|without|by|via|using|page|form)\s)\S{1,128}\s{1,32})/y;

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
  if (isDescription(value) || isPath(value)) return false;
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
  // `pass` and `pwd` have other meanings, so the value must look like nothing else.
  if (/^p(?:ass|wd?)$/i.test(keyword)) {
    const given = [stated, /^pw$/i.test(keyword) ? bare : undefined];
    return given.find((it) =>
      it && isUnlikeWords(it.value, true) && (keyword.length < 4 || /^\p{L}[^/_]{7,}$/u.test(it.value))
    );
  }
  const isPassword = !/key$|^token|^secret/i.test(keyword);
  if (stated && isUnlikeWords(stated.value, isPassword)) return stated;
  if (!isPassword) return undefined;
  const isLabel = /[:：]/.test(text.charAt(end)) || /^[\n*]?$/.test(text.charAt(index - 1));
  const below = isLabel ? statedAt(STATEMENT.nextLine, text, end) : undefined;
  if (below && /^(?=\D+\d)[^=:(,;|]+$/.test(below.value) && isUnlikeWords(below.value, true)) return below;
  // In other languages a word that describes a password cannot be told from a weak one, except after `lautet`.
  const mayBeWeak = stated && (isEnglish || stated.isQuoted || text.endsWith(" lautet ", stated.span[0]));
  if (mayBeWeak && isWeakPassword(stated)) return stated;
  if (!bare) return undefined;
  const netrc = matchAt(NETRC, text, index);
  if (netrc && (netrc[1] || isWeakPassword(bare) || isUnlikeWords(bare.value, true))) return bare;
  return (/^passcode/i.test(keyword) || !/^\d+$/.test(bare.value)) && isUnlikeWords(bare.value, true)
    ? bare
    : undefined;
}

/** Finds the secrets that a sentence, or a netrc entry, gives. */
export function statedSecrets(text: string, language: keyof typeof KEYWORDS): Span[] {
  const spans: Span[] = [];
  for (const pattern of KEYWORDS[language]) {
    for (let keyword; (keyword = pattern.exec(text));) {
      const after = secretAfter(text, keyword, language === "english");
      if (after) spans.push(after.span);
      const former = after && statedAt(STATEMENT.former, text, keyword.index + keyword[0].length);
      if (former && isUnlikeWords(former.value, true)) spans.push(former.span);
      const before = /^pass./i.test(keyword[0]) && matchAt(VALUE_BEFORE, text, keyword.index);
      if (before && !isReference(before[1]!) && isUnlikeWords(before[1]!, true)) spans.push(before.indices![1]!);
    }
  }
  return spans;
}

/** A user's name, and then the password: `log in with ada / …`, `user ada pass …`, `smtp.login("ada", "…")`. */
const LOGINS = [
  /\b(?:log ?in(?: with| as| is|:)|sign in (?:with|as)|cred(?:ential)?s(?: for [\w .-]{1,32}?)?(?: are| is|:)) [\w.@+-]{1,64}(?: \/ |[/:])([^\s"'`/]{4,63}[^\s"'`/.,;)])(?![^\s.,;)])/dgi,
  /\buser(?:name)?:? [\w.@+-]{1,64},? (?:and )?(?:pass|pwd?) ([^\s"'`]{4,63}[^\s"'`.,;)])/dgi,
  /(?:\blogin|\bauth ?= ?|BasicAuth|NetworkCredential)\(["'][^\n"']{1,128}["'], ?["']([^\n"']{5,128})["']\)/dg,
];

/** `loginSecrets` finds nothing in text that has none of these words. */
export const LOGIN_CUES: string[] = "login log sign creds credentials credential pass pw pwd auth basicauth".split(" ");

/** Finds the passwords that are given after a user's name. */
export function loginSecrets(text: string): Span[] {
  // Every match has one of these, and the cues `log` and `auth` are common without them.
  if (!/log ?in|sign in|cred|user|\(["']/i.test(text)) return [];
  return LOGINS.flatMap((pattern) => [...text.matchAll(pattern)])
    .filter(([, value]) => !isReference(value!) && isUnlikeWords(value!, true)).map(({ indices }) => indices![1]!);
}
