/** Creates and changes tasks. Writers take turns under one lock, and each replaces a file whole or not at all. @module */
import { basename, dirname } from "path";
import { UsageError } from "../home/error.ts";
import { fileInfo, move, writeText } from "../home/files.ts";
import { formatMarkdown, withFields } from "../home/frontmatter.ts";
import { now } from "../home/identity.ts";
import { withLock } from "../home/lock.ts";
import { loadRedactor, type Redact } from "../home/redaction/mod.ts";
import { EMPTY_BODY, withDescription, withItems, withNote, withTick } from "./body.ts";
import { cloneMark } from "./clones.ts";
import { clockOf, dayOf } from "./days.ts";
import { taskFolder } from "./folders.ts";
import { nextId, prefixFor } from "./ids.ts";
import { keyFor, parseTask } from "./parse.ts";
import { keepProject, projectFolder } from "./project_folders.ts";
import { isFinished, type Task } from "./task.ts";
import { oneLine, slug } from "../home/text.ts";
import type { GovernedHome } from "../policy/open_home.ts";
import { checkedFields, type GivenFields } from "./fields.ts";
import { openTask } from "./find.ts";
import { redactedTask } from "./task_view.ts";
import { loadTasks, type TaskIndex } from "./task_index.ts";
import { refreshSummary } from "./views.ts";

/** Everything that one call can do to a task. */
export interface Edit extends GivenFields {
  project?: string;
  description?: string;
  /** Items to add. */
  checklist?: string[];
  tick?: { item: string; done: boolean };
  note?: string;
  /** Who the note is from. */
  author?: string;
}

/** What a writer has while it holds the lock. */
export interface Writing {
  home: GovernedHome;
  now: Temporal.ZonedDateTime;
  redact: Redact;
  /** The tasks as they were when it took the lock. */
  index: TaskIndex;
  /** The files that it has written, and both names of each that it has moved. */
  written: string[];
}

/** Runs `work` as the home's only writer of tasks, then brings the summary up to date. */
export async function writing<T>(home: GovernedHome, work: (writing: Writing) => T | Promise<T>): Promise<T> {
  const redact = await loadRedactor(home, "store");
  return await withLock(home, "tasks", async () => {
    const context: Writing = { home, now: now(home), redact, index: await loadTasks(home), written: [] };
    const result = await work(context);
    await refreshSummary(home, await loadTasks(home, context.written), dayOf(context.now), redact);
    return result;
  });
}

async function withBodyEdits(text: string, edit: Edit, { now, redact }: Writing): Promise<string> {
  if (edit.description !== undefined) text = withDescription(text, await redact(edit.description));
  const items = await Promise.all((edit.checklist ?? []).map(async (item) => oneLine(await redact(item))));
  if (items.some(Boolean)) text = withItems(text, items.filter(Boolean));
  if (edit.tick) text = withTick(text, edit.tick.item, edit.tick.done);
  if (edit.note === undefined) return text;
  if (edit.note.trim() === "") throw new UsageError("The note is empty.");
  const stamp = oneLine(`${dayOf(now)} ${clockOf(now)} ${await redact(edit.author ?? "")}`);
  return withNote(text, stamp, await redact(edit.note));
}

/** Moves a task's file to the folder for its project and status, if it is not there, and gives its path. */
export function fileAway({ home, written }: Writing, task: Task): string {
  const folder = taskFolder(task.project, isFinished(task));
  const isArchived = task.path.startsWith(`${taskFolder(task.project, true)}/`);
  if (task.path.startsWith(`${folder}/`) && isArchived === isFinished(task)) return task.path;
  let path = `${folder}/${basename(task.path)}`;
  for (let copy = 2; fileInfo(home, path); copy++) path = `${dirname(path)}/${basename(task.path, ".md")}-${copy}.md`;
  move(home, task.path, path);
  written.push(task.path, path);
  return path;
}

/** Changes the task of this id or path. */
export async function applyEdit(context: Writing, name: string, edit: Edit): Promise<Task> {
  const { home, now, redact, index } = context;
  const { task, fields, text } = openTask(home, index, name);
  const changes = await checkedFields(index, task, edit, now, redact);
  if (edit.project !== undefined) {
    const origin = task.moved_from ?? task.project;
    changes.project = projectFolder(home, await redact(edit.project));
    changes.moved_from = origin === changes.project ? undefined : origin;
  }
  const closes = isFinished({ ...task, ...changes });
  if (changes.status && closes !== isFinished(task)) changes.closed = closes ? dayOf(now) : undefined;
  const differing = Object.entries({ ...changes, updated: dayOf(now) })
    .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(task[key as keyof Task]));
  // A file with no status takes it from its folder, which may be about to change.
  if (!fields[keyFor(fields, "status")] && changes.status) differing.push(["status", changes.status]);
  const spelled = Object.fromEntries(differing.map(([key, value]) => [keyFor(fields, key), value]));
  const edited = await withBodyEdits(withFields(text, spelled, task.path), edit, context);
  const after = { ...parseTask(edited, task.path).task, project: changes.project ?? task.project };
  if (!isFinished(after) && (changes.project || isFinished(task))) keepProject(home, after.project, "active");
  if (edited !== text) writeText(home, task.path, edited);
  if (changes.status || changes.project) after.path = fileAway(context, after);
  context.written.push(task.path);
  return await redactedTask(after, redact);
}

/** Changes a task, and gives it as it now is. */
export function updateTask(home: GovernedHome, name: string, edit: Edit): Promise<Task> {
  return writing(home, (context) => applyEdit(context, name, edit));
}

/** Creates a task, and its project if that is new. */
export function createTask(home: GovernedHome, input: Edit & { project: string; title: string }): Promise<Task> {
  return writing(home, async (context) => {
    const { now, redact, index } = context;
    const project = projectFolder(home, await redact(input.project));
    const claims = index.claims();
    const id = nextId(prefixFor(project, claims), claims.map(({ id }) => id));
    const blank: Task = {
      id,
      title: "",
      type: "task",
      status: input.blocked_by?.length ? "blocked" : "open",
      priority: "P2",
      project,
      assignee: undefined,
      labels: [],
      created: dayOf(now),
      updated: dayOf(now),
      due: undefined,
      depends_on: [],
      blocked_by: [],
      path: "",
    };
    const { path: _, ...fields } = { ...blank, ...await checkedFields(index, blank, input, now, redact) };
    if (isFinished(fields)) fields.closed = dayOf(now);
    const path = `${taskFolder(project, isFinished(fields))}/${id}-${slug(fields.title, "task")}${cloneMark(home)}.md`;
    if (fileInfo(home, path)) {
      throw new UsageError(`Cannot create ${path}: a task with another id has that name. Rename it.`);
    }
    const text = await withBodyEdits(formatMarkdown({ fields, body: EMPTY_BODY }), input, context);
    keepProject(home, project, "active");
    writeText(home, path, text);
    context.written.push(path);
    return await redactedTask({ ...fields, path }, redact);
  });
}
