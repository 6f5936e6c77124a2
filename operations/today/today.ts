/** Adds what memory knows of the coming days to the tasks' view of a day. @module */
import { listDocuments } from "../../home/documents.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { openProposals, type Proposal } from "../../knowledge/compile/proposals.ts";
import { type UpcomingDate, upcomingDates } from "../../knowledge/dates/upcoming.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { readReport, type Report } from "../../tasks/reports/read.ts";
import { type PartialList, partialList } from "../../tasks/views/partial_list.ts";
import { type DayOverview, type DayView, readDay } from "../../tasks/views/today.ts";

/** How many days after its own each view plans for. */
const DAYS_AHEAD: Record<DayView, number> = { day: 0, morning: 0, evening: 1, week: 7 };

interface FirstPage extends DayOverview {
  dates: PartialList<UpcomingDate>;
  /** In the morning's view, the tasks that compiling proposed, and that wait for an answer. */
  proposed?: PartialList<Proposal>;
  /** In the week's view, the latest weekly review, however old it is. */
  last_review?: Report;
}

/** What `today` gives. A later page has only sessions. */
export type Today = FirstPage | Pick<DayOverview, "date" | "since" | "sessions">;

async function lastReview(home: HomeWithPolicy): Promise<Report | undefined> {
  const path = listDocuments(home, LAYOUT.reports).findLast((path) => /\d-weekly-review/.test(path));
  return path === undefined ? undefined : readReport(home, path, await loadRedactor(home, "show"));
}

/** The view of the day that `now` falls on. `offset` is how many of its sessions to pass over. */
export async function readToday(
  home: HomeWithPolicy,
  view: DayView,
  now: Temporal.ZonedDateTime,
  offset: number = 0,
): Promise<Today> {
  const day = await readDay(home, view, now, offset);
  if (offset > 0) return { date: day.date, since: day.since, sessions: day.sessions };
  return {
    ...day,
    dates: partialList(await upcomingDates(home, day.date, DAYS_AHEAD[view]), 4000),
    proposed: view === "morning" ? await openProposals(home) : undefined,
    last_review: view === "week" ? await lastReview(home) : undefined,
  };
}
