/** Drives a sync: does the steps that need no judgement, hands the others to the agent, and records where it stands. @module */
import { KevinError } from "../../home/error.ts";
import { now } from "../../home/identity.ts";
import { withLock } from "../../home/lock.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { dayOf } from "../../tasks/days.ts";
import { isFinished } from "../../tasks/task.ts";
import { byUrgency } from "../../tasks/urgency.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { writeDashboard } from "../../dashboard/write.ts";
import { catchUp, type CaughtUp } from "../../sessions/capture/catch_up.ts";
import { happenedSince, type Happening } from "../../tasks/activity.ts";
import { type Findings, scanHome } from "../../tasks/read.ts";
import { refreshReportIndex } from "../../tasks/reports/write.ts";
import { type Brief, briefs, type Excerpt } from "../../tasks/task_view.ts";
import {
  JUDGED_STEPS,
  readSyncState,
  runningStep,
  SYNC_STEPS,
  type SyncStep,
  writeSyncState,
} from "../../home/sync_state.ts";
import { loadTasks } from "../../tasks/task_index.ts";
import { fileAway, writing } from "../../tasks/write.ts";

const DAY_MS = 86_400_000;
/** How far back the first sync looks for sessions that moved tasks on. */
const FIRST_LOOK_MS = 7 * DAY_MS;

type JudgedStep = typeof JUDGED_STEPS[number];

const WORK: Record<JudgedStep, string> = {
  compile: "Compile what is pending, as the knowledge-compile skill says.",
  lint: "Call knowledge_lint with fix, and mend what is plainly wrong.",
  tasks: "Bring the tasks below in line with what these sessions show.",
};

/** Where a sync stands after a call, and what the agent needs for that step. */
export interface SyncReply {
  step: JudgedStep | "done";
  todo: string;
  /** Set when this call took up a sync that was interrupted. */
  resumed?: true;
  captured?: CaughtUp;
  sessions?: Excerpt<Happening>;
  tasks?: Excerpt<Brief>;
  /** The ids of tasks, finished by hand, that were moved to the archive. */
  archived?: string[];
  attention?: Findings;
}

/** Puts each task in the folder for its status, as hand edits do not, and gives the ids of those archived. */
function archiveFinished(home: GovernedHome): Promise<string[]> {
  return writing(home, (context) => {
    const moved = context.index.tasks.filter((task) => fileAway(context, task) !== task.path);
    return moved.filter(isFinished).map(({ id }) => id).sort();
  });
}

async function taskFacts(home: GovernedHome, completed: string | undefined): Promise<Partial<SyncReply>> {
  const [{ tasks }, redact] = [await loadTasks(home), await loadRedactor(home, "show")];
  const since = completed ? Date.parse(completed) : Date.now() - FIRST_LOOK_MS;
  const sessions = await happenedSince(home, since, new Set(tasks.map(({ id }) => id)), redact);
  const mentioned = new Set(sessions.shown.flatMap(({ tasks }) => tasks ?? []));
  const open = Object.values(byUrgency(tasks.filter((task) => !isFinished(task)), dayOf(now(home)))).flat()
    .sort((a, b) => Number(mentioned.has(b.id)) - Number(mentioned.has(a.id)));
  return { sessions, tasks: await briefs(open, 80, redact) };
}

/** Starts a sync, or takes up one that stopped in the last day; or, given the step just `finished`, goes on from it. */
export function advanceSync(home: GovernedHome, finished?: JudgedStep): Promise<SyncReply> {
  return withLock(home, "sync", async () => {
    const { running, completed } = readSyncState(home);
    if (finished && !running) throw new KevinError("No sync is under way. Call sync with no input to start one.");
    const record = (step: SyncStep): void =>
      writeSyncState(home, { running: runningStep(step, new Date().toISOString()), completed });
    const stopped = running && Date.now() - Date.parse(running.touched) < DAY_MS ? running.step : undefined;
    const reply: Partial<SyncReply> = {};
    if (!finished) {
      record(stopped ?? "capture");
      const captured = await catchUp(home);
      Object.assign(
        reply,
        { captured: { ...captured, problems: captured.problems.slice(0, 5) } },
        stopped && { resumed: true },
      );
    }
    // Only the step under way can be finished, so that a repeated or a hasty call passes over none.
    const current = (finished ? running?.step : stopped) ?? "capture";
    const step = current === finished || current === "capture" ? SYNC_STEPS[SYNC_STEPS.indexOf(current) + 1]! : current;
    record(step);
    const judged = JUDGED_STEPS.find((name) => name === step);
    if (judged) {
      const todo = `${WORK[judged]} Then call sync with finished: "${judged}".`;
      return { step: judged, todo, ...reply, ...judged === "tasks" && await taskFacts(home, completed) };
    }
    const archived = (await archiveFinished(home)).slice(0, 100);
    record("views");
    await refreshReportIndex(home, await loadRedactor(home, "store"));
    const attention = await scanHome(home);
    writeSyncState(home, { completed: new Date().toISOString() });
    // Last, so that the page shows this sync.
    await writeDashboard(home);
    return {
      step: "done",
      todo: "Tell the user what changed, and end with what needs a decision.",
      ...reply,
      archived,
      attention,
    };
  });
}
