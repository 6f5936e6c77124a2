/** Days as the dashboard writes them. @module */
import { daysBetween, monthOf, weekdayOf } from "../../tasks/dates/days.ts";

/** A day as `5 Mar`, with the year when it is in another year and 100 days or more away. */
export function shortDay(day: string, today: string): string {
  const days = daysBetween(today, day);
  if (isNaN(days)) return day;
  const year = day.slice(0, 4) === today.slice(0, 4) || Math.abs(days) < 100 ? "" : day.slice(0, 4);
  return `${Number(day.slice(8))} ${monthOf(day).slice(0, 3)} ${year}`.trim();
}

/** A day relative to today, such as `Tomorrow` or `Friday`. Text that is not a day is returned unchanged. */
export function relativeDay(day: string, today: string): string {
  const days = daysBetween(today, day);
  if (Math.abs(days) <= 1) return ["Yesterday", "Today", "Tomorrow"][days + 1]!;
  return days > 0 && days < 7 ? weekdayOf(day) : shortDay(day, today);
}
