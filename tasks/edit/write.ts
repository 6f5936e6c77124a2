/** Creates and changes tasks. Every file is replaced atomically. @module */
import { UsageError } from "../../home/error.ts";
import { type Fields, knownFields, labelChanges } from "../../home/fields.ts";
import { requireVersion } from "../../home/file_version.ts";
import { fileInfo, locate, readText, writeText } from "../../home/files.ts";
import { formatMarkdown, withFields } from "../../home/frontmatter.ts";
import { labelledValue, readAgent } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip, oneLine, slug } from "../../home/text.ts";
import type { Call } from "../../policy/action.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { EMPTY_BODY, withDescription, withItems, withNote, withTick } from "../format/body.ts";
import { dayOf, timeOfDay } from "../dates/days.ts";
import { nextIdIn } from "../format/ids.ts";
import { findTask, openTask } from "../index/find.ts";
import { taskFolder } from "../index/project_folders.ts";
import { parseTask } from "../format/parse.ts";
import { projectFolder, setProjectStatus } from "../projects/folders.ts";
import { refuseNearMiss } from "../projects/near_miss.ts";
import { redactTask } from "../redact.ts";
import { dueField, INBOX, isFinished, type Task } from "../task.ts";
import { cloneSuffix } from "./clone_suffix.ts";
import { closingDay, familyNotices, followRepeat } from "./closing.ts";
import { checkForDuplicate } from "./duplicates.ts";
import { type FieldInput, validateFields } from "./fields.ts";
import { withTaskLock, type WriteContext } from "./lock.ts";
import { moveToStatusFolder } from "./status_folder.ts";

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
  /** The version of the file that the edit was typed over. */
  version?: string;
  /** The day on which the task was finished, as it was typed, if that was not today. */
  on?: string;
  /** Whether a repeating task that is cancelled still makes its next one. */
  skip?: boolean;
  /** Whether to go ahead with a title or a new project that looks like an existing one. */
  force?: boolean;
}

/** A task that was just made or changed. */
export interface TaskReply extends Task {
  /** The next task of its series, when it repeats and was closed. */
  next?: Task;
  /** What else the user should hear of, in sentences. */
  notices?: string[];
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

async function chosenProject({ home, redact }: WriteContext, typed: string, force?: boolean): Promise<string> {
  if (!force) await refuseNearMiss(home, typed, "To start a new project, add --force (force for the tool).");
  return projectFolder(home, await redact(typed));
}

/** The keys to write so that a file which reads as `task` has these changes. */
function changedFields(fields: Fields, task: Task, changes: Partial<Task>): Fields {
  const values = Object.entries(changes)
    .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(task[key as keyof Task]))
    .map(([key, value]): Fields => {
      if (key === "labels") return labelChanges(fields, changes.labels!);
      const isDue = key === "due" || key === "due_time";
      return isDue ? { due: dueField({ ...task, ...changes }), due_time: undefined } : { [key]: value };
    });
  // A file with no status takes it from its folder, which may be about to change.
  const status = !knownFields(fields).status && changes.status && { status: changes.status };
  return Object.assign({}, ...values, status);
}

/** Applies an edit to the task with this id or path. The caller holds the lock. */
export async function applyEdit(context: WriteContext, name: string, edit: TaskEdit): Promise<TaskReply> {
  const { home, now, redact, index } = context;
  const { task, fields, text } = openTask(home, index, name);
  requireVersion(text, edit.version);
  if (edit.skip && !task.repeat) {
    throw new UsageError(`${task.id} does not repeat, so there is no next one to skip to.`);
  }
  const changes = await validateFields(index, task, edit, now, redact);
  if (edit.project !== undefined) {
    const origin = task.moved_from ?? task.project;
    changes.project = await chosenProject(context, edit.project, edit.force);
    changes.moved_from = origin === changes.project ? undefined : origin;
  }
  const closes = isFinished({ ...task, ...changes });
  if (changes.status && closes !== isFinished(task)) changes.closed = closes ? dayOf(now) : undefined;
  if (edit.on) changes.closed = await closingDay(await redact(edit.on), now);
  const values = changedFields(fields, task, { ...changes, updated: dayOf(now) });
  let edited = await withBodyEdits(withFields(text, values, task.path), edit, context);
  const after = {
    ...parseTask(edited, task.path, () => now.timeZoneId).task,
    project: changes.project ?? task.project,
  };
  // If the file may not be written, this throws before its next task is made.
  if (edited !== text) locate(home, task.path, "write");
  const { key, next, notices } = await followRepeat(context, task, after, edited, edit.skip);
  if (key !== after.next_occurrence) edited = withFields(edited, { next_occurrence: key }, task.path);
  if (!isFinished(after) && (changes.project || isFinished(task))) setProjectStatus(home, after.project, "active");
  if (edited !== text) writeText(home, task.path, edited);
  if (changes.status || changes.project) after.path = moveToStatusFolder(context, after);
  // A derived id follows the name, which changes when it is taken in the new folder.
  if (after.path !== task.path) after.id = parseTask(edited, after.path).task.id;
  context.written.push(task.path);
  if (closes && changes.status) notices.push(...familyNotices(context.index, task));
  return {
    ...await redactTask({ ...after, next_occurrence: key }, redact),
    next: next && await redactTask(next, redact),
    notices: notices.length > 0 ? notices : undefined,
  };
}

/** The name that signs a note in a thread: the agent's for a tool call, and the user's for a command. */
function noteAuthor(home: HomeWithPolicy, caller: Call["caller"]): string {
  const name = caller === "agent" ? readAgent(home).name : labelledValue(readText(home, LAYOUT.user) ?? "", "Name");
  return clip(name ?? "user", 40);
}

/** Changes a task, and returns the changed task. */
export function updateTask(
  home: HomeWithPolicy,
  name: string,
  edit: TaskEdit,
  caller: Call["caller"],
): Promise<TaskReply> {
  const author = edit.note && noteAuthor(home, caller);
  return withTaskLock(home, (context) => applyEdit(context, name, { ...edit, author }));
}

/** Creates a task, and its project if that is new. With no project given, it has its parent's, or else `linkedProject`. */
export function createTask(
  home: HomeWithPolicy,
  input: TaskEdit & { title: string },
  linkedProject: string = INBOX,
): Promise<TaskReply> {
  return withTaskLock(home, async (context) => {
    const { now, redact, index } = context;
    const project = input.project
      ? await chosenProject(context, input.project, input.force)
      : input.parent
      ? findTask(index, input.parent).project
      : await chosenProject(context, linkedProject, true);
    const id = nextIdIn(project, index.usedIds());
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
      repeat: undefined,
      depends_on: [],
      blocked_by: [],
      path: "",
    };
    const task = { ...blank, ...await validateFields(index, blank, input, now, redact) };
    const notices = input.force ? [] : checkForDuplicate(index, task);
    if (isFinished(task)) task.closed = dayOf(now);
    const name = `${id}-${slug(task.title, "task")}${cloneSuffix(home)}.md`;
    const path = `${taskFolder(home, project, isFinished(task))}/${name}`;
    if (fileInfo(home, path)) {
      throw new UsageError(`Cannot create ${path}: a task with another id has that name. Rename it.`);
    }
    const fields = { ...task, due: dueField(task), due_time: undefined, path: undefined };
    const text = await withBodyEdits(formatMarkdown({ fields, body: EMPTY_BODY }), input, context);
    setProjectStatus(home, project, "active");
    writeText(home, path, text);
    context.written.push(path);
    return { ...await redactTask({ ...task, path }, redact), notices: notices.length > 0 ? notices : undefined };
  });
}
