/**
 * Works out the days on which a task repeats. Only days are counted, and the time stays what the user's clock shows, so
 * daylight saving moves nothing.
 * @module
 */
// The package's root is one build under Deno and another in a bundle, and the two export differently.
// @ts-types="rrule"
import rrule from "rrule/dist/es5/rrule.js";
import { MONTHS } from "../../home/written_date.ts";
import { addDays } from "../dates/days.ts";
import type { RepeatRule } from "./rule.ts";

const FREQUENCIES = { day: "DAILY", week: "WEEKLY", month: "MONTHLY", year: "YEARLY" };
const WEEKDAY_CODES = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

/** Whether a rule takes its day of the month from the due date. */
function followsDueDay({ unit, weekdays, monthDays, isAfterDone }: RepeatRule): boolean {
  return (unit === "month" || unit === "year") && !weekdays && !monthDays && !isAfterDone;
}

function monthDaysOf(rule: RepeatRule, start: string): number[] {
  return rule.monthDays ?? (followsDueDay(rule) ? [Temporal.PlainDate.from(start).day] : []);
}

/** The 29th or 30th, if a monthly rule has it. February lacks such a day, and it is not the last of other months. */
export function lateDayOf(rule: RepeatRule, start: string): number | undefined {
  return rule.unit === "month" ? monthDaysOf(rule, start).find((day) => day === 29 || day === 30) : undefined;
}

/**
 * A rule that starts on `start`, as an RRULE of RFC 5545 with no end. That standard skips a month that lacks the day, so
 * the 31st is asked for as the last day, and a `lateDayOf` as the last of those from the 28th on. Some calendars misread
 * the second form, and `skipsFebruary` leaves it out.
 */
export function recurrenceOf(rule: RepeatRule, start: string, skipsFebruary = false): string {
  const month = rule.unit === "year" ? rule.month ?? Temporal.PlainDate.from(start).month : undefined;
  const named = monthDaysOf(rule, start).map((day) => day === 31 || (month === 2 && day === 29) ? -1 : day);
  const late = skipsFebruary ? undefined : lateDayOf(rule, start);
  const early = named.filter((day) => day !== late);
  const parts = {
    FREQ: FREQUENCIES[rule.unit],
    INTERVAL: rule.interval > 1 ? rule.interval : undefined,
    BYMONTH: month,
    BYDAY: rule.weekdays?.map((day, _, { length }) => `${length === 1 && rule.position || ""}${WEEKDAY_CODES[day]}`),
    BYMONTHDAY: late ? [...early, 28, 29, 30].filter((day) => day <= late) : named,
    BYSETPOS: late ? [...early.map((_, at) => at + 1), -1] : rule.weekdays?.length === 1 ? undefined : rule.position,
  };
  return Object.entries(parts).filter(([, value]) => `${value ?? ""}`).map((part) => part.join("=")).join(";");
}

function startingOn(rule: RepeatRule, start: string): rrule.RRule {
  return new rrule.RRule({ ...rrule.RRule.parseString(recurrenceOf(rule, start)), dtstart: new Date(start) }, true);
}

/** The first day, from `from` on, that fits a rule which starts on `start`. It ignores the rule's end. */
export function firstDay(rule: RepeatRule, start: string, from: string = start): string {
  return startingOn(rule, start).after(new Date(from), true)!.toISOString().slice(0, 10);
}

/** When the next task of a series is due. */
export interface NextDue {
  day: string;
  /** How many of the rule's days went by before the last task was done. */
  missed: number;
}

/** The first day of a rule after both a task's due date and the day on which it was done, unless the rule has ended. */
export function nextDue(rule: RepeatRule, due: string | undefined, done: string): NextDue | undefined {
  const start = due ?? done;
  const day = rule.isAfterDone
    ? Temporal.PlainDate.from(done).add({ [`${rule.unit}s`]: rule.interval }).toString()
    : firstDay(rule, start, addDays(start > done ? start : done, 1));
  if (rule.until && day > rule.until) return undefined;
  return { day, missed: rule.isAfterDone ? 0 : startingOn(rule, start).between(new Date(start), new Date(day)).length };
}

/** The repeat for the next task. When a short month has cut its day, the repeat names the day to come back to. */
export function withDayKept(repeat: string, rule: RepeatRule, start: string, next: string): string {
  const { day, month } = Temporal.PlainDate.from(start);
  if (!followsDueDay(rule) || day === Temporal.PlainDate.from(next).day) return repeat;
  if (/freq=/i.test(repeat)) return `${repeat};BYMONTHDAY=${day}${rule.unit === "year" ? `;BYMONTH=${month}` : ""}`;
  const named = rule.unit === "year" ? `${day} ${MONTHS[month - 1]}` : `the ${day}${day === 31 ? "st" : "th"}`;
  return repeat.replace(/,? until .*|\.?$/i, (end) => ` on ${named}${end}`);
}
