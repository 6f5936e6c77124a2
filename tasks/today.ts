/** The facts of the day, for `kevin today` and the briefings. @module */
import { KevinError, RefusedPath } from "../home/error.ts";
import { readText } from "../home/files.ts";
import { LAYOUT } from "../home/layout.ts";
import { loadRedactor, type Redact } from "../home/redaction/mod.ts";
import { readSyncState } from "../home/sync_state.ts";
import { clip } from "../home/text.ts";
import type { GovernedHome } from "../policy/open_home.ts";
import { happenedSince, type Happening } from "./activity.ts";
import { sectionOf } from "./body.ts";
import { addDays, clockOf, dayOf, daysBetween, weekdayOf } from "./days.ts";
import { readmePath } from "./project_folders.ts";
import { listProjects } from "./projects.ts";
import { unreadableIn } from "./read.ts";
import { reportPathsOn } from "./reports/paths.ts";
import { readReport, type Report } from "./reports/read.ts";
import { scanTasks } from "./scan.ts";
import type { Task, Unreadable } from "./task.ts";
import { loadTasks } from "./task_index.ts";
import { type Brief, briefs, type Excerpt, excerpt } from "./task_view.ts";
import { byUrgency } from "./urgency.ts";

/** Until this hour, an evening or a week that is being looked back on is the one before midnight. */
const DAWN = 5;
const LINES = 8;

/** How many days before the day itself each view looks back. */
const LOOKS_BACK = { day: 0, morning: 1, evening: 0, week: 6 };

/** What the day is wanted for. */
export type View = keyof typeof LOOKS_BACK;

/** The lists of tasks in a day. */
export type DayList =
  | "overdue"
  | "due_today"
  | "critical"
  | "due_soon"
  | "active"
  | "unblocked"
  | "next"
  | "blocked"
  | "closed";

/** The day. `closed`, `sessions` and `reports` are those from `since` until now. */
export interface Day extends Record<DayList, Excerpt<Brief>> {
  date: string;
  weekday: string;
  /** The user's clock, whose date is the next one when an evening has run past midnight. */
  now: string;
  since: string;
  open: number;
  sessions: Excerpt<Happening>;
  reports: Excerpt<Report>;
  /** For the morning and the week: each `Goals` section of the user's page, the memory and the projects. */
  goals?: Excerpt<{ path: string; text: string }>;
  last_sync?: string;
  unreadable?: Excerpt<Unreadable>;
}

function readGoals(home: GovernedHome, tasks: Task[], redact: Redact): Promise<Day["goals"]> {
  const projects = listProjects(home, tasks).filter(({ archived }) => !archived).map(({ name }) => readmePath(name));
  const pages = [LAYOUT.user, LAYOUT.memory, `${LAYOUT.knowledge}/user/goals.md`, ...projects].flatMap((path) => {
    try {
      const page = readText(home, path) ?? "";
      return sectionOf(page, "Goals") ? [{ path, page }] : [];
    } catch (error) {
      if (!(error instanceof KevinError)) throw error;
      return error instanceof RefusedPath ? [] : [{ path, page: `## Goals\n${error.message}` }];
    }
  });
  return excerpt(
    pages,
    20,
    5000,
    async ({ path, page }) => ({ path, text: clip(sectionOf(await redact(page), "Goals"), 800) }),
  );
}

/** The day at this moment. */
export async function readDay(home: GovernedHome, view: View, now: Temporal.ZonedDateTime): Promise<Day> {
  const [index, redact] = [await loadTasks(home), await loadRedactor(home, "show")];
  const isLate = (view === "evening" || view === "week") && now.hour < DAWN;
  const date = addDays(dayOf(now), isLate ? -1 : 0);
  // Monday morning looks back over the weekend to Friday.
  const since = addDays(date, view === "morning" && now.dayOfWeek === 1 ? -3 : -LOOKS_BACK[view]);
  const groups = byUrgency(index.tasks, date);
  const { unblocked } = scanTasks(index.tasks, date);
  const freed = new Set(unblocked.map(({ path }) => path));
  const list = (tasks: Task[], lines = LINES): Promise<Excerpt<Brief>> => briefs(tasks, lines, redact);
  const days = Array.from({ length: daysBetween(since, dayOf(now)) + 1 }, (_, later) => addDays(since, later));
  const start = Temporal.PlainDate.from(since).toZonedDateTime(now.timeZoneId).epochMilliseconds;
  const reports = days.flatMap((day) => reportPathsOn(home, day)).reverse();
  return {
    date,
    weekday: weekdayOf(date),
    now: `${dayOf(now)} ${clockOf(now)} ${now.timeZoneId}`,
    since,
    open: index.tasks.length - groups.Finished.length,
    overdue: await list(groups.Overdue),
    due_today: await list(groups["Due today"]),
    critical: await list(groups.Critical, 5),
    due_soon: await list(groups["Due soon"]),
    active: await list(groups.Active),
    unblocked: await list(unblocked, 5),
    next: await list(groups.Next.filter(({ path }) => !freed.has(path)), 5),
    blocked: await list(groups.Blocked.filter(({ path }) => !freed.has(path)), 5),
    closed: await list(groups.Finished.filter(({ closed, updated }) => (closed ?? updated ?? "") >= since), 20),
    sessions: await happenedSince(home, start, new Set(index.tasks.map(({ id }) => id)), redact),
    reports: await excerpt(reports, 10, 3000, (path) => readReport(home, path, redact)),
    goals: view === "morning" || view === "week" ? await readGoals(home, index.tasks, redact) : undefined,
    last_sync: readSyncState(home).completed,
    unreadable: await unreadableIn(index),
  };
}
