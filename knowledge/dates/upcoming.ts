/** The dates on the user's pages that are near enough to mention. @module */
import { readIfText } from "../../home/derived_files.ts";
import { isUntrusted } from "../../home/fields.ts";
import { cachePerFile } from "../../home/file_cache.ts";
import { fileInfo } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { timeZone } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { likeness } from "../../home/merge/alignment.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { dayAt } from "../../home/time.ts";
import { addDays, daysBetween } from "../../tasks/dates/days.ts";
import { KNOWLEDGE_CACHE } from "../cache.ts";
import { listPages, pagePaths } from "../pages/list.ts";
import type { PageDate } from "./page_dates.ts";

/** A date that is coming. */
export interface UpcomingDate {
  date: string;
  in_days: number;
  /** The line that names it. */
  text: string;
  /** The page that has the line, and its title. */
  path?: string;
  title?: string;
}

/** The files that every session loads. They repeat lines from pages. */
const LOADED: string[] = [LAYOUT.user, LAYOUT.memory];
const SAME_LINE = 0.5;

async function readDates(home: Home, path: string, redact: Redact): Promise<PageDate[]> {
  const { parseLeniently } = await import("../../home/frontmatter.ts");
  const { dayIn } = await import("../pages/page.ts");
  const { pageDates } = await import("./page_dates.ts");
  const text = readIfText(home, path);
  if (text === undefined || isUntrusted(parseLeniently(text, path).fields)) return [];
  const { fields, body } = parseLeniently(await redact(text), path);
  const saved = dayAt(fileInfo(home, path)?.mtime?.getTime() ?? Date.now(), timeZone(home));
  // A file with no date of its own may have been saved, for another reason, on the very day that it names.
  const updated = dayIn(fields.updated) ?? addDays(saved, -1);
  return pageDates(fields, body.replace(/^- Until .*~~\s*?$/gm, ""), updated);
}

/** The next time that a day comes, from `today` on. The 29th of February falls on the 28th in other years. */
function nextOccurrence(day: string, today: string): string {
  if (day.length > 5) return day;
  const inYear = (year: number): string => Temporal.PlainMonthDay.from(day).toPlainDate({ year }).toString();
  const year = Number(today.slice(0, 4));
  return inYear(year) >= today ? inYear(year) : inYear(year + 1);
}

/** The dates whose notice has begun, or begins within `daysAhead`, soonest first. Outside text has no say. */
export async function upcomingDates(home: Home, today: string, daysAhead: number = 0): Promise<UpcomingDate[]> {
  let redact: Redact | undefined;
  const byPath = await cachePerFile(
    home,
    `${KNOWLEDGE_CACHE}/dates.json`,
    [...pagePaths(home), ...LOADED],
    async (path) => readDates(home, path, redact ??= await loadRedactor(home, "show")),
  );
  const near = [...byPath].flatMap(([path, dates]) =>
    dates.flatMap(({ day, text, notice }) => {
      const date = nextOccurrence(day, today);
      const in_days = daysBetween(today, date);
      return in_days >= 0 && in_days <= notice + daysAhead ? [{ date, in_days, text, path }] : [];
    })
  );
  if (near.length === 0) return [];
  const titles = new Map((await listPages(home)).map(({ path, title }) => [path, title]));
  return [...Map.groupBy(near, ({ date }) => date).values()].flatMap((sameDay) =>
    sameDay.filter(({ path, text }, at) =>
      !sameDay.slice(0, at).some((other) =>
        other.path === path ? other.text === text : LOADED.includes(path) && likeness(other.text, text) >= SAME_LINE
      )
    )
  ).map(({ path, ...found }) =>
    // The list of pages lacks a path that holds a secret.
    titles.has(path) || LOADED.includes(path) ? { ...found, path, title: titles.get(path) } : found
  ).sort((a, b) => a.in_days - b.in_days);
}
