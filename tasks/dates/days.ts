/** Works with days as `YYYY-MM-DD` strings, which sort correctly as text. @module */
import { DAY_MS, WEEKDAYS } from "../../home/time.ts";
import { MONTHS } from "../../home/written_date.ts";

/** The day that a time falls on, in its own time zone. */
export function dayOf(time: Temporal.ZonedDateTime): string {
  return time.toPlainDate().toString();
}

/** The time of day, such as `09:30`. */
export function timeOfDay(time: Temporal.ZonedDateTime): string {
  return time.toPlainTime().toString({ smallestUnit: "minute" });
}

/** The day that is `days` later, or earlier when negative. */
export function addDays(day: string, days: number): string {
  return Temporal.PlainDate.from(day).add({ days }).toString();
}

/** How many days `to` is after `from`. */
export function daysBetween(from: string, to: string): number {
  return Math.round((Date.parse(to) - Date.parse(from)) / DAY_MS);
}

/** The name of a day's weekday, such as `Friday`. */
export function weekdayOf(day: string): string {
  return WEEKDAYS[Temporal.PlainDate.from(day).dayOfWeek - 1]!;
}

/** A day's month, such as `March`. */
export function monthOf(day: string): string {
  return MONTHS[Number(day.slice(5, 7)) - 1]!.replace(/^./, (letter) => letter.toUpperCase());
}
