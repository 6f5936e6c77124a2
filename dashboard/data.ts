/** Gathers and redacts the data that the dashboard shows. @module */
import { KevinError } from "../home/error.ts";
import { readAgent } from "../home/identity.ts";
import { loadRedactor } from "../home/redaction/mod.ts";
import { readSyncState } from "../home/sync_state.ts";
import { clip } from "../home/text.ts";
import { HOST_NAMES } from "../hosts/mod.ts";
import { type CompileStatus, compileStatus } from "../knowledge/compile/status.ts";
import { listPages, type PageEntry } from "../knowledge/pages/list.ts";
import { readRefusals, type Refusal } from "../policy/guard/refusal_log.ts";
import type { HomeWithPolicy } from "../policy/open_home.ts";
import { readFailures } from "../sessions/hook_failures.ts";
import { type SessionFile, sessionFiles } from "../sessions/mod.ts";
import { wiringAtStart } from "../setup/at_start.ts";
import { readWiringState } from "../setup/wiring_state.ts";
import { dayOf, timeOfDay } from "../tasks/dates/days.ts";
import { listProjects, type Project, redactProject } from "../tasks/projects/projects.ts";
import { listReports, type Report } from "../tasks/reports/read.ts";
import { describeUnreadable, type Task } from "../tasks/task.ts";
import { loadTasks } from "../tasks/index/task_index.ts";
import { collisionsIn, scanTasks } from "../tasks/views/scan.ts";

/** Failures and refusals are shown for this many days. */
export const RECENT_DAYS = 14;

/** A day and a time of day in the user's time zone. */
interface LocalTime {
  day: string;
  time: string;
}

/** Something that the user should fix. */
interface HealthProblem {
  text: string;
  path?: string;
}

/** Everything that the dashboard shows. */
export interface DashboardData {
  agent: { name: string; emoji: string };
  now: LocalTime;
  tasks: Task[];
  /** The ids of the tasks that are newly unblocked. */
  unblocked: Set<string>;
  projects: Project[];
  sessions: SessionFile[];
  pages: PageEntry[];
  compile?: CompileStatus;
  reports: Report[];
  lastSync?: LocalTime;
  problems: HealthProblem[];
  /** The guard's recent refusals, newest first. */
  refusals: (Refusal & LocalTime)[];
}

/** Gathers the data. A part of the home that cannot be read is listed as a problem, and the rest is still shown. */
export async function gatherData(home: HomeWithPolicy, now: Temporal.ZonedDateTime): Promise<DashboardData> {
  const redact = await loadRedactor(home, "store");
  const problems: HealthProblem[] = [];
  const attempt = <T>(work: Promise<T>): Promise<T | undefined> =>
    work.catch((error) => {
      if (!(error instanceof KevinError)) throw error;
      return void problems.push({ text: error.message });
    });
  const localTime = (instant: string): LocalTime => {
    const local = new Date(instant).toTemporalInstant().toZonedDateTimeISO(now.timeZoneId);
    return { day: dayOf(local), time: timeOfDay(local) };
  };
  const isRecent = ({ at }: { at: string }): boolean =>
    now.epochMilliseconds - Date.parse(at) < RECENT_DAYS * 86_400_000;

  const { tasks, unreadable, forDisplay } = await loadTasks(home);
  const { unblocked, cycles } = scanTasks(tasks, dayOf(now));
  const wiring = await attempt(
    wiringAtStart({ home, host: readWiringState(home.root)?.hosts[0] ?? HOST_NAMES[0], now }),
  );
  const [pages, compile] = [await attempt(listPages(home)), await attempt(compileStatus(home))];
  problems.push(
    ...(wiring?.banner ?? []).map((text) => ({ text })),
    ...unreadable.slice(0, 1000).map((file) => ({ text: `Cannot read ${describeUnreadable(file)}`, path: file.path })),
    ...collisionsIn(tasks).slice(0, 1000).map(([first]) => ({
      text: `Two tasks have the id ${first!.id}. Run \`kevin doctor --fix\`.`,
      path: forDisplay(first!).path,
    })),
    ...cycles.map((ids) => ({ text: `These tasks wait for each other: ${ids.join(", ")}.` })),
    ...[
      ...new Set(
        readFailures(home).filter(isRecent).reverse().map(({ hook, message }) => `${hook} failed: ${message}`),
      ),
    ]
      .map((text) => ({ text })),
  );
  const { completed } = readSyncState(home);
  const { name, emoji } = readAgent(home);
  return {
    agent: { name: clip(await redact(name), 40), emoji: clip(await redact(emoji), 16) },
    now: { day: dayOf(now), time: timeOfDay(now) },
    tasks: tasks.map(forDisplay),
    unblocked: new Set(unblocked.map(({ id }) => id)),
    projects: await Promise.all(listProjects(home, tasks).map((project) => redactProject(project, redact))),
    sessions: sessionFiles(home),
    pages: pages ?? [],
    compile,
    reports: await listReports(home, redact),
    lastSync: completed ? localTime(completed) : undefined,
    problems: await Promise.all(problems.map(async (one) => ({ ...one, text: clip(await redact(one.text), 400) }))),
    refusals: await Promise.all(
      readRefusals(home).filter(isRecent).reverse().slice(0, 200).map(async (refusal) => ({
        ...refusal,
        ...localTime(refusal.at),
        rule: await redact(refusal.rule),
        program: await redact(refusal.program),
      })),
    ),
  };
}
