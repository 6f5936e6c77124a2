/** Creates and changes tasks. All writers share one lock, and every file is replaced atomically. @module */
import { basename, extname } from "path";
import { ifAccessible } from "../../home/disk.ts";
import { documentName } from "../../home/documents.ts";
import { UsageError } from "../../home/error.ts";
import { knownFields, labelChanges } from "../../home/fields.ts";
import { fileInfo, locate, move, readText, writeText } from "../../home/files.ts";
import { formatMarkdown, withFields } from "../../home/frontmatter.ts";
import { labelledValue, now, readAgent } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { withLock } from "../../home/lock.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { clip, oneLine, slug } from "../../home/text.ts";
import type { Call } from "../../policy/action.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { EMPTY_BODY, withDescription, withItems, withNote, withTick } from "../format/body.ts";
import { dayOf, timeOfDay } from "../dates/days.ts";
import { nextId, prefixFor } from "../format/ids.ts";
import { openTask } from "../index/find.ts";
import { placeOf, taskFolder } from "../index/project_folders.ts";
import { parseTask } from "../format/parse.ts";
import { projectFolder, setProjectStatus } from "../projects/folders.ts";
import { redactTask } from "../redact.ts";
import { isFinished, type Task } from "../task.ts";
import { loadTasks, type TaskIndex } from "../index/task_index.ts";
import { refreshSummary } from "../views/summary.ts";
import { cloneSuffix } from "./clone_suffix.ts";
import { type FieldInput, validateFields } from "./fields.ts";

/** The changes that one call can make to a task. */
export interface TaskEdit extends FieldInput {
  project?: string;
  description?: string;
  /** Items to add to the checklist. */
  checklist?: string[];
  tick?: { item: string; done: boolean };
  note?: string;
  /** Who the note is from. */
  author?: string;
}

/** The state that a writer works with while it holds the lock. */
export interface WriteContext {
  home: HomeWithPolicy;
  now: Temporal.ZonedDateTime;
  redact: Redact;
  /** The tasks as they were when the lock was taken. */
  index: TaskIndex;
  /** The paths written so far. A moved file is listed under its old path and its new one. */
  written: string[];
}

/** Runs `work` under the home's task lock, then brings the summary up to date. */
export async function withTaskLock<T>(
  home: HomeWithPolicy,
  work: (context: WriteContext) => T | Promise<T>,
): Promise<T> {
  const redact = await loadRedactor(home, "store");
  return await withLock(home, "tasks", async () => {
    const context: WriteContext = { home, now: now(home), redact, index: await loadTasks(home), written: [] };
    const result = await work(context);
    await refreshSummary(home, await loadTasks(home, context.written), dayOf(context.now), redact);
    return result;
  });
}

async function withBodyEdits(text: string, edit: TaskEdit, { now, redact }: WriteContext): Promise<string> {
  if (edit.description !== undefined) text = withDescription(text, await redact(edit.description));
  const items = await Promise.all((edit.checklist ?? []).map(async (item) => oneLine(await redact(item))));
  if (items.some(Boolean)) text = withItems(text, items.filter(Boolean));
  if (edit.tick) text = withTick(text, edit.tick.item, edit.tick.done);
  if (edit.note === undefined) return text;
  if (edit.note.trim() === "") throw new UsageError("The note is empty.");
  const signature = oneLine(`${dayOf(now)} ${timeOfDay(now)} ${await redact(edit.author ?? "")}`);
  return withNote(text, signature, await redact(edit.note));
}

/** Moves a task's file to the folder for its project and status, unless it is there already. Returns its path. */
export function moveToStatusFolder({ home, written }: WriteContext, task: Task): string {
  const { project, isArchived } = placeOf(task.path)!;
  if (project === task.project && isArchived === isFinished(task)) return task.path;
  // A project that is linked from outside `projects/` can only be read.
  if (!ifAccessible(() => locate(home, task.path, "write"))) return task.path;
  const folder = taskFolder(home, task.project, isFinished(task));
  let path = `${folder}/${basename(task.path)}`;
  for (let copy = 2; fileInfo(home, path); copy++) {
    path = `${folder}/${documentName(task.path)}-${copy}${extname(path)}`;
  }
  move(home, task.path, path);
  written.push(task.path, path);
  return path;
}

/** Applies an edit to the task with this id or path. The caller holds the lock. */
export async function applyEdit(context: WriteContext, name: string, edit: TaskEdit): Promise<Task> {
  const { home, now, redact, index } = context;
  const { task, fields, text } = openTask(home, index, name);
  const changes = await validateFields(index, task, edit, now, redact);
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
  if (!knownFields(fields).status && changes.status) differing.push(["status", changes.status]);
  const values = Object.fromEntries(
    differing.flatMap(([key, value]) =>
      Object.entries(key === "labels" ? labelChanges(fields, changes.labels!) : { [key]: value })
    ),
  );
  const edited = await withBodyEdits(withFields(text, values, task.path), edit, context);
  const after = { ...parseTask(edited, task.path).task, project: changes.project ?? task.project };
  if (!isFinished(after) && (changes.project || isFinished(task))) setProjectStatus(home, after.project, "active");
  if (edited !== text) writeText(home, task.path, edited);
  if (changes.status || changes.project) after.path = moveToStatusFolder(context, after);
  // A derived id follows the name, which changes when it is taken in the new folder.
  if (after.path !== task.path) after.id = parseTask(edited, after.path).task.id;
  context.written.push(task.path);
  return await redactTask(after, redact);
}

/** The name that signs a note in a thread: the agent's for a tool call, and the user's for a command. */
function noteAuthor(home: HomeWithPolicy, caller: Call["caller"]): string {
  const name = caller === "agent" ? readAgent(home).name : labelledValue(readText(home, LAYOUT.user) ?? "", "Name");
  return clip(name ?? "user", 40);
}

/** Changes a task, and returns the changed task. */
export function updateTask(home: HomeWithPolicy, name: string, edit: TaskEdit, caller: Call["caller"]): Promise<Task> {
  const author = edit.note && noteAuthor(home, caller);
  return withTaskLock(home, (context) => applyEdit(context, name, { ...edit, author }));
}

/** Creates a task, and its project if that is new. */
export function createTask(home: HomeWithPolicy, input: TaskEdit & { project: string; title: string }): Promise<Task> {
  return withTaskLock(home, async (context) => {
    const { now, redact, index } = context;
    const project = projectFolder(home, await redact(input.project));
    const usedIds = index.usedIds();
    const id = nextId(prefixFor(project, usedIds), usedIds.map(({ id }) => id));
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
    const { path: _, ...fields } = { ...blank, ...await validateFields(index, blank, input, now, redact) };
    if (isFinished(fields)) fields.closed = dayOf(now);
    const path = `${taskFolder(home, project, isFinished(fields))}/${id}-${slug(fields.title, "task")}${
      cloneSuffix(home)
    }.md`;
    if (fileInfo(home, path)) {
      throw new UsageError(`Cannot create ${path}: a task with another id has that name. Rename it.`);
    }
    const text = await withBodyEdits(formatMarkdown({ fields, body: EMPTY_BODY }), input, context);
    setProjectStatus(home, project, "active");
    writeText(home, path, text);
    context.written.push(path);
    return await redactTask({ ...fields, path }, redact);
  });
}
