/** Makes the next task of a repeating series, and takes it back. The caller holds the task lock. @module */
import { UsageError } from "../../home/error.ts";
import { type Fields, isYes, keysFor, valuesOf } from "../../home/fields.ts";
import { fileInfo, readText, removeFile, writeText } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { bodyStart, parseMarkdown, withFields } from "../../home/frontmatter.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { counted, slug } from "../../home/text.ts";
import { dayOf } from "../dates/days.ts";
import { lastingName } from "../edit/identity.ts";
import type { WriteContext } from "../edit/lock.ts";
import { withProgressCleared } from "../format/body.ts";
import { nextIdIn } from "../format/ids.ts";
import { isDoneKey, parseTask } from "../format/parse.ts";
import { taskFolder } from "../index/project_folders.ts";
import { loadTasks } from "../index/task_index.ts";
import { dueField, type Task } from "../task.ts";
import { isUnedited, occurrenceMark } from "./occurrence.ts";
import { parseRepeat, repeatProblem } from "./rule.ts";

/** A task's key in its series. One that no repeat made is the first of a series of its own. */
export function occurrenceOf({ occurrence, id, created, path }: Task): string {
  return occurrence ?? `${fingerprint([id, created, lastingName(path).normalize()].join()).slice(0, 8)}-1`;
}

function nextKey(task: Task): string {
  return task.next_occurrence ?? occurrenceOf(task).replace(/\d+$/, (count) => `${Number(count) + 1}`);
}

/** The task that follows this one in its series, if there is one. */
export function findNext({ index }: WriteContext, task: Task): Task | undefined {
  const key = nextKey(task);
  return index.tasks.find(({ occurrence }) => occurrence === key);
}

/** A finished task's file, without its progress and its secrets, and with these fields changed. */
async function freshCopy(text: string, path: string, changes: Fields, redact: Redact): Promise<string> {
  const { fields } = parseMarkdown(text, path);
  const reset: Fields = {};
  for (const [key, value] of Object.entries(fields)) {
    // The key goes through redaction with its value, since a name such as `password` is what gives a secret away.
    const lines = valuesOf(value).map((item) => `${key}: ${item}`);
    const safe = await Promise.all(lines.map(redact));
    const values = safe.map((line) => line.slice(line.indexOf(": ") + 2));
    if (safe.join() !== lines.join()) reset[key] = Array.isArray(value) ? values : values[0];
    if (isDoneKey(key) && isYes(value)) reset[key] = false;
  }
  for (const name of ["depends_on", "blocked_by"]) for (const key of keysFor(fields, name)) reset[key] = [];
  const copy = withProgressCleared(withFields(withFields(text, reset, path), changes, path));
  return copy.slice(0, bodyStart(copy)) + await redact(copy.slice(bodyStart(copy)));
}

/** What closing a repeating task led to. */
export interface Renewal {
  /** The closed task's `next_occurrence`. It is absent when the repeat is not understood. */
  key?: string;
  next?: Task;
  notices: string[];
}

/**
 * Makes the task that follows one which was closed on `closed`, unless it exists. Write the closed task after this: a
 * process that is killed in between leaves it as it was, and closing it again finds the next one.
 */
export async function makeNext(context: WriteContext, task: Task, text: string, closed: string): Promise<Renewal> {
  const { home, now, redact } = context;
  const [key, existing, rule] = [nextKey(task), findNext(context, task), parseRepeat(task.repeat!)];
  if (existing) return { key, next: existing, notices: [] };
  if (!rule) return { notices: [`No next task was made: the ${repeatProblem(await redact(task.repeat!))}.`] };
  const { nextDue, withDayKept } = await import("./schedule.ts");
  const due = nextDue(rule, task.due, closed);
  if (!due) return { key, notices: [`That was the last one: the repeat ends on ${rule.until}.`] };
  const [id, title] = [nextIdIn(task.project, context.index.usedIds()), await redact(task.title)];
  // Unlike a `cloneSuffix`, this suffix is the same in every clone, so that git sees one file where it can.
  const path = `${taskFolder(home, task.project, false)}/${id}-${slug(title, "task")}-${
    fingerprint(key).slice(0, 4)
  }.md`;
  if (fileInfo(home, path)) {
    throw new UsageError(`Cannot create ${path}: a task with another id has that name. Rename it.`);
  }
  const copy = await freshCopy(text, path, {
    id,
    title,
    status: "open",
    project: task.project,
    moved_from: undefined,
    created: dayOf(now),
    updated: dayOf(now),
    closed: undefined,
    due: dueField({ due: due.day, due_time: rule.time ?? task.due_time }),
    due_time: undefined,
    repeat: withDayKept(task.repeat!, rule, task.due ?? closed, due.day),
    next_occurrence: undefined,
  }, redact);
  const marked = withFields(copy, { occurrence: occurrenceMark(key, path, copy) }, path);
  writeText(home, path, marked);
  context.written.push(path);
  context.index = await loadTasks(home, context.written);
  const notices = due.missed > 0
    ? [`The repeat passes over ${counted(due.missed, "date")} that went by meanwhile.`]
    : [];
  return { key, next: parseTask(marked, path).task, notices };
}

/** Removes a task that a repeat made, if nobody has edited it or referred to it since. Returns whether it did. */
export async function withdraw(context: WriteContext, { id, path }: Task): Promise<boolean> {
  const { home, index } = context;
  const text = readText(home, path) ?? "";
  const isReferredTo = index.tasks.some((task) => [task.parent, ...task.depends_on, ...task.blocked_by].includes(id));
  if (isReferredTo || !isUnedited(parseMarkdown(text, path).fields.occurrence, text)) return false;
  removeFile(home, path);
  context.written.push(path);
  context.index = await loadTasks(home, context.written);
  return true;
}
