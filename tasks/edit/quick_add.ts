/** Splits a line such as `Buy milk tomorrow at 5pm` into a title, a due date and a repeat. @module */
import { UsageError } from "../../home/error.ts";
import { oneLine } from "../../home/text.ts";
import { WEEKDAYS } from "../../home/time.ts";
import { MONTHS } from "../../home/written_date.ts";
import { dayOf } from "../dates/days.ts";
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
      .raw`next (?:week|month|year|wed|sat|sun)|(?:at )?(?:the )?end of (?:the |this |next )?(?:day|week|month|quarter|year)|` +
    String.raw`(?:(?:${WEEKDAY}|today|tomorrow) )?eod|eod (?:${WEEKDAY}|today|tomorrow)|(?:${WEEKDAY}) next week|` +
    String
      .raw`next week (?:on )?\w+day|eo[wmqy]|in (?:\w+|half an|a couple(?: of)?|\d+ (?:business|working)) (?:min|minute|hour|day|week|fortnight|month|year)s?|\d{4}-\d\d-\d\d\S*|` +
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
/** These go on with the title, as in `Call Bob friday about the lease`, so the words before them are complete. */
const LINKING_WORDS = /^(?:about|with|re|regarding)$/;
/** A tag or a priority at the end of a line, which a date may come before. */
const MARK = /^(?:[#@]\p{L}\S*|p[0-3])$/iu;
/** Such as `3-4pm` or `9:30am to 11am`. */
const TIME_RANGE = /(?<=^| )(?:from )?(\d\d?)(:\d\d)? ?([ap]m)?(?: ?[-–] ?| to )(\d\d?)(:\d\d)? ?([ap]m)?(?= |$)/;
const PLURAL_DAYS = new RegExp(`^(?:on )?(?:${WEEKDAYS.join("|")}|weekday)s\\b`, "i");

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

/** The text with the start of a range of times in place of the range. */
function withStartTime(text: string): string {
  return text.replace(TIME_RANGE, (range, hour, minute = "", half, endHour, endMinute, endHalf) => {
    if (!endHalf) return minute && endMinute ? hour + minute : range;
    // `11-1pm` starts in the morning.
    return hour + minute + (half ?? (hour % 12 <= endHour % 12 ? endHalf : endHalf === "pm" ? "am" : "pm"));
  });
}

/** Whether words that read as a date are part of a name, as in `Friday Night Lights` or `The Day After Tomorrow`. */
function isInName(words: string[], from: number, to: number): boolean {
  return from > 0 && (words[from] === "The" || /^(?:Morning|Afternoon|Evening|Night) \p{Lu}/u.test(
    words.slice(to - 1, to + 1).join(" "),
  ));
}

function looksLikeDate(text: string, next: string | undefined, isAtStart: boolean): boolean {
  const { rest, time } = splitTime(text);
  const isAtEnd = next === undefined || LINKING_WORDS.test(next);
  // `Look at 3 flats` and `Read John 3:16` have no time in them.
  if (time && !rest) return /\d ?[ap]\.?m\b/.test(text) || (isAtEnd && /^(?:at|by) (?!night)/.test(text));
  if (time && !isAtEnd && !isAtStart && /\bat \d\d?$/.test(text)) return false;
  const introduced = INTRODUCED_DATE.exec(rest)?.[1] ?? (/^on /.test(text) ? rest : undefined);
  if (introduced) return PLAIN_DATE.test(introduced) || (isAtEnd && SHORT_DATE.test(introduced));
  // In `Plan the Friday demo` and `Monday report` the weekday belongs to the title.
  const isSetApart = isAtStart ? /\d/.test(text) && time !== undefined : isAtEnd || time !== undefined;
  return PLAIN_DATE.test(rest) && (isSetApart || /^(?:today|(?:day after )?tomorrow)$/.test(rest));
}

/** An ambiguous date is for the user to settle, but words that are no date belong to the title. */
function meansNoDate(error: unknown): boolean {
  return error instanceof UsageError && !error.message.includes("ambiguous");
}

/** The first day, if the words after a repeat give one. `from` also begins other phrases, such as `from home`. */
async function startOfRepeat(after: string, now: Temporal.ZonedDateTime): Promise<string | undefined> {
  const [, starting, from] = /^(?:starting (.+)|from (.+))/i.exec(after) ?? [];
  return from
    ? await parseTypedWhen(from, now).then(() => from, (error) => meansNoDate(error) ? undefined : from)
    : starting;
}

async function isComing(text: string, now: Temporal.ZonedDateTime): Promise<boolean> {
  try {
    return (await parseTypedWhen(text, now)).day >= dayOf(now) || /^(?:due|by) /.test(text);
  } catch (error) {
    if (meansNoDate(error)) return false;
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
  const marks = words.splice(Math.max(1, words.findLastIndex((word) => !MARK.test(word)) + 1));
  const found = { ...given };
  const take = (from: number, to: number): void => {
    words = words.toSpliced(from, to - from);
    if (from > 0 && from === words.length) words[from - 1] = words[from - 1]!.replace(/[,:;]$/, "");
  };
  for (const { from, to, text } of given.repeat === undefined ? phrasesIn(words) : []) {
    const [stated = "", end] = text.split(/,? until (.+)/);
    if (!parseRepeat(stated)) continue;
    const start = await startOfRepeat(words.slice(to).join(" "), now);
    const isAtEnd = to === words.length || start !== undefined || LINKING_WORDS.test(words[to]!);
    const isRepeat = /^(?:every|each) | (?:after|when) \w+$| of (?:every|each) month/.test(text) ||
      (isAtEnd && PLURAL_DAYS.test(text) && (text.includes(" ") || !KEEPING_WORDS.test(words[from - 1] ?? ""))) ||
      ((to === words.length || start) &&
        /^(?:daily|(?:bi-?)?weekly|fortnightly|monthly|quarterly|yearly|annually)\b/.test(text));
    if (!isRepeat || (end && !await isComing(end, now))) continue;
    // In `Review every day's log` and `Check every month end figure` the words after it show that it is no repeat.
    if ((from > 0 && !isAtEnd) || (!text.includes(" ") && SUBJECT_WORDS.test(words[from - 1]!))) {
      continue;
    }
    found.repeat = text.replace(/^on /, "");
    found.due ??= start;
    take(from, start ? words.length : to);
    break;
  }
  for (const { from, to, text: written } of found.due === undefined ? phrasesIn(words) : []) {
    const [before, text] = [words[from - 1]?.toLowerCase() ?? "", withStartTime(written)];
    if (!looksLikeDate(text, words[to], from === 0)) continue;
    if (SUBJECT_WORDS.test(before) || isInName(words, from, to)) break;
    const date = text.replace(/^at (?=(?:the )?end)/, "");
    if (!await isComing(date, now)) break;
    found.due = date;
    // A task has no end time, so its title keeps a range.
    if (!KEEPING_WORDS.test(before) && text === written) take(from, to);
    break;
  }
  return { ...found, title: [...words, ...marks].join(" ") };
}
