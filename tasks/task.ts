/** What a task is. Days are `YYYY-MM-DD` in the user's time zone. @module */

/** The kinds of task that Kevin creates. A file may name another. */
export const TYPES = ["task", "bug", "idea", "epic"] as const;
/** Where a task stands. */
export const STATUSES = ["open", "active", "blocked", "done", "cancelled"] as const;
/** Most urgent first. */
export const PRIORITIES = ["P0", "P1", "P2", "P3"] as const;

/** One of `STATUSES`. */
export type Status = typeof STATUSES[number];
/** One of `PRIORITIES`. */
export type Priority = typeof PRIORITIES[number];

const SYNONYMS: Record<string, Status | Priority> = {
  "todo": "open",
  "to do": "open",
  "backlog": "open",
  "pending": "open",
  "in review": "active",
  "review": "active",
  "in progress": "active",
  "doing": "active",
  "waiting": "blocked",
  "on hold": "blocked",
  "complete": "done",
  "completed": "done",
  "closed": "done",
  "canceled": "cancelled",
  "wontfix": "cancelled",
  "critical": "P0",
  "urgent": "P0",
  "high": "P1",
  "medium": "P2",
  "normal": "P2",
  "low": "P3",
};

/** The status, priority or type that a word stands for, in any case. */
export function choiceOf<Choice extends string>(word: string, choices: readonly Choice[]): Choice | undefined {
  const plain = word.toLowerCase().replace(/[-_]/g, " ");
  return choices.find((choice) => [plain, `p${plain}`].includes(choice.toLowerCase()) || choice === SYNONYMS[plain]);
}

/** A task's frontmatter, in one spelling however the file has it. */
export interface Task {
  id: string;
  title: string;
  type: string;
  status: Status;
  priority: Priority;
  /** The name of the folder that it is in. */
  project: string;
  /** The project that it was created in, and has its id from, when that is another. */
  moved_from?: string;
  assignee?: string;
  labels: string[];
  created?: string;
  updated?: string;
  due?: string;
  depends_on: string[];
  /** Ids of tasks, or reasons in words. */
  blocked_by: string[];
  parent?: string;
  closed?: string;
  /** Its file, relative to the home. */
  path: string;
}

/** A file that cannot be read as a task. */
export interface Unreadable {
  path: string;
  line: number;
  reason: string;
}

/** Whether nothing is left to do for a task. */
export function isFinished({ status }: { status: Status }): boolean {
  return status === "done" || status === "cancelled";
}

/** An unreadable file on one line. */
export function describeUnreadable({ path, line, reason }: Unreadable): string {
  return `${path}, line ${line}: ${reason}`;
}
