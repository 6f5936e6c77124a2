/** The `Task` type and the values of its fields. Days are `YYYY-MM-DD` in the user's time zone. @module */
import { clip } from "../home/text.ts";

/** The longest title that Kevin accepts or shows. */
export const MAX_TITLE = 500;
/** The most items that Kevin accepts or shows in one list, such as a task's labels. */
export const MAX_LISTED = 100;

/** The project of a task that was given none. */
export const INBOX = "inbox";

/** The kinds of task that Kevin creates. A file may name another. */
export const TYPES = ["task", "bug", "idea", "epic"] as const;
/** The statuses that a task can have. */
export const TASK_STATUSES = ["open", "active", "blocked", "done", "cancelled"] as const;
/** The priorities, most urgent first. */
export const PRIORITIES = ["P0", "P1", "P2", "P3"] as const;

/** One of `TASK_STATUSES`. */
export type TaskStatus = typeof TASK_STATUSES[number];
/** One of `PRIORITIES`. */
export type Priority = typeof PRIORITIES[number];

const SYNONYMS: Record<string, TaskStatus | Priority> = {
  "todo": "open",
  "to do": "open",
  "new": "open",
  "not started": "open",
  "backlog": "open",
  "pending": "open",
  "in review": "active",
  "review": "active",
  "in progress": "active",
  "inprogress": "active",
  "doing": "active",
  "started": "active",
  "wip": "active",
  "paused": "blocked",
  "waiting": "blocked",
  "on hold": "blocked",
  "complete": "done",
  "completed": "done",
  "closed": "done",
  "finished": "done",
  "resolved": "done",
  "archived": "done",
  "canceled": "cancelled",
  "wontfix": "cancelled",
  "wont fix": "cancelled",
  "wont do": "cancelled",
  "dropped": "cancelled",
  "highest": "P0",
  "critical": "P0",
  "urgent": "P0",
  "high": "P1",
  "medium": "P2",
  "normal": "P2",
  "med": "P2",
  "low": "P3",
  "lowest": "P3",
};

/** The status, priority or type that a word stands for, in any case. */
export function matchChoice<Choice extends string>(word: string, choices: readonly Choice[]): Choice | undefined {
  // Other programs put a symbol or a `#` before the word, as in `✅ Done`.
  const plain = word.toLowerCase().replace(/['’]/g, "").replace(/[^\p{L}\d]+/gu, " ").trim();
  return choices.find((choice) => [plain, `p${plain}`].includes(choice.toLowerCase()) || choice === SYNONYMS[plain]);
}

/** A task's frontmatter, normalised: other tools' spellings of a key or value are turned into Kevin's. */
export interface Task {
  id: string;
  title: string;
  type: string;
  status: TaskStatus;
  priority: Priority;
  /** The name of the project folder that holds the task. */
  project: string;
  /** For a task that was moved, the project that it was created in and that its id comes from. */
  moved_from?: string;
  assignee?: string;
  labels: string[];
  created?: string;
  updated?: string;
  due?: string;
  /** The time of day on the user's clock, such as `15:00`. In the file it is part of `due`. */
  due_time?: string;
  /** How it repeats, in words such as `every friday`. */
  repeat?: string;
  /** For a task that a repeat made, its key in the series. */
  occurrence?: string;
  /** For a repeating task, the key of the next one, once that has been made. */
  next_occurrence?: string;
  depends_on: string[];
  /** Ids of tasks, or reasons in words. */
  blocked_by: string[];
  parent?: string;
  closed?: string;
  /** The task's file, relative to the home. */
  path: string;
}

/** A file that cannot be read as a task. */
export interface UnreadableFile {
  path: string;
  line: number;
  reason: string;
}

/** Whether a task is done or cancelled. */
export function isFinished({ status }: { status: TaskStatus }): boolean {
  return status === "done" || status === "cancelled";
}

/** The day on which a finished task counts as closed. One that was closed in an editor may have only `updated`, or neither. */
export function finishedDay({ closed, updated }: Task): string {
  return closed ?? updated ?? "";
}

/** A task's due date with its time, such as `2027-03-12 15:00`. */
export function dueText({ due, due_time }: Pick<Task, "due" | "due_time">): string | undefined {
  return due && due_time ? `${due} ${due_time}` : due;
}

/** A task's due date and time as its file has them. Obsidian reads this form as a date and time. */
export function dueField(task: Pick<Task, "due" | "due_time">): string | undefined {
  return dueText(task)?.replace(" ", "T");
}

/** The fields of a task that its line in a list shows. */
export type TaskHeadline = Pick<
  Task,
  "id" | "title" | "status" | "priority" | "project" | "due" | "due_time" | "repeat"
>;

/** Formats a task as one line. */
export function taskLine(task: TaskHeadline): string {
  const facts = [
    clip(task.project, 48),
    task.status !== "open" && task.status,
    task.due && `due ${dueText(task)}`,
    task.repeat && clip(task.repeat, 48),
  ];
  return `${task.id} ${task.priority} ${clip(task.title, 100)} (${facts.filter(Boolean).join(", ")})`;
}

/** Formats an unreadable file as one line. */
export function describeUnreadable({ path, line, reason }: UnreadableFile): string {
  return `${path}, line ${line}: ${reason}`;
}
