/** Tells a question's language from its script and its commonest words. @module */
import { wordWeight } from "../english.ts";
import { type Language, LANGUAGES } from "./table.ts";

/** Matches a letter of each script other than Latin. Ranges compile far faster than Unicode properties. */
const SCRIPTS: [Language["script"], RegExp][] = [
  ["Hangul", /[\uAC00-\uD7A3]/],
  ["Han", /[\u3040-\u30FF\u3400-\u9FFF]/],
  ["Cyrillic", /[\u0400-\u04FF]/],
  ["Arabic", /[\u0600-\u06FF]/],
  ["Hebrew", /[\u05D0-\u05EA]/],
  ["Greek", /[\u0370-\u03FF]/],
  ["Devanagari", /[\u0900-\u097F]/],
  ["Thai", /[\u0E00-\u0E7F]/],
];
const KANA = /[\u3040-\u30FF]/;
/** A word of time shows a language by itself. One common word does not: "die" and "comment" are English too. */
const TIME_WORD_SCORE = 1.5;

/** The script of a word, or the first other than Latin that a text has. */
export function scriptOf(text: string): Language["script"] {
  return SCRIPTS.find(([, letter]) => letter.test(text))?.[0] ?? "Latin";
}

/** The phrases of a list that is separated by commas. */
export function phrasesIn(list: string): string[] {
  return list.split(/,\s*/);
}

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[a-z\u00C0-\u1FFF]+/g) ?? [];

/** How many of a text's words are English function words. */
export function englishScore(text: string): number {
  return wordsIn(text).filter((word) => wordWeight(word) === 0).length;
}

/** The languages other than English that a question is most likely in. There are none if it shows no such language. */
export function languagesOf(question: string): Language[] {
  const script = scriptOf(question);
  const possible = LANGUAGES.filter((language) => language.script === script);
  if (script === "Han") return possible.filter(({ code }) => code === "ja" || !KANA.test(question));
  const words = wordsIn(question);
  // This is the usual case, and no other language has so many of these words.
  if (script === "Latin" && englishScore(question) > Math.max(2, words.length / 2)) return [];
  const spaced = ` ${words.join(" ")} `;
  const scores = possible.map(({ common, times, tenses }) => {
    const known = [...common.split(/\s+/), ...Object.values(tenses).flatMap(phrasesIn)];
    const hasTime = Object.values(times).flatMap(phrasesIn).some((time) =>
      spaced.includes(` ${time.replace(/['-]/g, " ")} `)
    );
    return words.filter((word) => known.includes(word)).length + (hasTime ? TIME_WORD_SCORE : 0);
  });
  const best = Math.max(...scores);
  if (script === "Latin" && (best < TIME_WORD_SCORE || best <= englishScore(question))) return [];
  return possible.filter((_, at) => scores[at] === best);
}

let changes: RegExp | undefined;

/** Whether a text announces a change in a language other than English. */
export function announcesChangeAbroad(text: string): boolean {
  changes ??= new RegExp(
    `(?<![a-zа-я])(?:${LANGUAGES.flatMap(({ changes }) => phrasesIn(changes)).join("|")})(?![a-zа-я])`,
    "i",
  );
  return changes.test(text);
}
