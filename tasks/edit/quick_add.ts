/** Splits a line such as `Buy milk tomorrow at 5pm` into a title, a due date and a repeat. @module */
import { UsageError } from "../../home/error.ts";
import { oneLine } from "../../home/text.ts";
import { MONTHS } from "../../home/written_date.ts";
import { dayOf, WEEKDAYS } from "../dates/days.ts";
import { parseTypedWhen } from "../dates/typed_day.ts";
import { splitTime } from "../dates/typed_time.ts";
import { parseRepeat } from "../repeats/rule.ts";

const MAX_PHRASE_WORDS = 12;
const WEEKDAY = `${WEEKDAYS.join("|")}|mon|tues?|thu(?:rs?)?|fri`;
const MONTH = `(?:${MONTHS.map((name) => `${name}|${name.slice(0, 3)}`).join("|")}|sept)`;
const NUMBER = String.raw`\d\d?(?:st|nd|rd|th)?`;
/** The words that are a date wherever they stand. `May`, `sun` and `3/4` are one only after a word such as `on`. */
const PLAIN_DATE = new RegExp(
  String.raw`^(?:today|tomorrow|tmrw?|(?:the )?day after tomorrow|(?:(?:next|this) )?(?:${WEEKDAY})|this weekend|` +
    String
      .raw`next (?:week|month|year|wed|sat|sun)|(?:at )?(?:the )?end of (?:the |this |next )?(?:day|week|month|year)|` +
    String.raw`eo[dwmy]|in (?:\w+|half an) (?:min|minute|hour|day|week|fortnight|month|year)s?|\d{4}-\d\d-\d\d\S*|` +
    String
      .raw`\w+ (?:day|week)s? from \w+|(?:(?:${WEEKDAY}),? )?(?:${NUMBER} (?:of )?${MONTH}|${MONTH} ${NUMBER})(?:,? \d{4})?)$`,
  "i",
);
const INTRODUCED_DATE = /^(?:(?:due|by|on) )+(.*)$/;
/** After `on` or `by`, these are dates too. `on 2.1` and `by 2 days` are not. */
const SHORT_DATE = new RegExp(
  String.raw`^(?:wed|sat|sun|(?:the )?\d\d?(?:st|nd|rd|th)|the weekend|\d\d?/\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})$`,
);
/** After these words a date says what the task is about, as in `Type up the notes from Monday`. */
const SUBJECT_WORDS = /^(?:from|of|about|since|last|the|a|black|good|every|to|and|or|after|re)$/;
/** After these the date is both, as in `Book a table for Friday`, so the title keeps it. */
const KEEPING_WORDS = /^(?:for|before|until|till)$/;

/** What a line says of a task. */
export interface QuickTask {
  title: string;
  due?: string;
  repeat?: string;
}

/** Each run of words after the first word, or at the start, with the latest end and then the longest first. */
function* phrasesIn(words: string[]): Generator<{ from: number; to: number; text: string }> {
  for (let to = words.length; to > 0; to--) {
    for (let from = Math.max(to === words.length ? 1 : 0, to - MAX_PHRASE_WORDS); from < to; from++) {
      yield { from, to, text: words.slice(from, to).join(" ").toLowerCase().replace(/[,.:!]$/, "") };
    }
  }
}

function looksLikeDate(text: string, isAtEnd: boolean, isAtStart: boolean): boolean {
  const { rest, time } = splitTime(text);
  // `Look at 3 flats` and `Read John 3:16` have no time in them.
  if (time && !rest) return /\d ?[ap]\.?m\b/.test(text) || (isAtEnd && /^(?:at|by) (?!night)/.test(text));
  if (time && !isAtEnd && /\bat \d\d?$/.test(text)) return false;
  const introduced = INTRODUCED_DATE.exec(rest)?.[1] ?? (/^on /.test(text) ? rest : undefined);
  if (introduced) return PLAIN_DATE.test(introduced) || (isAtEnd && SHORT_DATE.test(introduced));
  // In `Plan the Friday demo` and `Monday report` the weekday belongs to the title.
  return PLAIN_DATE.test(rest) && (isAtEnd || /^(?:today|tomorrow)$/.test(rest) || (!isAtStart && time !== undefined));
}

async function isComing(text: string, now: Temporal.ZonedDateTime): Promise<boolean> {
  try {
    return (await parseTypedWhen(text, now)).day >= dayOf(now) || /^(?:due|by) /.test(text);
  } catch (error) {
    // An ambiguous date is for the user to settle, but words that are no date belong to the title.
    if (error instanceof UsageError && !error.message.includes("ambiguous")) return false;
    throw error;
  }
}

/** Reads a line. What `given` already has is not looked for, and so stays in the title. */
export async function parseQuickTask(
  line: string,
  given: Omit<QuickTask, "title">,
  now: Temporal.ZonedDateTime,
): Promise<QuickTask> {
  let words = oneLine(line).split(" ");
  const found = { ...given };
  const take = (from: number, to: number): void => {
    words = words.toSpliced(from, to - from);
    if (from === words.length) words[from - 1] = words[from - 1]!.replace(/[,:;]$/, "");
  };
  for (const { from, to, text } of given.repeat === undefined ? phrasesIn(words) : []) {
    const start = /^(?:starting|from) (.+)/i.exec(words.slice(to).join(" "))?.[1];
    const isRepeat = /^(?:every|each) | (?:after|when) \w+$| of (?:every|each) month/.test(text) ||
      (to === words.length && /^(?:daily|weekly|fortnightly|monthly|quarterly|yearly|annually)\b/.test(text));
    const [stated = "", end] = text.split(/,? until (.+)/);
    if (!isRepeat || !parseRepeat(stated) || (end && !await isComing(end, now))) continue;
    // In `Review every day's log` and `Check every month end figure` the words after it show that it is no repeat.
    if ((from > 0 && to < words.length && !start) || (!text.includes(" ") && SUBJECT_WORDS.test(words[from - 1]!))) {
      continue;
    }
    found.repeat = text.replace(/^on /, "");
    found.due ??= start;
    take(from, start ? words.length : to);
    break;
  }
  for (const { from, to, text } of found.due === undefined ? phrasesIn(words) : []) {
    const before = words[from - 1]?.toLowerCase() ?? "";
    if (!looksLikeDate(text, to === words.length, from === 0)) continue;
    if (SUBJECT_WORDS.test(before)) break;
    const date = text.replace(/^at (?=(?:the )?end)/, "");
    if (!await isComing(date, now)) break;
    found.due = date;
    if (!KEEPING_WORDS.test(before)) take(from, to);
    break;
  }
  return { ...found, title: words.join(" ") };
}
