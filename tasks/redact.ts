/** Redacts a task, and the path of a file that was named after its title. @module */
import type { Redact } from "../home/redaction/mod.ts";
import { FORGOTTEN, REDACTED } from "../home/redaction/span.ts";
import { clip, slug } from "../home/text.ts";
import { MAX_LISTED, MAX_TITLE, type Task } from "./task.ts";

/**
 * A file's path as it may be shown. `safeTitle` is `title` after redaction. A file is named after its title in lower
 * case and with hyphens, a spelling in which `redact` would not recognise a secret, so that part of the name goes whole.
 */
export function redactPath(path: string, title: string, safeTitle: string, redact: Redact): Promise<string> {
  const name = title === safeTitle ? "" : slug(title, "");
  const at = name && name !== slug(safeTitle, "") ? path.lastIndexOf(name) : -1;
  return redact(at > path.lastIndexOf("/") ? path.slice(0, at) + REDACTED + path.slice(at + name.length) : path);
}

/** Whether part of a path was redacted, so that a link to it would lead nowhere. */
export function isRedactedPath(path: string): boolean {
  return path.includes(REDACTED) || path.includes(FORGOTTEN);
}

/** A task as it may be shown: its text and its path are redacted, and long values are cut. */
export async function redactTask(task: Task, redact: Redact): Promise<Task> {
  const short = async (text: string): Promise<string> => clip(await redact(text), 120);
  const list = (items: string[]): Promise<string[]> => Promise.all(items.slice(0, MAX_LISTED).map(short));
  const title = await redact(task.title);
  const path = await redactPath(task.path, task.title, title, redact);
  return {
    ...task,
    title: clip(title, MAX_TITLE),
    type: task.type === "task" ? task.type : await short(task.type),
    project: path === task.path ? task.project : await redact(task.project),
    moved_from: task.moved_from && await short(task.moved_from),
    assignee: task.assignee && await short(task.assignee),
    repeat: task.repeat && await short(task.repeat),
    labels: await list(task.labels),
    depends_on: await list(task.depends_on),
    blocked_by: await list(task.blocked_by),
    parent: task.parent && await short(task.parent),
    path,
  };
}
