/** The things that the dashboard lists, and their addresses. Only `path` is not redacted, so it is never shown. @module */
import { fingerprint } from "../../home/fingerprint.ts";
import type { Lesson } from "../../knowledge/lessons/read.ts";
import type { Task } from "../../tasks/task.ts";

interface Located {
  path: string;
  /** Where its view is, as a relative URL. */
  address: string;
}

/** A task. */
export interface TaskItem extends Located {
  kind: "task";
  task: Task;
  /** Whether all that it waited for is finished. */
  isUnblocked: boolean;
  isOverdue: boolean;
}

/** What a session's row says, which takes reading its file. */
export interface SessionSummary {
  title: string;
  turns: number;
  projects: string[];
}

/** A session. */
export interface SessionItem extends Located {
  kind: "session";
  /** The day on which it started, or `""` if that is not known. */
  day: string;
  /** The time of day at which it started, or `""`. */
  time: string;
  host: string;
  /** Whether another clone stored it under a second name. */
  hasCopies: boolean;
  /** Set by `summariseSessions`. */
  summary?: SessionSummary;
}

/** Any other document. The kind `identity` is the manual and the identity files, and `project` is a project's file. */
export interface DocumentItem extends Located {
  kind: "page" | "lesson" | "note" | "report" | "project" | "identity";
  shownPath: string;
  title: string;
  summary: string;
  day: string;
  untrusted: boolean;
  /** Why the file cannot be read as it was meant. */
  problem?: string;
  /** Set for a lesson that is in force. */
  lesson?: Lesson;
  isRetired?: boolean;
}

/** Anything that has a view of its own. */
export type Item = TaskItem | SessionItem | DocumentItem;

/** An address from a prefix and a name, which may have slashes. */
export function addressOf(prefix: string, name: string): string {
  return `${prefix}/${name.toWellFormed().split("/").map(encodeURIComponent).join("/")}`;
}

/** The address of a file. A path that holds a secret is replaced by its fingerprint. */
export function fileAddress(path: string, shownPath: string): string {
  return addressOf("file", path === shownPath ? path : fingerprint(path));
}

/** What a command calls a task. Two tasks that share an id go by their paths. */
export function commandName({ address, task }: TaskItem): string {
  return address.startsWith("task/") ? task.id : task.path;
}

/** An item's title. A session has one once it is summarised. */
export function titleOf(item: Item): string {
  return item.kind === "task" ? item.task.title : item.kind === "session" ? item.summary?.title ?? "" : item.title;
}
