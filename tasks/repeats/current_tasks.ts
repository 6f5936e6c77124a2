import { isFileError } from "../../home/disk.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { loadTasks, type TaskIndex } from "../index/task_index.ts";
import { awaitingNext, twinsIn } from "./unsettled.ts";

/**
 * Loads the tasks for a list, after making the next one for each repeating task that was closed in an editor. Where the
 * home cannot be written, as in the agent's sandbox, it gives the tasks as they are.
 */
export async function loadCurrentTasks(home: HomeWithPolicy): Promise<TaskIndex> {
  const index = await loadTasks(home);
  if (awaitingNext(index.tasks).length + twinsIn(index.tasks).length === 0) return index;
  try {
    return await (await import("../edit/lock.ts")).withTaskLock(home, (context) => context.index);
  } catch (error) {
    if (isFileError(error)) return index;
    throw error;
  }
}
