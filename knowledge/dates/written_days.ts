/** Finds the dates in a sentence, with or without a year, in about twenty languages. @module */
import { writtenDay } from "../../home/written_date.ts";

const LOCALES = "en de nl fr es pt it sv da nb fi tr pl cs ro ru uk el".split(" ");

/** A date in a text. */
export interface FoundDate {
  year?: number;
  month: number;
  day: number;
}

function monthsIn(locale: string, month: "long" | "short"): [name: string, number: number][] {
  // Beside a day, a month's name has the case that dates use.
  const format = new Intl.DateTimeFormat(locale, { day: "numeric", month, timeZone: "UTC" });
  return Array.from({ length: 12 }, (_, at) => [
    format.formatToParts(Date.UTC(2001, at, 15)).find(({ type }) => type === "month")!.value.toLowerCase(),
    at + 1,
  ]);
}

let months: Map<string, number> | undefined;

/** The month that a word names. Only English has short names here, since many others are common words. */
function monthNumber(word: string): number | undefined {
  months ??= new Map([...LOCALES.flatMap((it) => monthsIn(it, "long")), ...monthsIn("en-US", "short"), ["sept", 9]]);
  return months.get(word.toLowerCase());
}

const START = String.raw`(?<![\w/.-]|\d:)`;
/** A date that goes on with one of these is part of a file's name, a version or an address. */
const END = String.raw`(?![\w/]|[.:-]\w)`;
const ORDINAL = "(?:st|nd|rd|th|er|º)?";
const NUMERIC = new RegExp(
  String.raw`${START}(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{4})(?:(?=T\d)|${END})`,
  "g",
);
const SPELLED = [
  String.raw`${START}(?<day>\d\d?)${ORDINAL}\.? (?:of |de )?(?!may [a-z])(?<name>\p{L}{3,12})\.?` +
  String.raw`(?:,? (?:de )?(?<year>\d{4})${END})?`,
  String.raw`(?<!\p{L})(?<name>[A-Z][a-z]{2,8})\.? (?:the )?(?<day>\d\d?)${ORDINAL}(?:,? (?<year>\d{4}))?${END}`,
  String.raw`(?:(?<year>\d{4}) ?[年년] ?|(?<!\d))(?<month>\d\d?) ?[月월] ?(?<day>\d\d?) ?[日号일]`,
].map((pattern) => new RegExp(pattern, "gu"));

/** The dates in a text, in order. One such as 01/02/2027, which can mean two days, is left out. */
export function writtenDates(text: string): FoundDate[] {
  const numeric = [...text.matchAll(NUMERIC)].flatMap(({ 0: written, index }) => {
    // Wherever a date is written with dots, the day comes before the month.
    const [year, month, day] = writtenDay(written.replace(/^(\d\d?)\.(\d\d?)\.(\d{4})$/, "$3-$2-$1"))?.split("-") ?? [];
    return day ? [{ index, year: Number(year), month: Number(month), day: Number(day) }] : [];
  });
  const spelled = SPELLED.flatMap((pattern) => [...text.matchAll(pattern)]).flatMap(({ groups, index }) => {
    const month = groups!.name ? monthNumber(groups!.name) : Number(groups!.month);
    const [year, day] = [Number(groups!.year) || undefined, Number(groups!.day)];
    return month && writtenDay(`${year ?? 2000}-${month}-${day}`) ? [{ index, year, month, day }] : [];
  });
  return [...numeric, ...spelled].sort((a, b) => a.index - b.index).map(({ index: _, ...date }) => date);
}

const MONTH_AND_YEAR = new RegExp(
  String.raw`${START}(?:(?<name>\p{L}{3,12})\.? (?:de )?|(?<month>0[1-9]|1[0-2])/)(?<year>20\d\d)${END}`,
  "gu",
);

/** The first day of each month that a text names with its year, as in "February 2027" or "02/2027". */
export function writtenMonths(text: string): FoundDate[] {
  return [...text.matchAll(MONTH_AND_YEAR)].flatMap(({ groups }) => {
    const month = groups!.name ? monthNumber(groups!.name) : Number(groups!.month);
    return month ? [{ year: Number(groups!.year), month, day: 1 }] : [];
  });
}
