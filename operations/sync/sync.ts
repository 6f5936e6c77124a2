/** Runs a sync. It does the mechanical steps, hands the others to the agent, and records the current step. @module */
import { writeDashboard } from "../../dashboard/write.ts";
import { KevinError, messageOf } from "../../home/error.ts";
import { withLock } from "../../home/lock.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import {
  type AGENT_STEPS,
  readSyncState,
  runningStep,
  SYNC_STEPS,
  type SyncStep,
  writeSyncState,
} from "../../home/sync_state.ts";
import { DAY_MS } from "../../home/time.ts";
import { openProposals, type Proposal } from "../../knowledge/compile/proposals.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { toolDecision } from "../../policy/policy.ts";
import { catchUp, type CatchUpResult } from "../../sessions/capture/catch_up.ts";
import { withTaskLock } from "../../tasks/edit/lock.ts";
import { moveToStatusFolder } from "../../tasks/edit/status_folder.ts";
import { refreshReportIndex } from "../../tasks/reports/write.ts";
import { isFinished } from "../../tasks/task.ts";
import type { PartialList } from "../../tasks/views/partial_list.ts";
import { scanHome, type ScanReply } from "../../tasks/views/query.ts";
import { saveHistory, type SaveResult } from "../history/save.ts";
import { finishTaskPage, nextTaskPage, type TaskPage } from "./task_step.ts";

type JudgedStep = typeof AGENT_STEPS[number];

const INSTRUCTIONS: Record<JudgedStep, string> = {
  compile: "Compile what is pending, as the knowledge-compile skill says.",
  lint: "Call knowledge_lint with fix, and mend what is plainly wrong.",
  tasks: "Bring the tasks below in line with what these sessions show.",
};

/** The step that a sync has reached, and what the agent needs for it. */
interface SyncReply extends Partial<TaskPage> {
  step: JudgedStep | "done";
  todo: string;
  /** Set when this call resumed an interrupted sync. */
  resumed?: true;
  captured?: CatchUpResult;
  /** The ids of the tasks that were marked finished by a hand edit and have now been moved to the archive. */
  archived?: string[];
  attention?: ScanReply;
  /** The tasks that compiling proposed, and that wait for an answer. */
  proposed?: PartialList<Proposal>;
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

/** Commits the home, unless the user has a rule against doing so unasked. A refusal does not undo the sync. */
function saveAtEnd(home: HomeWithPolicy): Promise<SyncReply["saved"]> {
  const decision = toolDecision(home.policy, "history_save");
  if (decision === "deny" || decision === "ask") return Promise.resolve(undefined);
  return saveHistory({ caller: "agent", home }).catch((error) => ({ error: messageOf(error) }));
}

/**
 * Starts a sync, or resumes one that stopped in the last day. Given the step just `finished`, it moves to the next.
 * The task step repeats, a `page` at a time, until every session has been shown.
 */
export function advanceSync(home: HomeWithPolicy, finished?: JudgedStep, page?: string): Promise<SyncReply> {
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
    const isFinishing = current === finished || current === "capture";
    const step = isFinishing && current !== "tasks" ? SYNC_STEPS[SYNC_STEPS.indexOf(current) + 1]! : current;
    record(step);
    if (step === "compile" || step === "lint") {
      return { step, todo: `${INSTRUCTIONS[step]} Then call sync with finished: "${step}".`, ...reply };
    }
    if (step === "tasks") {
      const isFollowing = current === "tasks" && isFinishing && finishTaskPage(home, page);
      const next = await nextTaskPage(home, completed, isFollowing);
      const todo = `${INSTRUCTIONS.tasks} Then call sync with finished: "tasks" and page: "${next.page}".`;
      if (!isFollowing || next.sessions.total > 0) return { step, todo, ...reply, ...next };
    }
    record("archive");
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
      proposed: await openProposals(home),
      saved: await saveAtEnd(home),
    };
  });
}
