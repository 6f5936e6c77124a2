/** Lists that are cut to fit a reply. @module */
import { itemsThatFit } from "../../home/byte_budget.ts";
import { clip } from "../../home/text.ts";
import type { Call } from "../../policy/action.ts";
import { isFinished, type Task, type TaskHeadline } from "../task.ts";
import type { TaskIndex } from "../index/task_index.ts";

/** The first items of a list, and the length of the whole list. */
export interface PartialList<Item> {
  total: number;
  shown: Item[];
}

/** The most bytes in one page of a query. Only a tool's reply is limited. */
export function replyBudget(caller: Call["caller"]): number {
  return caller === "agent" ? 30_000 : Infinity;
}

/** The items that fit in `maxBytes` of JSON. It always keeps the first, even one over the budget, so paging ends. */
export function partialList<Item>(items: Item[], maxBytes: number, total: number = items.length): PartialList<Item> {
  const fitting = itemsThatFit(items, maxBytes);
  return { total, shown: fitting.length > 0 ? fitting : items.slice(0, 1) };
}

/** The fields of a task that the lists in `today`, a scan and a sync show. */
export type TaskBrief = TaskHeadline & { waits_for?: string };

/** Up to `limit` of these tasks from the index, each as a `TaskBrief`. */
export function taskBriefs(index: TaskIndex, tasks: Task[], limit: number): PartialList<TaskBrief> {
  const first = tasks.slice(0, limit).map(index.forDisplay).map((task) => {
    const { id, title, status, priority, project, due, due_time, repeat } = task;
    const blockers = isFinished(task) ? [] : [...task.blocked_by, ...status === "blocked" ? task.depends_on : []];
    const waits_for = clip(blockers.join(", "), 120) || undefined;
    return { id, title: clip(title, 120), status, priority, project, due, due_time, repeat, waits_for };
  });
  return partialList(first, limit * 240, tasks.length);
}
