/** English wording that tells which value of a changing fact a question asks for, or a sentence gives. @module */
import { stemOf } from "./english.ts";

/**
 * `now` asks for the current value in so many words, and `present` only by its tense. `previous` asks for the value
 * before the last change, and `original` for the first one.
 */
export type Tense = "now" | "present" | "previous" | "original";

/** Whether a tense asks for a value that no longer holds. */
export function isAboutPast(tense: Tense | undefined): boolean {
  return tense === "previous" || tense === "original";
}

const TENSE_WORDS: [Tense, RegExp][] = [
  ["original", /\b(?:original(?:ly)?|initial(?:ly)?|at first|to begin with)\b/gi],
  [
    "previous",
    /\b(?:(?<!\b(?:is|are|be|been|was|were|get|got) )used to|(?<=\bdid .{1,80})use to(?= \w+(?: \w+)?\W*$)|previous(?:ly)?|former(?:ly)?|in the past|back then|(?<=(?:\b(?:was|were) |^)(?:my|our|the|his|her|their|\w+['’]s) )old|(?<=\b(?:did|was|were) .{1,80})before|(?:before|earlier)(?=(?: th(?:at|is)| the (?:change|move|switch))?\W*$))\b/gi,
  ],
  [
    "now",
    /\b(?:(?:right )?now(?:adays)?|current(?:ly)?|latest|newest|most recent|these days|as of now|^updated|(?<=(?:\b(?:is|are|\w+['’]s) |^)(?:my|our|his|her|their|\w+['’]s) |(?:\b(?:is|are)|['’]s) the )(?:new|updated)|at (?:present|the moment)|presently|still|any ?more|up[ -]to[ -]date)\b/gi,
  ],
];
const PRESENT_VERB =
  /\b(?:is|are|am|do|does|has|have|any)\b|\b(?:what|who|where|when|how)['’]s\b|^(?:who|what|which(?: \w+)?) \w+s\b/i;
const OTHER_VERB = /\b(?:did|was|were|had|been|would|could|might|will|(?:has|have) (?:\w+ ){1,3}\w+(?:ed|en|ne))\b/i;
/** "What books does she like" asks for a list, which a later item adds to and does not replace. */
const ASKS_FOR_LIST = /^(?:what|which) (?:\w+ )?\w+[^su\s]s (?:are|do|does|has|have)\b/i;
/** A search of this many words or fewer, with no verb, is taken to be about the present. */
const MAX_KEYWORDS = 4;
/** An identifier or a path by itself asks for the text that has it, and not for a later one that has a part of it. */
const IDENTIFIER = /^\S*\w[-_./]\w\S*$/;

/** A question's tense, if it asks for one value, and the question without the words that said so. */
export function tenseIn(question: string): { tense?: Tense; rest: string } {
  for (const [tense, words] of TENSE_WORDS) {
    const rest = question.replace(words, " ");
    if (rest !== question) return { tense, rest };
  }
  if (IDENTIFIER.test(question)) return { rest: question };
  const isPresent = PRESENT_VERB.test(question) || question.split(/\s+/).length <= MAX_KEYWORDS;
  return {
    tense: isPresent && !OTHER_VERB.test(question) && !ASKS_FOR_LIST.test(question) ? "present" : undefined,
    rest: question,
  };
}

/** Whether "today" in a question means "now", as in "what does it cost today". That day is still favoured. */
export function asksAsOfToday(question: string): boolean {
  return /\btoday\b/i.test(question) && !OTHER_VERB.test(question) &&
    (PRESENT_VERB.test(question) || /\bas of today\b/i.test(question));
}

const anyWord = (words: string): RegExp => new RegExp(String.raw`\b(?:${words.replace(/\n\s*/g, "")})\b`, "i");

const CHANGE = anyWord(String.raw`nowadays|these days|no (?:longer|more)|any ?more|instead|as of|going forward|
  correction|back to [$£€]?\d+|(?:from|starting) (?:now|today|tomorrow|this|next|with|on|\w+day)|(?:is|are) (?:gone|live|now)|now \w+s|
  (?:chang|mov|migrat|relocat|replac|renam|upgrad|downgrad|increas|decreas|reduc|reschedul|postpon|retir)ed|
  switched|swapped|ported|converted|upped|transferred|raised|updated|revised|lowered|bumped|extended|delayed|rebooked|cancell?ed|resigned|promoted|
  (?:takes?|took|taken|taking) over|(?:gave|given) up|(?:goes|went|gone|going) (?:up|down) to`);
/** These tell of a change only beside a new name or number. */
const HINT_OF_CHANGE = anyWord(String.raw`now|new|currently|actually|join(?:s|ed|ing)|left|quit|hired|start(?:s|ed|ing)|
  stopped|became|sold|settled on|decided|handed|pushed|slip(?:s|ped)|drop(?:s|ped)|cut|rose|update|switch(?:es|ing)?|
  (?:chang|mov|migrat|replac|rais|increas|retir)(?:e|es|ing)|go(?:es|ing)? with`);
const LOOKING_BACK = /\b(?:used to|back when|back then|at the time|originally|formerly)\b/i;

/** Whether a text announces a change, as "we switched to tabs" does. */
export function announcesChange(text: string): boolean {
  return CHANGE.test(text);
}

/** Whether a text may tell of a change, as "the new office" does. */
export function hintsAtChange(text: string): boolean {
  return HINT_OF_CHANGE.test(text);
}

/** Whether a sentence is an order that states nothing, as "add a badge" is. */
export function isOrder(sentence: string): boolean {
  return /^(?:please )?(?!\w+ed )[a-z]+ (?:the|an?|my|our|me|this|these|some) (?!.*\b(?:is|are|was)\b)/i.test(sentence);
}

/** Whether a sentence tells of how things once were. */
export function looksBack(sentence: string): boolean {
  return LOOKING_BACK.test(sentence);
}

/** Words that ask for a state, then the words in which people report that it changed. */
const CHANGE_WORDS = `
  work job employer company: work job employer employ join start hire quit resign,
  live address home based located: live move relocate, role title position: promote role,
  price cost pay charge fee rate much: price cost charge fee raise increase pay,
  use run host tool: use run switch migrate move replace,
  own owner lead charge responsible: owner handed, manager boss: report`.split(",")
  .map((row) => row.split(":").map((words) => words.trim().split(" ")));

/** The terms in which a change to what `term` names may be told: "joined" for "work". */
export function changeTermsOf(term: string): string[] {
  return CHANGE_WORDS.flatMap(([states, changes]) => states!.map(stemOf).includes(term) ? changes!.map(stemOf) : [])
    .filter((other) => other !== term);
}
