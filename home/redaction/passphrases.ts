/** Tells a passphrase of several words from a sentence about one. @module */
import { matchAt, type Span } from "./span.ts";
import { isDescription, isOrdinaryWord } from "./values.ts";

/** What comes before a passphrase. */
const LEAD =
  /(?:pass(?:word|phrase|code)|pass phrase|mnemonic|(?:seed|recovery|secret) (?:phrase|words))(?: (?:for|of|on|to)(?: [\w.'-]{1,24}){1,4}?)?(?:(?: is| was| are)(?: now)?:?\s{1,4}|\*{0,2} ?[:：=]\*{0,2}\s{0,4})/gi;
/** Three words or more, which end their clause. */
const PHRASE =
  /[\p{L}\d]{1,16}(?:[ -](?!and |but |so )[\p{L}\d]{1,16}){2,23}(?=[.,;!]?[ \t]*(?:\r?\n|$)|[.,;!] | (?:and|but|so) )/uy;
/** A sentence of three words seldom does without one of these, and words drawn at random seldom have one. */
const SENTENCE_WORD = new RegExp(
  "^(?:about|after|again|all|also|any|are|as|be|because|been|before|being|both|but|by|could|did|do|does|each|else|" +
    "every|had|has|have|her|here|his|inside|into|least|less|like|may|me|more|most|much|no|now|of|off|on|once|one|only|" +
    "out|over|per|quite|rather|so|some|still|than|their|them|then|there|too|under|until|up|using|very|via|way|were|" +
    "whatever|where|while|who|will|with|within|without|would|yet|" +
    String.raw`pass\w+|char(?:acter)?s?|letters?|digits?|words?|symbols?|case|fields?|users?|login|account|side|` +
    "hash|length|policy|manager|vault|variable|env|config|file|null)$",
  "i",
);

function isPassphrase(phrase: string): boolean {
  const words = phrase.split(/[ -]/);
  // A wallet's list has words such as "about" and "you", but no short one and no article.
  if (words.length >= 12 && words.every((word) => /^(?!the$|and$|for$)[a-z]{3,8}$/.test(word))) return true;
  if (words.some((word) => isOrdinaryWord(word) || SENTENCE_WORD.test(word))) return false;
  const descriptions = words.filter(isDescription).length;
  return words.filter((word) => /\p{L}{3}/u.test(word)).length >= 3 && descriptions < words.length - 2 &&
    descriptions * 2 <= words.length &&
    !/(?:ed|ly|ing)$/.test(words[0]!.slice(3));
}

/** Finds the passphrases that are given without quotes: `the passphrase is maple otter violin`. */
export function passphrases(text: string): Span[] {
  const spans: Span[] = [];
  while (LEAD.test(text)) {
    const start = LEAD.lastIndex;
    const [phrase] = matchAt(PHRASE, text, start) ?? [];
    if (phrase && isPassphrase(phrase)) spans.push([start, start + phrase.length]);
  }
  return spans;
}
