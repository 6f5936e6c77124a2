/** Parses days and times as people type them, such as `friday`, `in 2 weeks` or `tomorrow at 3pm`. @module */
import { UsageError } from "../../home/error.ts";
import { clip, oneLine } from "../../home/text.ts";
import { WEEKDAYS } from "../../home/time.ts";
import { parseWrittenDate } from "../../home/written_date.ts";
import { addDays, dayOf, timeOfDay } from "./days.ts";
import { splitTime } from "./typed_time.ts";

/** A day, and perhaps a time of day such as `15:00`, on the user's clock. */
export interface When {
  day: string;
  time?: string;
}

type Toward = "past" | "future";

function dayAndTime(moment: Temporal.ZonedDateTime): string {
  return `${dayOf(moment)}T${timeOfDay(moment)}`;
}

function afterWorkingDays(day: Temporal.PlainDate, count: number): Temporal.PlainDate {
  return count === 0 ? day : afterWorkingDays(day.add({ days: day.dayOfWeek < 5 ? 1 : 8 - day.dayOfWeek }), count - 1);
}

/** Other ways to say a part of a date. */
const REWORDINGS: [RegExp, string][] = [
  [/^(?:(?:due|by|on) )+|\.$| sharp$/g, ""],
  // The end of a day is that day, with no time.
  [/^(?:eod|cob|end of (?:the )?day) (?:on )?(?=[a-z])|,? (?:by )?(?:eod|cob|end of (?:the )?day)$/g, ""],
  [/\b(tue|wed)s\b/, "$1"],
  [/\bnext week,? (?:on )?(\w+day)\b/, "$1 next week"],
  [/\ba couple(?: of)?\b/, "2"],
];

/** Phrases that chrono-node reads wrongly or not at all, and common ones that should not wait for it to load. */
const PHRASES: [RegExp, (today: Temporal.PlainDate, words: string[]) => Temporal.PlainDate][] = [
  [/^(?:today|eod|cob|end of day)$/, (today) => today],
  [/^(?:tomorrow|tmrw?)$/, (today) => today.add({ days: 1 })],
  [/^in (\d{1,3}) (day|week|month)s?$/, (today, [, count, unit]) => today.add({ [`${unit}s`]: Number(count) })],
  [/^(?:in )?(\d\d?) (?:business|working) days?$/, (today, [, count]) => afterWorkingDays(today, Number(count))],
  [/^day after tomorrow$/, (today) => today.add({ days: 2 })],
  [/^in a fortnight$/, (today) => today.add({ weeks: 2 })],
  [/^(?:eow|end of week)$/, (today) => today.add({ days: (12 - today.dayOfWeek) % 7 })],
  [/^weekend$/, (today) => today.add({ days: Math.max(0, 6 - today.dayOfWeek) })],
  [/^end of next week$/, (today) => today.add({ days: 12 - today.dayOfWeek })],
  [/^(?:eom|end of month)$/, (today) => today.with({ day: 31 })],
  [/^end of next month$/, (today) => today.add({ months: 1 }).with({ day: 31 })],
  [/^(?:start|beginning) of next week$/, (today) => today.add({ days: 8 - today.dayOfWeek })],
  [/^(?:start|beginning) of next month$/, (today) => today.add({ months: 1 }).with({ day: 1 })],
  [/^(?:eoq|end of quarter)$/, (today) => today.with({ month: Math.ceil(today.month / 3) * 3, day: 31 })],
  [/^(?:eoy|end of year)$/, (today) => today.with({ month: 12, day: 31 })],
];

/** The nearest occurrence of each day that a date with no year, such as `3/4`, can mean. */
function yearlessDays(text: string, today: string, toward: Toward): string[] {
  const year = Number(today.slice(0, 4));
  const days = [year, toward === "past" ? year - 1 : year + 1]
    .flatMap((inYear) => parseWrittenDate(`${text}/${inYear}`))
    .filter((day) => toward === "past" ? day <= today : day >= today);
  return days.filter((day, index) => days.findIndex((other) => other.slice(5) === day.slice(5)) === index);
}

async function chronoDays(text: string, now: Temporal.ZonedDateTime, toward: Toward): Promise<string[]> {
  const { casual } = await import("chrono-node/en");
  // chrono-node lets 31 January plus a month run into March, so whole months are counted from the first.
  if (now.day > 28 && /^(?:in )?\+?(?:\w+ |\d+)(?:mo|months?|quarters?|y|years?)(?: ago| from now)?$/.test(text)) {
    const firsts = await chronoDays(text, now.with({ day: 1 }), toward);
    return firsts.map((first) => Temporal.PlainDate.from(first).with({ day: now.day }).toString());
  }
  // chrono-node works in the machine's time zone, so it is given the user's date in that zone. Noon is safe from
  // daylight saving changes.
  const noon = new Date(now.year, now.month - 1, now.day, 12);
  const results = casual.parse(text, noon, {
    forwardDate: toward === "future" && !/\b(?:last|past|ago|yesterday)\b/.test(text),
  });
  if (results.length === 1 && results[0]!.text !== text) return [];
  return results.flatMap(({ start, end }) => end ? [start, end] : [start]).flatMap((found) => {
    if (found.tags().has("result/relativeDateAndTime")) {
      return [dayAndTime(now.add({ milliseconds: found.date().getTime() - noon.getTime() }))];
    }
    // A time that `splitTime` did not understand must not be dropped.
    if (found.isCertain("hour") && /\d/.test(text) && !found.tags().has("result/relativeDate")) return [];
    if (toward === "past" && found.isCertain("weekday") && !found.isCertain("day") && !/\b(?:next|last)\b/.test(text)) {
      return [addDays(dayOf(now), -((now.dayOfWeek + 7 - found.get("weekday")!) % 7))];
    }
    const namesDay = found.isCertain("day") || found.isCertain("weekday") || /^(?:in|next) |\d \w+$| ago$/.test(text);
    const isLastYear = toward === "past" && found.isCertain("month") && !found.isCertain("year") && found.date() > noon;
    const days = namesDay
      ? parseWrittenDate(`${found.get("year")! - Number(isLastYear)}-${found.get("month")}-${found.get("day")}`)
      : [];
    // "Monday 14 March", when the 14th is a Sunday, could mean either.
    const weekdayOffset = found.isCertain("weekday") ? (found.get("weekday")! - found.date().getDay() + 10) % 7 - 3 : 0;
    return days.flatMap((day) => [day, addDays(day, weekdayOffset)]);
  });
}

/** Each day that the text can mean. One that is counted in hours or minutes has its time after a `T`. */
async function possibleDays(text: string, now: Temporal.ZonedDateTime, toward: Toward): Promise<string[]> {
  const today = now.toPlainDate();
  for (const [phrase, dayFrom] of PHRASES) {
    const words = phrase.exec(text.replace(/\b(?:the|this) /g, ""));
    if (words) return [dayFrom(today, words).toString()];
  }
  const weekday = WEEKDAYS.findIndex((name) => name.toLowerCase() === text) + 1;
  if (weekday > 0 && toward === "future") return [today.add({ days: (weekday + 7 - today.dayOfWeek) % 7 }).toString()];
  if (/^\d{4}-\d\d-\d\dt[\d:.]+(?:z|[+-]\d\d:?\d\d)$/.test(text) && !isNaN(Date.parse(text))) {
    return [dayAndTime(new Date(text).toTemporalInstant().toZonedDateTimeISO(now.timeZoneId))];
  }
  const [, span, start] = /^(\w+ (?:day|week|month)s?) (?:from|after|on) (.+)$/.exec(text) ?? [];
  if (start) {
    const starts = (await possibleDays(start, now, toward)).map((day) =>
      Temporal.PlainDate.from(day).toZonedDateTime(now.timeZoneId)
    );
    return (await Promise.all(starts.map((from) => possibleDays(`in ${span}`, from, "future")))).flat();
  }
  const ordinal = Number(/^(?:the )?(\d\d?)(?:st|nd|rd|th)$/.exec(text)?.[1]);
  if (ordinal) {
    const days = Array.from({ length: 62 }, (_, away) => today.add({ days: toward === "past" ? -away : away }));
    return days.filter(({ day }) => day === ordinal).slice(0, 1).map(String);
  }
  if (/^\d\d?[-/.]\d\d?$/.test(text)) return yearlessDays(text, dayOf(now), toward);
  // What is left of a time here is not a valid one, and `parseWrittenDate` would pass over it.
  if (/\d:\d|\d ?[ap]\.?m\b/.test(text)) return [];
  const written = parseWrittenDate(text.toUpperCase());
  return written.length > 0 || /\d[-/]\d|\d\.\d+\./.test(text) ? written : await chronoDays(text, now, toward);
}

/** Moves a time that was given in a zone such as `utc`, `est` or `+02:00` to the user's clock. */
async function onUserClock(day: string, time: string, zone: string, userZone: string): Promise<string[]> {
  const { casual } = await import("chrono-node/en");
  const text = `${day} ${time} ${zone.toUpperCase()}`;
  const [found] = casual.parse(text);
  if (found?.text !== text || !found.start.isCertain("timezoneOffset")) return [];
  return [dayAndTime(found.date().toTemporalInstant().toZonedDateTimeISO(userZone))];
}

async function possibleMoments(
  text: string,
  now: Temporal.ZonedDateTime,
  toward: Toward,
  usualDay: string | undefined,
): Promise<string[]> {
  const { rest, time, zone } = splitTime(text);
  if (!time) return await possibleDays(text, now, toward);
  const [today, hasPassed] = [dayOf(now), toward === "future" && !zone && time < timeOfDay(now)];
  const days = rest ? await possibleDays(rest, now, toward) : [usualDay ?? addDays(today, hasPassed ? 1 : 0)];
  const isWeekday = WEEKDAYS.some((name) => name.toLowerCase().startsWith(rest || "?"));
  const moments = days.map((found) => {
    const day = found === today && isWeekday && hasPassed ? addDays(today, 7) : found.slice(0, 10);
    return zone ? onUserClock(day, time, zone, now.timeZoneId) : [`${day}T${time}`];
  });
  return (await Promise.all(moments)).flat();
}

/**
 * The one day that the text means, with its time if it has one, or a `UsageError`. A bare weekday or date is the nearest
 * one `toward` the past or future. A bare time is on `usualDay`, or else the next time that the clock shows it.
 */
export async function parseTypedWhen(
  typed: string,
  now: Temporal.ZonedDateTime,
  { toward = "future", usualDay }: { toward?: Toward; usualDay?: string } = {},
): Promise<When> {
  const shown = clip(oneLine(typed), 80);
  const text = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), shown.toLowerCase());
  const moments = [...new Set(await possibleMoments(text, now, toward, usualDay))];
  if (moments.length === 1) return { day: moments[0]!.slice(0, 10), time: moments[0]!.slice(11) || undefined };
  throw new UsageError(
    moments.length > 1
      ? `The date "${shown}" is ambiguous: it could be ${moments.join(" or ")}. Give one of those.`
      : `"${shown}" does not name one day. Give a date such as ${dayOf(now)}, "friday at 3pm" or "in 2 weeks".`,
  );
}

/** The day of `parseTypedWhen`, for a field that has no time. */
export async function parseTypedDay(typed: string, now: Temporal.ZonedDateTime, toward?: Toward): Promise<string> {
  return (await parseTypedWhen(typed, now, { toward })).day;
}
