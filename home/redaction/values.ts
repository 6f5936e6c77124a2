/** What a value says about itself: whether it can be the secret that its name suggests. @module */
import { type SecretKind, secretKind } from "./names.ts";

/** Type names, keywords, states, and common words that continue a sentence. */
const ORDINARY_WORD = new RegExp(
  "^(?:str|string|number|int|bool|boolean|bytes|text|varchar|any|unknown|object|optional|required|await|new|async|" +
    "key|value|function|lambda|typeof|the|a|an|it|its|it's|is|was|this|that|these|i|we|you|they|my|our|your|not|see|use|ask|" +
    "same|must|should|can|cannot|if|when|what|which|how|in|at|to|for|from|and|or|just|please|never|always|" +
    "missing|invalid|expired|incorrect|wrong|empty|unset|set|reset|changed|stored|hidden|bearer|basic|" +
    "ok|okay|fail|fails|failed|failing|failure|passed|passing|success|successful|error|denied|rejected|accepted|" +
    "pending|skipped|done|valid|revoked|rotated|updated|created|removed|deleted|saved|sent|found|present|forgotten|" +
    "timeout|mandatory|locked|weak|strong|mismatch|unchanged|todo|tbd|n/a|read|write|include|omit|inherit|same-origin|" +
    "falsch|unbekannt|vergessen|geändert|oublié|olvidada|incorrecta|неверный)$",
  "i",
);
const NUMBER = /^[-+]?\d[\d_,.]*(?:[kKMG%]|ms|[smhd])?$/;
/** Packages have names such as `jsonwebtoken` and `next-auth`, and a manifest gives each a version. */
const VERSION =
  /^(?:(?:[~^]|[<>=]=? ?)v?\d{1,4}(?:\.[\dx*]{1,4}){1,2}|v?\d{1,3}\.\d{1,3}\.\d{1,3})(?:-[a-z]+[\d.]*)?$|^workspace:/;
const PATH =
  /^(?:~|\.\.?)?(?:\/[a-z._][\w.-]*){2,}\/?$|^(?:~|\.\.?)\/[\w.-]+$|^[a-z][\w/-]*\.(?:pem|key|json|txt|csv|ya?ml)$/;
/** A setting's value: a short word, a method of signing in, words with separators, or a key such as `Ctrl+K`. */
const SETTING =
  /^(?:[A-Za-z]{1,5}|F\d\d?|oauth2?|publickey|password|kerberos|digest|[A-Za-z]{1,15}(?:[._/:+-][A-Za-z]{1,15})+|[a-z]+(?:ed|ing|ly))$/;

/** Whether a word is one that follows a secret's name in code, logs and prose without being the secret. */
export function isOrdinaryWord(value: string): boolean {
  return ORDINARY_WORD.test(value);
}

/** Whether a value is the path of a file, which may hold a secret but is not one. */
export function isPath(value: string): boolean {
  return PATH.test(value);
}

/** Whether a number is too small to be a secret of this kind, or is written as an amount. */
function isAmount(kind: SecretKind, value: string): boolean {
  const fewestDigits = { password: 0, pass: 4, pin: 4, token: 5, hint: 8 }[kind];
  return kind !== "password" && NUMBER.test(value) && (value.length < fewestDigits || /\D/.test(value));
}

/** Whether a literal value can be a secret of this kind. Under the name `password`, even a weak one is. */
export function fitsKind(kind: SecretKind, value: string): boolean {
  if (VERSION.test(value)) return false;
  if (kind === "password") return true;
  if (kind === "pin") return /^\d{4,12}$|^(?!gpio|pin|[a-z]+$)[a-z\d]{6,16}$/i.test(value);
  if (isAmount(kind, value) || isPath(value) || isOrdinaryWord(value)) return false;
  return kind !== "hint" || !SETTING.test(value);
}

/**
 * Whether a variable's name marks its value as a secret. This is for settings and the store, where a doubtful word is
 * better treated as one, so only amounts and pins are judged by their value.
 */
export function namesSecret(name: string, value: string): boolean {
  const kind = name === "PWD" ? undefined : secretKind(name);
  return kind !== undefined && (kind === "pin" ? fitsKind(kind, value) : !isAmount(kind, value));
}

/** Words with a digit or a sign that describe a password, and are not one. */
const TECHNICAL =
  /^(?:\d+(?:st|nd|rd|th|x|[-+]?[a-z]*(?:bits?|bytes?|chars?|characters?|digits?|days?|hours?))|(?:base|sha|aes|md|utf|rsa|argon|pbkdf|hs|rs|oauth|ed|x|v|s|ipv|wpa|k)-?\d[\d.]*(?:id|s)?(?:-[a-z]+)*|1password|2fa|\d{4}-\d\d-\d\d|#\d+|\w+:\/\/.*|[\w.+-]+@[\w-]+\.[a-z]+|\w+\(.*|\[.*|--?[a-z].*|[\w./-]+\.[a-z]{2,4}(?::\d+)?|[A-Z]+-\d+)$/i;
/** Words that end a sentence about a password. Most are told by their ending. */
const DESCRIPTION =
  /(?:ed|ing|ly|ble|ive|ous|ful|less|ent|ant|ary|ory|al|ic|en|where|thing)$|^(?:correct|short|long|fine|good|bad|right|safe|secure|insecure|secret|private|simple|easy|hard|blank|gone|lost|here|there|old|stale|unique|random|complex|ready|known|shown|kept|below|above|over|out|now|too|mine|yours|default|enough|case-sensitive|plain|plaintext|clear|bogus|fake|real|live|dead|null|password|passwords|login|continue|work|use|expire|reset|change|them|him|her|what|that|one|though|again|yet|anyway|also|compromise|unsafe|obsolete|accurate)$/i;

/** Whether a word is unlike any in a sentence: it mixes letters with digits or signs, or is a code of digits. */
export function isUnlikeWords(value: string, isPassword: boolean): boolean {
  if (TECHNICAL.test(value) || isPath(value)) return false;
  if (/^\d+$/.test(value)) return isPassword && value.length >= 4;
  const isMixed = /\p{L}/u.test(value) && /\d|[!@#$%^&*+].|^[A-Z].*[a-z][A-Z].*[!?]$/.test(value);
  return isMixed && value.length >= (isPassword ? 5 : 8);
}

/** Whether a word describes a password, as `expired` and `SHA-256` do. */
export function isDescription(word: string): boolean {
  return DESCRIPTION.test(word) || TECHNICAL.test(word);
}
