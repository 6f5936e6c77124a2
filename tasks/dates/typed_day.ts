/** Parses days as people type them, such as `friday` or `in 2 weeks`. @module */
import { UsageError } from "../../home/error.ts";
import { clip, oneLine } from "../../home/text.ts";
import { parseWrittenDate } from "../../home/written_date.ts";
import { addDays, dayOf, WEEKDAYS } from "./days.ts";

/** Phrases that chrono-node reads wrongly or not at all, and common ones that should not wait for it to load. */
const PHRASES: [RegExp, (today: Temporal.PlainDate, words: string[]) => Temporal.PlainDate][] = [
  [/^(?:today|eod|end of day)$/, (today) => today],
  [/^tomorrow$/, (today) => today.add({ days: 1 })],
  [/^in (\d{1,3}) (day|week|month)s?$/, (today, [, count, unit]) => today.add({ [`${unit}s`]: Number(count) })],
  [/^day after tomorrow$/, (today) => today.add({ days: 2 })],
  [/^in a fortnight$/, (today) => today.add({ weeks: 2 })],
  [/^(?:eow|end of week)$/, (today) => today.add({ days: (12 - today.dayOfWeek) % 7 })],
  [/^weekend$/, (today) => today.add({ days: Math.max(0, 6 - today.dayOfWeek) })],
  [/^end of next week$/, (today) => today.add({ days: 12 - today.dayOfWeek })],
  [/^(?:eom|end of month)$/, (today) => today.with({ day: 31 })],
  [/^end of next month$/, (today) => today.add({ months: 1 }).with({ day: 31 })],
  [/^(?:eoy|end of year)$/, (today) => today.with({ month: 12, day: 31 })],
];

/** The next occurrence of each day that a date with no year, such as `3/4`, can mean. */
function yearlessDays(text: string, today: string): string[] {
  const year = Number(today.slice(0, 4));
  const days = [year, year + 1].flatMap((inYear) => parseWrittenDate(`${text}/${inYear}`)).filter((day) =>
    day >= today
  );
  return days.filter((day, index) => days.findIndex((other) => other.slice(5) === day.slice(5)) === index);
}

async function chronoDays(text: string, now: Temporal.ZonedDateTime, toward: "past" | "future"): Promise<string[]> {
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
      return [dayOf(now.add({ milliseconds: found.date().getTime() - noon.getTime() }))];
    }
    const namesDay = found.isCertain("day") || found.isCertain("weekday") || /^(?:in|next) |\d \w+$/.test(text);
    const days = namesDay ? parseWrittenDate(`${found.get("year")}-${found.get("month")}-${found.get("day")}`) : [];
    // "Monday 14 March", when the 14th is a Sunday, could mean either.
    const weekdayOffset = found.isCertain("weekday") ? (found.get("weekday")! - found.date().getDay() + 10) % 7 - 3 : 0;
    return days.flatMap((day) => [day, addDays(day, weekdayOffset)]);
  });
}

async function possibleDays(text: string, now: Temporal.ZonedDateTime, toward: "past" | "future"): Promise<string[]> {
  const today = now.toPlainDate();
  for (const [phrase, dayFrom] of PHRASES) {
    const words = phrase.exec(text.replace(/\b(?:the|this) /g, ""));
    if (words) return [dayFrom(today, words).toString()];
  }
  const weekday = WEEKDAYS.findIndex((name) => name.toLowerCase() === text) + 1;
  if (weekday > 0 && toward === "future") return [today.add({ days: (weekday + 7 - today.dayOfWeek) % 7 }).toString()];
  if (/^\d{4}-\d\d-\d\dt[\d:.]+(?:z|[+-]\d\d:?\d\d)$/.test(text) && !isNaN(Date.parse(text))) {
    return [dayOf(new Date(text).toTemporalInstant().toZonedDateTimeISO(now.timeZoneId))];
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
  if (/^\d\d?[-/.]\d\d?$/.test(text)) return yearlessDays(text, dayOf(now));
  const written = parseWrittenDate(text.toUpperCase());
  return written.length > 0 || /\d[-/]\d|\d\.\d+\./.test(text) ? written : await chronoDays(text, now, toward);
}

/** The one day that the text means, or a `UsageError`. A bare weekday or date is the nearest one `toward` the past or future. */
export async function parseTypedDay(
  typed: string,
  now: Temporal.ZonedDateTime,
  toward: "past" | "future" = "future",
): Promise<string> {
  const shown = clip(oneLine(typed), 80);
  const text = shown.toLowerCase().replace(/^(?:(?:due|by|on) )+|\.$/g, "");
  const days = [...new Set(await possibleDays(text, now, toward))];
  if (days.length === 1) return days[0]!;
  throw new UsageError(
    days.length > 1
      ? `The date "${shown}" is ambiguous: it could be ${days.join(" or ")}. Give one of those.`
      : `"${shown}" does not name one day. Give a date such as ${dayOf(now)}, "friday" or "in 2 weeks".`,
  );
}
