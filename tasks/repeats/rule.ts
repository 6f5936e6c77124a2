/** Reads how a task repeats, from words such as `every 2 weeks` or `3 days after done`. It loads no library. @module */
import { clip, oneLine } from "../../home/text.ts";
import { WEEKDAYS } from "../../home/time.ts";
import { MONTHS, writtenDay } from "../../home/written_date.ts";
import { splitTime } from "../dates/typed_time.ts";

/** How a task repeats. What a rule does not fix, such as the weekday of `every week`, comes from the due date. */
export interface RepeatRule {
  unit: "day" | "week" | "month" | "year";
  interval: number;
  /** Whether the interval counts from the day on which the task was done, and not from its due date. */
  isAfterDone?: boolean;
  /** From 0 for Monday. */
  weekdays?: number[];
  /** Which of a month's `weekdays` is meant: 1 for the first, -1 for the last. */
  position?: number;
  /** The last is -1. A month that is too short has its last day instead. */
  monthDays?: number[];
  /** From 1 for January. */
  month?: number;
  time?: string;
  /** The last day that a task may be due on. */
  until?: string;
}

const NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const ORDINALS = ["first", "second", "third", "fourth"];
const WORKDAYS = "monday tuesday wednesday thursday friday";
/** Other ways to say a part of a rule, applied in this order. */
const REWORDINGS: [RegExp, string][] = [
  [/[,&]|(?<=[a-z])\/|\b(?:and|the|on|repeats?)\b|\.$/g, " "],
  [/ +/g, " "],
  [/^ | $/g, ""],
  [/^(?:each|once (?:an?|per|every)) /, "every "],
  [/^(?:daily|everyday)\b/, "every day"],
  [/^(?:bi-?weekly|fortnightly|every fortnight)\b/, "every 2 weeks"],
  [/^(?:quarterly|every quarter)\b/, "every 3 months"],
  [/^(?:annually|annual)\b/, "every year"],
  [/^(week|month|year)ly\b/, "every $1"],
  [/^every (?:other|second(?= (?:day|week|month|year)s?\b(?! of)))\b/, "every 2"],
  [/^an? /, "1 "],
  [/\bwks?\b/, "weeks"],
  [/\b(?:week|work|working |business )days?\b/, WORKDAYS],
  [/\bweekends?\b/, "saturday sunday"],
  [/\b(?:last day|end)\b/, "last"],
];
const AFTER_DONE =
  / (?:after|when|from) (?:it is |it's |being )?(?:done|completion|completed|closed|closing|finished)$/;

function indexOfName(names: string[], word: string): number {
  return word.length < 3
    ? -1
    : names.findIndex((name) => name.toLowerCase().startsWith(word.replace(/(?<=day)s$/, "")));
}

/** Writes out a range of weekdays, such as `mon-thu`. */
function withRangesListed(text: string): string {
  return text.replace(/\b([a-z]+)(?: ?[-–] ?| to | through )([a-z]+)\b/g, (range, from, to) => {
    const [first, last] = [indexOfName(WEEKDAYS, from), indexOfName(WEEKDAYS, to)];
    if (first < 0 || last < 0) return range;
    return [...WEEKDAYS, ...WEEKDAYS].slice(first, last + (last < first ? 8 : 1)).join(" ").toLowerCase();
  });
}

/** The number in `15th`, `first` or `last`, or `NaN`. */
function ordinalOf(word: string): number {
  return word === "last" ? -1 : ORDINALS.indexOf(word) + 1 || Number(/^(\d\d?)(?:st|nd|rd|th)?$/.exec(word)?.[1]);
}

/** Completes a rule from the words that name its days, such as `monday thursday`, `last friday` or `march 5`. */
function withDays(unit: string | undefined, interval: number, words: string[]): RepeatRule | undefined {
  const weekdays = words.map((word) => indexOfName(WEEKDAYS, word)).filter((index) => index >= 0);
  const months = words.map((word) => indexOfName(MONTHS, word) + 1).filter(Boolean);
  const numbers = words.map(ordinalOf).filter((number) => number && number <= 31);
  if (weekdays.length + months.length + numbers.length < words.length || months.length > 1) return undefined;
  const [month] = months;
  const implied = month ? "year" : numbers.length > 0 ? "month" : weekdays.length > 0 ? "week" : undefined;
  const rule = { unit: unit ?? implied, interval, month } as RepeatRule;
  if (!rule.unit || (implied && implied !== rule.unit)) return undefined;
  if (numbers.length === 0) return month ? undefined : weekdays.length > 0 ? { ...rule, weekdays } : rule;
  if (weekdays.length > 0) {
    return numbers.length === 1 && numbers[0]! <= 4 ? { ...rule, weekdays, position: numbers[0] } : undefined;
  }
  const isInMonth = !month ||
    (numbers.length === 1 && (numbers[0] === -1 || writtenDay(`2000-${month}-${numbers[0]}`)));
  // A short month puts all its late days on its last, so a rule can have only one of them.
  const late = numbers.filter((day) => day < 0 || day >= 28);
  return isInMonth && late.length <= 1 ? { ...rule, monthDays: numbers } : undefined;
}

/** An RRULE, as other programs write a repeat, in words. A part that words have no form for is left, and so refused. */
function rruleInWords(text: string): string {
  if (!/\bfreq=/.test(text)) return text;
  const parts = text.replace(/dtstart[^;\s]*|rrule:|wkst=mo/g, "").split(/[; ]/).filter(Boolean);
  const { freq = "", interval = "1", byday, bymonthday, bymonth, bysetpos, until, ...others } = Object.fromEntries(
    parts.map((part) => part.split("=") as [string, string]),
  );
  const days = [bysetpos, byday, bymonthday].join(" ").replaceAll("-1", " last ").replaceAll("+", "")
    .replace(/(?<![a-z])[a-z]{2}\b/g, (code) => ` ${WEEKDAYS.find((name) => name.toLowerCase().startsWith(code))}`);
  const unit = freq.replace("daily", "day").replace(/ly$/, "");
  const words = ["every", interval, unit, days, bymonth && `${MONTHS[Number(bymonth) - 1]}`, ...Object.keys(others)];
  return oneLine(words.join(" ") + (until ? ` until ${until.slice(0, 8)}` : "")).toLowerCase();
}

/** The rule that the text states, or `undefined` when any word of it is not understood. */
export function parseRepeat(written: string): RepeatRule | undefined {
  if (written.length > 200) return undefined;
  const [stated = "", end] = rruleInWords(oneLine(written).toLowerCase()).split(/,? until (.*)/);
  const { rest, time, zone } = splitTime(stated);
  const until = end && writtenDay(end);
  if (zone || (end && !until)) return undefined;
  const text = REWORDINGS.reduce(
    (text, [from, to]) => text.replace(from, to),
    rest === "every" && time ? "daily" : withRangesListed(rest),
  )
    .replace(
      /^(every )?(\w+)/,
      (all, every = "", word) => NUMBERS.includes(word) ? every + (NUMBERS.indexOf(word) + 1) : all,
    )
    .replace(/^(?:every )?(.+) of (?:every|each) ((?:\d+ )?months?)$|^(?:every )?(.+) of (month)$/, "every $2$4 $1$3")
    .replace(AFTER_DONE, "!");
  const { count = "1", unit, days = "", isAfterDone } =
    /^(?:every )?(?:(?<count>\d{1,3}) (?=day|week|month|year|\w+days?\b))?(?:(?<unit>day|week|month|year)s?\b)?(?<days>[^!]*)(?<isAfterDone>!)?$/
      .exec(text)?.groups ?? {};
  // `every 2` lacks its unit, and does not mean the 2nd.
  if (!unit && /^\d+$/.test(days)) return undefined;
  const words = days.split(" ").filter((word) => word && word !== "of");
  const rule = withDays(unit, Number(count), words);
  if (!rule || rule.interval < 1 || (isAfterDone && words.length > 0)) return undefined;
  return { ...rule, isAfterDone: Boolean(isAfterDone), time, until };
}

/** Why a repeat cannot be used, for text that `parseRepeat` refuses. */
export function repeatProblem(written: string): string {
  return `repeat "${clip(written, 40)}" is not understood; write one such as "every friday", "every 2 weeks", ` +
    '"every month on the 15th" or "3 days after done"';
}

/** Whether text is how people write that a task does not repeat. */
export function isNoRepeat(text: string): boolean {
  return /^\s*(?:none|never|no|false|off|once|n\/a)?\s*$/i.test(text);
}
