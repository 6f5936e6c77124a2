/** Finds the names and numbers in a sentence, which are what a changing fact changes. @module */
import { termsOf } from "./terms.ts";

/** A name or a number. */
export interface Value {
  /** Its terms, so that two ways of writing it are equal. */
  terms: string;
  written: string;
  /** Such as `name`, `date` or `money`. */
  kind: string;
  isName: boolean;
  /** What it would share with a value that replaced it: its being a date or a price, its unit, the word before it. */
  slots: string[];
}

const MONTH = String.raw`(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)(?:r?uary|ch|il|e|y|ust|[eo]m?ber)?\b`;
const NUMBER = String.raw`(?:\d(?:[\d.,]*\d)?|\b(?:three|four|five|six|seven|eight|nine|ten|twelve)\b)`;
/** Each named group is a slot, apart from `number` and `name`. A capital that starts a sentence or greets is no name. */
const VALUE = new RegExp(
  [
    String.raw`(?<date>\d\d?(?:st|nd|rd|th)? (?:of )?${MONTH}|${MONTH} \d\d?\b|(?<=\bin )${MONTH}|\d{4}-\d\d-\d\d)`,
    String.raw`(?<weekday>(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)`,
    String.raw`(?<time>\d\d?:\d\d|\d\d? ?[ap]m\b)`,
    String.raw`(?<money>[$£€¥] ?${NUMBER})`,
    String.raw`(?<percent>${NUMBER} ?%)`,
    String.raw`(?<number>${NUMBER})(?: ?(?<unit>(?!(?:an?|and|at|by|for|from|in|now|of|on|or|per|so|to)\b)\p{L}+))?`,
    String
      .raw`(?<name>(?<=\p{L} +)(?:\p{Ll}?\p{Lu}\p{L}+(?: \p{Lu}\p{Ll}+)*|\x60[^\s\x60]+)|(?<=, )\p{Lu}\p{L}+(?![\p{L}.!?])|` +
    String.raw`^(?!Th|It|S?[Hh]e|Wh|Every)\p{Lu}\p{L}+(?= (?:is|has|will|now|owns|runs|leads|takes)\b))`,
  ].join("|"),
  "gmu",
);

/** The values in a text. */
export function valuesIn(text: string): Value[] {
  return [...text.matchAll(VALUE)].map(({ 0: written, index, groups }) => {
    const kind = Object.keys(groups!).find((name) => groups![name] !== undefined)!;
    const before = /\S*$/.exec(text.slice(Math.max(0, index - 20), index).trimEnd())![0].toLowerCase();
    const around = kind === "name" || kind === "number" ? [before, groups!.unit] : [""];
    const slots = around.filter((word) => word !== undefined).map((word) => `${kind} ${word}`);
    return { terms: termsOf(groups!.number ?? written).trim(), written, kind, isName: kind === "name", slots };
  });
}
