/** The lock that all writers of tasks share. @module */
import { now } from "../../home/identity.ts";
import { withLock } from "../../home/lock.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { watchAlso } from "../../home/working_set.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { dayOf } from "../dates/days.ts";
import { loadTasks, type TaskIndex } from "../index/task_index.ts";
import { TASK_SET } from "../index/task_set.ts";
import { settleRepeats } from "../repeats/settle.ts";
import { isFinished } from "../task.ts";
import { refreshSummary } from "../views/summary.ts";

/** The state that a writer works with while it holds the lock. */
export interface WriteContext {
  home: HomeWithPolicy;
  now: Temporal.ZonedDateTime;
  redact: Redact;
  /** The tasks as they were when the lock was taken, or when a repeat last added or removed one. */
  index: TaskIndex;
  /** The paths written so far. A moved file is listed under its old path and its new one. */
  written: string[];
}

/** Takes the home's task lock, brings the repeating tasks up to date, runs `work`, and then refreshes the summary. */
export async function withTaskLock<T>(
  home: HomeWithPolicy,
  work: (context: WriteContext) => T | Promise<T>,
): Promise<T> {
  const redact = await loadRedactor(home, "store");
  return await withLock(home, "tasks", async () => {
    const context: WriteContext = { home, now: now(home), redact, index: await loadTasks(home), written: [] };
    await settleRepeats(context);
    const result = await work(context);
    const index = await loadTasks(home, context.written);
    await refreshSummary(home, index, dayOf(context.now), redact);
    const open = index.tasks.filter((task) => !isFinished(task) && index.forDisplay(task) === task);
    watchAlso(home, TASK_SET, open.map(({ path }) => path));
    return result;
  });
}
