/** Works with days as `YYYY-MM-DD` strings, which sort correctly as text. @module */

const MONTHS = "january february march april may june july august september october november december".split(" ");
/** The names of the weekdays, from Monday, in the order of Temporal's `dayOfWeek`. */
export const WEEKDAYS: string[] = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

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
  return Math.round((Date.parse(to) - Date.parse(from)) / 86_400_000);
}

/** The name of a day's weekday, such as `Friday`. */
export function weekdayOf(day: string): string {
  return WEEKDAYS[Temporal.PlainDate.from(day).dayOfWeek - 1]!;
}

/** A day's month, such as `March`. */
export function monthOf(day: string): string {
  return MONTHS[Number(day.slice(5, 7)) - 1]!.replace(/^./, (letter) => letter.toUpperCase());
}

/** The day in a list of one, or an empty list when the calendar has no such day. */
function validDay(year: unknown, month: unknown, day: unknown): string[] {
  const text = `${year}-${String(month).padStart(2, "0")}-${String(day).padStart(2, "0")}`;
  return new Date(text).toJSON()?.startsWith(text) ? [text] : [];
}

function monthNumber(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

/** Every day that a date with a year can mean: none, one, or two for `01/02/2027`. A time of day is ignored. */
export function parseWrittenDate(text: string): string[] {
  const date = text.replace(/^\[\[(.*)\]\]$/, "$1").replace(/(?:T|,? )\d\d?:\d\d.*$/, "");
  let parts = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(date) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(date);
  if (parts) return validDay(parts[1], parts[2], parts[3]);
  if ((parts = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/.exec(date))) {
    return [...new Set([...validDay(parts[3], parts[1], parts[2]), ...validDay(parts[3], parts[2], parts[1])])].sort();
  }
  const { year, month, day } = (
    /^(?<day>\d\d?)(?:st|nd|rd|th)?[ -](?<month>[a-z]{3,9})[.,]?[ -](?<year>\d{4})$/i.exec(date) ??
      /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/i.exec(date)
  )?.groups ?? {};
  return month ? validDay(year, monthNumber(month), day) : [];
}
