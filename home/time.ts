/** Relates times in epoch milliseconds to days. @module */

/** The milliseconds in 24 hours. */
export const DAY_MS = 86_400_000;

/** The names of the weekdays, from Monday, in the order of Temporal's `dayOfWeek`. */
export const WEEKDAYS: string[] = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

/** The weekday of a day that is written as `YYYY-MM-DD`, or `undefined` when that is no day. */
export function weekdayOf(day: string): string | undefined {
  return WEEKDAYS[(new Date(day).getUTCDay() + 6) % 7];
}

/** The day, as `YYYY-MM-DD`, that a time falls on in a time zone. */
export function dayAt(time: number, zone: string): string {
  return new Date(time).toTemporalInstant().toZonedDateTimeISO(zone).toPlainDate().toString();
}
