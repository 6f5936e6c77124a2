/** Reads dates as people write them in a file, such as `2026-12-01` or `Tuesday, 1 December 2026`. @module */
import { DAY_MS } from "./time.ts";

/** The names of the months, in lower case. */
export const MONTHS: string[] = "january february march april may june july august september october november december"
  .split(" ");
const WEEKDAY = /(?<![a-z])(?:sun|mon|tue|wed|thu|fri|sat)(?:day|s|sday|nesday|rs?|rsday|urday)?(?![a-z])/i;
const TIME = /(?:T| at |[ ,@]+)(\d\d?)(?::(\d\d)(?::(\d\d)(\.\d+)?)? ?([ap]\.?m\b)?| ?([ap]\.?m\b))(.*)$/i;
const OFFSET = /^\.? ?(?:(?:GMT|UTC) ?)?([+-]\d\d(?::?\d\d)?)(?!\d)|^\.? ?(?:Z|GMT|UTC)$/i;
/** Longer text is not a date, and would make the patterns slow. */
const MAX_LENGTH = 100;

/** The day in a list of one, or an empty list when the calendar has no such day. */
function validDay(year: unknown, month: unknown, day: unknown): string[] {
  const text = `${year}-${String(month).padStart(2, "0")}-${String(day).padStart(2, "0")}`;
  return new Date(text).toJSON()?.startsWith(text) ? [text] : [];
}

function calendarDays(date: string): string[] {
  let parts = /^(\d{4}) (\d\d?) (\d\d?)$/.exec(date) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(date);
  if (parts) return validDay(parts[1], parts[2], parts[3]);
  if ((parts = /^(\d\d?) (\d\d?) (\d{4})$/.exec(date))) {
    return [...new Set([...validDay(parts[3], parts[1], parts[2]), ...validDay(parts[3], parts[2], parts[1])])].sort();
  }
  const { year, month, day } = (
    /^(?<day>\d\d?) ?(?<month>[a-z]{3,9}) ?(?<year>\d{4})$/.exec(date) ??
      /^(?<month>[a-z]{3,9}) (?<day>\d\d?) (?<year>\d{4})$/.exec(date) ??
      /^(?<year>\d{4}) (?<month>[a-z]{3,9}) (?<day>\d\d?)$/.exec(date)
  )?.groups ?? {};
  return month ? validDay(year, MONTHS.findIndex((name) => name.startsWith(month)) + 1, day) : [];
}

/**
 * Every day that a date with a year can mean. There are two for `01/02/2027`, and for a date whose weekday does not
 * fit it. A time of day is ignored.
 */
export function parseWrittenDate(text: string): string[] {
  if (text.length > MAX_LENGTH) return [];
  const date = text.normalize("NFKC").replace(/^\[\[(.*)\]\]$/, "$1").replace(TIME, "").toLowerCase();
  const days = calendarDays(
    date.replace(WEEKDAY, "").replace(/(?<=\d)(?:st|nd|rd|th)\b|\b(?:the|of)\b/g, "")
      .replace(/[\s,./()📅年月日년월일\u2010-\u2015-]+/gu, " ").trim(),
  );
  const weekday = WEEKDAY.exec(date)?.[0].slice(0, 3);
  if (!weekday) return days;
  const wanted = "sunmontuewedthufrisat".indexOf(weekday) / 3;
  const nearest = (day: string): string =>
    new Date(Date.parse(day) + ((wanted - new Date(day).getUTCDay() + 10) % 7 - 3) * DAY_MS).toJSON().slice(0, 10);
  const fitting = days.filter((day) => nearest(day) === day);
  return fitting.length > 0 ? fitting : days.flatMap((day) => [day, nearest(day)]);
}

/** The one day that a written date means, or `undefined` when it means none or two. */
export function writtenDay(text: string): string | undefined {
  const days = parseWrittenDate(text);
  return days.length === 1 ? days[0] : undefined;
}

/** Why a field's date cannot be used, or `undefined` when it can. */
export function dateProblem(key: string, text: string): string | undefined {
  const days = parseWrittenDate(text);
  if (days.length === 1) return undefined;
  const problem = days.length > 1 ? `could be ${days.join(" or ")}` : "is not a date";
  return `${key} "${text}" ${problem}; write it as YYYY-MM-DD`;
}

/** The moment that a written date means. With no offset it is in `zone`, and with no time it is the start of the day. */
export function writtenTime(text: string, zone: string): Temporal.ZonedDateTime | undefined {
  const day = writtenDay(text);
  if (!day) return undefined;
  const [, hours = 0, minute = 0, second = 0, fraction = 0, half, bareHalf, rest = ""] = TIME.exec(text) ?? [];
  const meridiem = (half ?? bareHalf)?.charAt(0).toLowerCase();
  const time = Temporal.PlainDate.from(day).toPlainDateTime({
    hour: meridiem ? Number(hours) % 12 + (meridiem === "p" ? 12 : 0) : Number(hours),
    minute: Number(minute),
    second: Number(second),
    millisecond: Math.round(Number(fraction) * 1000),
  });
  const offset = OFFSET.exec(rest);
  const own = offset && (offset[1] ?? "+00");
  return time.toZonedDateTime(own && /^.(?:[01]\d)(?::?[0-5]\d)?$/.test(own) ? own : zone).withTimeZone(zone);
}

/**
 * The day and the time of day that a written date means, if it has a time that can be read. A time with an offset or the
 * name of a zone is moved to `zone`, where that is known. Midnight to the second is how programs write a date alone.
 */
export function writtenClock(
  text: string,
  zone?: () => string,
): { day: string; time: string } | "unreadable" | undefined {
  const [clock, hours, minute, , , , , rest = ""] = TIME.exec(text.slice(0, MAX_LENGTH)) ?? [];
  if (!clock || /^\D+00:00:00/.test(clock)) return undefined;
  const named = /^\.? ?[[(]?([A-Za-z]+\/[\w/+-]+|[A-Z]{1,4}T)\b/.exec(rest)?.[1];
  const hasOffset = OFFSET.test(rest);
  // An abbreviation such as `CST` stands for several zones.
  if (Number(hours) > 23 || Number(minute) > 59 || (named && !hasOffset && !named.includes("/"))) return "unreadable";
  try {
    const moment = (hasOffset || named) && zone
      ? writtenTime(text, hasOffset ? "UTC" : named!)?.withTimeZone(zone())
      : writtenTime(text.slice(0, text.length - rest.length), "UTC");
    const [day, time] = moment?.toPlainDateTime().toString({ smallestUnit: "minute" }).split("T") ?? [];
    return day ? { day, time: time! } : "unreadable";
  } catch (error) {
    if (error instanceof RangeError) return "unreadable";
    throw error;
  }
}

const DATE_IN_NAME =
  /(?<![\da-z])(?:(?:19|20)\d\d([-_. ]?)\d\d\1\d\d|\d\d?(?:st|nd|rd|th)?[-_. ]+(?:\d\d?|[a-z]{3,9})[-_., ]+\d{4}|[a-z]{3,9}[-_. ]+\d\d?(?:st|nd|rd|th)?[-_, ]+\d{4})(?![\da-f])/gi;

/** The day in a file's name, such as `2024_03_05.md` or `Call on March 5, 2024.md`. One with two meanings is no day. */
export function dayInFileName(path: string): string | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return /^\d{4}-\d\d-\d\d/.exec(name)?.[0] ??
    name.match(DATE_IN_NAME)?.map((date) => writtenDay(date.replaceAll("_", " "))).find(Boolean);
}
