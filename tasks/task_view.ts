/** Tasks as they may be stored in an index or returned: redacted, and bounded whatever the file holds. @module */
import type { Redact } from "../home/redaction/mod.ts";
import { isFinished, type Task } from "./task.ts";
import { clip } from "../home/text.ts";

/** The longest title, and the most labels or references, that Kevin takes and shows. */
export const MAX_TITLE = 500;
/** See `MAX_TITLE`. */
export const MAX_LISTED = 100;

/** A task whose words are redacted. */
export async function redactedTask(task: Task, redact: Redact): Promise<Task> {
  const short = async (text: string): Promise<string> => clip(await redact(text), 120);
  const list = (items: string[]): Promise<string[]> => Promise.all(items.slice(0, MAX_LISTED).map(short));
  return {
    ...task,
    title: clip(await redact(task.title), MAX_TITLE),
    type: task.type === "task" ? task.type : await short(task.type),
    moved_from: task.moved_from && await short(task.moved_from),
    assignee: task.assignee && await short(task.assignee),
    labels: await list(task.labels),
    depends_on: await list(task.depends_on),
    blocked_by: await list(task.blocked_by),
    parent: task.parent && await short(task.parent),
  };
}

/** What a list of the day shows of a task. */
export type Brief = Pick<Task, "id" | "title" | "status" | "priority" | "project" | "due"> & { waits_for?: string };

/** The start of a list, and the length of all of it. */
export interface Excerpt<Item> {
  total: number;
  shown: Item[];
}

/** The first items of a list that fit in `limit` and in `maxBytes` of JSON, as `show` gives them. Never none of some. */
export async function excerpt<Item, Shown>(
  items: Item[],
  limit: number,
  maxBytes: number,
  show: (item: Item) => Shown | Promise<Shown>,
): Promise<Excerpt<Shown>> {
  const shown: Shown[] = [];
  for (const item of items.slice(0, limit)) {
    const next = await show(item);
    maxBytes -= new TextEncoder().encode(JSON.stringify(next)).length + 1;
    if (maxBytes < 0 && shown.length > 0) break;
    shown.push(next);
  }
  return { total: items.length, shown };
}

/** The first tasks of a list, in brief. */
export function briefs(tasks: Task[], limit: number, redact: Redact): Promise<Excerpt<Brief>> {
  return excerpt(tasks, limit, limit * 240, async ({ id, title, status, priority, project, due, ...task }) => {
    const blockers = isFinished({ status })
      ? ""
      : [...task.blocked_by, ...status === "blocked" ? task.depends_on : []].join(", ");
    const waits_for = blockers ? clip(await redact(blockers), 120) : undefined;
    return { id, title: clip(await redact(title), 120), status, priority, project, due, waits_for };
  });
}
