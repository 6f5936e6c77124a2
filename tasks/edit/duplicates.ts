import { UsageError } from "../../home/error.ts";
import type { TaskIndex } from "../index/task_index.ts";
import { isSlip } from "../slips.ts";
import { INBOX, isFinished, type Task, taskLine } from "../task.ts";

/** A server compares each new title with those of all open tasks, so it works out each plain title once. */
const plainTitles = new WeakMap<Task, string>();

function plainTitle(task: Task): string {
  return plainTitles.getOrInsertComputed(
    task,
    ({ title }) =>
      title.normalize("NFKC").toLowerCase().replace(/['’‘"“”]|[.,;:!?。]+(?= |$)/g, "").replace(/[- ]+/g, " ").trim(),
  );
}

/**
 * Refuses a new task that has the title of an open one in the same project, or of one in the inbox, where a task of any
 * project may wait. For an open task that is only much like it, it returns a notice.
 */
export function checkForDuplicate({ tasks, forDisplay }: TaskIndex, task: Task): string[] {
  if (isFinished(task)) return [];
  const title = plainTitle(task);
  // Most titles differ in length, which is much quicker to see than their plain forms.
  const alike = tasks.filter((other) =>
    !isFinished(other) && Math.abs(other.title.length - task.title.length) < 8 &&
    (plainTitle(other) === title || isSlip(plainTitle(other), title))
  );
  const same = alike.find((other) =>
    plainTitle(other) === title && (other.project === task.project || [other.project, task.project].includes(INBOX)) &&
    (!task.parent || !other.parent || other.parent === task.parent)
  );
  if (same) {
    throw new UsageError(
      `An open task has that title: ${taskLine(forDisplay(same))}. Nothing was created. ` +
        "Change that task, or add a second with --force (force for the tool).",
    );
  }
  return alike.slice(0, 3).map((other) => `A similar task is open: ${taskLine(forDisplay(other))}.`);
}
