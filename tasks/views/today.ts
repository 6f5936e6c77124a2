/** Gathers the overview of a day that `kevin today` and the briefing skills use. @module */
import { KevinError, RefusedPath } from "../../home/error.ts";
import { readText } from "../../home/files.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { readSyncState } from "../../home/sync_state.ts";
import { clip } from "../../home/text.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { goalsOf } from "../format/body.ts";
import { addDays, dayOf, daysBetween, timeOfDay, weekdayOf } from "../dates/days.ts";
import { listProjects } from "../projects/projects.ts";
import { reportPathsOn } from "../reports/paths.ts";
import { readReport, type Report } from "../reports/read.ts";
import { finishedDay, type Task, type UnreadableFile } from "../task.ts";
import { loadCurrentTasks } from "../repeats/current_tasks.ts";
import { type SessionDigests, sessionDigests } from "./activity.ts";
import { type PartialList, partialList, type TaskBrief, taskBriefs } from "./partial_list.ts";
import { unreadableIn } from "./query.ts";
import { scanTasks } from "./scan.ts";
import { byUrgency } from "./urgency.ts";

/** Between midnight and this hour, the evening and week views treat the previous day as today. */
const LATE_NIGHT_END = 5;
const LINES = 8;
/** The room for sessions beside the tasks, and on a later page, which has nothing else. */
const SESSION_BYTES = { first: 10_000, later: 36_000 };

/** How many days before the day itself each view looks back. */
const LOOKBACK_DAYS = { day: 0, morning: 1, evening: 0, week: 6 };

/** The views that `kevin today --view` offers. */
export type DayView = keyof typeof LOOKBACK_DAYS;

/** The names of the task lists in an overview. */
type DayList =
  | "overdue"
  | "due_today"
  | "critical"
  | "due_soon"
  | "active"
  | "unblocked"
  | "next"
  | "blocked"
  | "closed";

/** The overview of a day. `closed`, `sessions` and `reports` cover the time from `since` until now. */
export interface DayOverview extends Record<DayList, PartialList<TaskBrief>> {
  date: string;
  weekday: string;
  /** The user's local date and time. After midnight, its date can be one day later than `date`. */
  now: string;
  since: string;
  open: number;
  sessions: SessionDigests;
  reports: PartialList<Report>;
  /** The `Goals` sections of the user's pages, the memory and the projects. Only the morning and week views have them. */
  goals?: PartialList<{ path: string; text: string }>;
  last_sync?: string;
  unreadable?: PartialList<UnreadableFile>;
}

async function readGoals(home: HomeWithPolicy, tasks: Task[], redact: Redact): Promise<DayOverview["goals"]> {
  const projects = listProjects(home, tasks).filter(({ archived }) => !archived).flatMap(({ path }) => path ?? []);
  const pages = [LAYOUT.user, LAYOUT.memory, `${LAYOUT.knowledge}/user/goals.md`, ...projects].flatMap((path) => {
    try {
      const page = readText(home, path) ?? "";
      return goalsOf(page) ? [{ path, page }] : [];
    } catch (error) {
      if (!(error instanceof KevinError)) throw error;
      return error instanceof RefusedPath ? [] : [{ path, page: `## Goals\n${error.message}` }];
    }
  });
  const goals = pages.slice(0, 20).map(async ({ path, page }) => ({
    path: await redact(path),
    text: clip(goalsOf(await redact(page)), 800),
  }));
  return partialList(await Promise.all(goals), 5000, pages.length);
}

/** Reads the overview of the day that `now` falls on, with its sessions from `offset` on. */
export async function readDay(
  home: HomeWithPolicy,
  view: DayView,
  now: Temporal.ZonedDateTime,
  offset: number = 0,
): Promise<DayOverview> {
  const [index, redact] = [await loadCurrentTasks(home), await loadRedactor(home, "show")];
  const isLate = (view === "evening" || view === "week") && now.hour < LATE_NIGHT_END;
  const date = addDays(dayOf(now), isLate ? -1 : 0);
  // Monday morning looks back over the weekend to Friday.
  const since = addDays(date, view === "morning" && now.dayOfWeek === 1 ? -3 : -LOOKBACK_DAYS[view]);
  const groups = byUrgency(index.tasks, date);
  const { unblocked } = scanTasks(index.tasks, date);
  const unblockedPaths = new Set(unblocked.map(({ path }) => path));
  const list = (tasks: Task[], lines = LINES): PartialList<TaskBrief> => taskBriefs(index, tasks, lines);
  const days = Array.from({ length: daysBetween(since, dayOf(now)) + 1 }, (_, later) => addDays(since, later));
  const start = Temporal.PlainDate.from(since).toZonedDateTime(now.timeZoneId).epochMilliseconds;
  const reportPaths = days.flatMap((day) => reportPathsOn(home, day)).reverse();
  const reports = await Promise.all(reportPaths.slice(0, 10).map((path) => readReport(home, path, redact)));
  return {
    date,
    weekday: weekdayOf(date),
    now: `${dayOf(now)} ${timeOfDay(now)} ${now.timeZoneId}`,
    since,
    open: index.tasks.length - groups.Finished.length,
    overdue: list(groups.Overdue),
    due_today: list(groups["Due today"]),
    critical: list(groups.Critical, 5),
    due_soon: list(groups["Due soon"]),
    active: list(groups.Active),
    unblocked: list(unblocked, 5),
    next: list(groups.Next.filter(({ path }) => !unblockedPaths.has(path)), 5),
    blocked: list(groups.Blocked.filter(({ path }) => !unblockedPaths.has(path)), 5),
    closed: list(groups.Finished.filter((task) => finishedDay(task) >= since), 20),
    sessions: await sessionDigests(home, {
      since: start,
      offset,
      maxBytes: SESSION_BYTES[offset > 0 ? "later" : "first"],
    }, { taskIds: new Set(index.tasks.map(({ id }) => id)), redact }),
    reports: partialList(reports, 3000, reportPaths.length),
    goals: view === "morning" || view === "week" ? await readGoals(home, index.tasks, redact) : undefined,
    last_sync: readSyncState(home).completed,
    unreadable: unreadableIn(index),
  };
}
