/** Runs a sync. It does the mechanical steps, hands the others to the agent, and records the current step. @module */
import { writeDashboard } from "../../dashboard/write.ts";
import { KevinError, messageOf } from "../../home/error.ts";
import { now } from "../../home/identity.ts";
import { withLock } from "../../home/lock.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import {
  AGENT_STEPS,
  readSyncState,
  runningStep,
  SYNC_STEPS,
  type SyncStep,
  writeSyncState,
} from "../../home/sync_state.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { toolDecision } from "../../policy/policy.ts";
import { catchUp, type CatchUpResult } from "../../sessions/capture/catch_up.ts";
import { dayOf } from "../../tasks/dates/days.ts";
import { moveToStatusFolder, withTaskLock } from "../../tasks/edit/write.ts";
import { refreshReportIndex } from "../../tasks/reports/write.ts";
import { isFinished } from "../../tasks/task.ts";
import { loadTasks } from "../../tasks/index/task_index.ts";
import { type SessionDigest, sessionDigests } from "../../tasks/views/activity.ts";
import { type PartialList, type TaskBrief, taskBriefs } from "../../tasks/views/partial_list.ts";
import { scanHome, type ScanReply } from "../../tasks/views/query.ts";
import { byUrgency } from "../../tasks/views/urgency.ts";
import { saveHistory, type SaveResult } from "../history/save.ts";

const DAY_MS = 86_400_000;
/** How far back a home's first sync looks for sessions that may have affected tasks. */
const FIRST_LOOKBACK_MS = 7 * DAY_MS;

type JudgedStep = typeof AGENT_STEPS[number];

const INSTRUCTIONS: Record<JudgedStep, string> = {
  compile: "Compile what is pending, as the knowledge-compile skill says.",
  lint: "Call knowledge_lint with fix, and mend what is plainly wrong.",
  tasks: "Bring the tasks below in line with what these sessions show.",
};

/** The step that a sync has reached, and what the agent needs for it. */
interface SyncReply {
  step: JudgedStep | "done";
  todo: string;
  /** Set when this call resumed an interrupted sync. */
  resumed?: true;
  captured?: CatchUpResult;
  sessions?: PartialList<SessionDigest>;
  tasks?: PartialList<TaskBrief>;
  /** The ids of the tasks that were marked finished by a hand edit and have now been moved to the archive. */
  archived?: string[];
  attention?: ScanReply;
  /** The commit that ends the sync, or why there is none. */
  saved?: SaveResult | { error: string };
}

/** Moves each task to the folder for its status, which a hand edit does not do. Returns the ids that it archived. */
function archiveFinished(home: HomeWithPolicy): Promise<string[]> {
  return withTaskLock(home, (context) => {
    const moved = context.index.tasks.filter((task) => moveToStatusFolder(context, task) !== task.path);
    return moved.filter(isFinished).map(({ id }) => id).sort();
  });
}

/** The sessions since the last sync, and the open tasks, with the ones that those sessions mention first. */
async function taskStepInput(home: HomeWithPolicy, completed: string | undefined): Promise<Partial<SyncReply>> {
  const [index, redact] = [await loadTasks(home), await loadRedactor(home, "show")];
  const { tasks } = index;
  const since = completed ? Date.parse(completed) : Date.now() - FIRST_LOOKBACK_MS;
  const sessions = await sessionDigests(home, since, new Set(tasks.map(({ id }) => id)), redact);
  const mentioned = new Set(sessions.shown.flatMap(({ tasks }) => tasks ?? []));
  const open = Object.values(byUrgency(tasks.filter((task) => !isFinished(task)), dayOf(now(home)))).flat()
    .sort((a, b) => Number(mentioned.has(b.id)) - Number(mentioned.has(a.id)));
  return { sessions, tasks: taskBriefs(index, open, 80) };
}

/** Commits the home, unless the user has a rule against doing so unasked. A refusal does not undo the sync. */
function saveAtEnd(home: HomeWithPolicy): Promise<SyncReply["saved"]> {
  const decision = toolDecision(home.policy, "history_save");
  if (decision === "deny" || decision === "ask") return Promise.resolve(undefined);
  return saveHistory({ caller: "agent", home }).catch((error) => ({ error: messageOf(error) }));
}

/** Starts a sync, or resumes one that stopped in the last day. Given the step just `finished`, it moves to the next. */
export function advanceSync(home: HomeWithPolicy, finished?: JudgedStep): Promise<SyncReply> {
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
    // Only the current step can be finished, so a repeated or premature call skips no step.
    const current = (finished ? running?.step : stopped) ?? "capture";
    const step = current === finished || current === "capture" ? SYNC_STEPS[SYNC_STEPS.indexOf(current) + 1]! : current;
    record(step);
    const judged = AGENT_STEPS.find((name) => name === step);
    if (judged) {
      const todo = `${INSTRUCTIONS[judged]} Then call sync with finished: "${judged}".`;
      return { step: judged, todo, ...reply, ...judged === "tasks" && await taskStepInput(home, completed) };
    }
    const archived = (await archiveFinished(home)).slice(0, 100);
    record("views");
    await refreshReportIndex(home, await loadRedactor(home, "store"));
    const attention = await scanHome(home);
    writeSyncState(home, { completed: new Date().toISOString() });
    // The dashboard is written last, so that it shows this sync as completed.
    await writeDashboard(home);
    return {
      step: "done",
      todo: "Tell the user what changed, and end with what needs a decision.",
      ...reply,
      archived,
      attention,
      saved: await saveAtEnd(home),
    };
  });
}
