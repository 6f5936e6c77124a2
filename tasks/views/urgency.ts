/** Groups and sorts tasks by urgency. @module */
import { addDays } from "../dates/days.ts";
import { isFinished, type Task } from "../task.ts";

/** A task is due soon for this many days before its date. */
export const SOON_DAYS = 7;

/** The groups that tasks fall into, most urgent first. */
const URGENCIES = [
  "Overdue",
  "Due today",
  "Critical",
  "Due soon",
  "Active",
  "Next",
  "Blocked",
  "Finished",
] as const;

type Urgency = typeof URGENCIES[number];

/** The function that puts a task in its group on a given day. */
function urgencyOn(today: string): (task: Task) => Urgency {
  const soon = addDays(today, SOON_DAYS);
  return (task) => {
    if (isFinished(task)) return "Finished";
    if (task.due && task.due <= today) return task.due < today ? "Overdue" : "Due today";
    if (task.priority === "P0") return "Critical";
    if (task.due && task.due <= soon) return "Due soon";
    return task.status === "open" ? "Next" : task.status === "active" ? "Active" : "Blocked";
  };
}

/** Compares two strings, with `undefined` last. */
export function ascending(a: string | undefined, b: string | undefined): number {
  return a === b ? 0 : b === undefined || (a !== undefined && a < b) ? -1 : 1;
}

/** Compares ids, so that `bd-999` comes before `bd-1000`. */
export function byId(a: Task, b: Task): number {
  const samePrefix = a.id.length !== b.id.length && a.id.startsWith(b.id.slice(0, b.id.lastIndexOf("-") + 1));
  return (samePrefix ? a.id.length - b.id.length : ascending(a.id, b.id)) || ascending(a.path, b.path);
}

/** Compares due dates. Within a day, the tasks that have a time come first, in its order. */
export function byDue(a: Task, b: Task): number {
  return ascending(a.due, b.due) || ascending(a.due_time, b.due_time);
}

function byPriority(a: Task, b: Task): number {
  return ascending(a.priority, b.priority) || byDue(a, b) || byId(a, b);
}

/**
 * Groups tasks by urgency, and sorts each group by priority and then due date. "Due today" and "Due soon" are sorted by
 * due date and time first, and "Finished" by closing date, newest first.
 */
export function byUrgency(tasks: Task[], today: string): Record<Urgency, Task[]> {
  const groups = Object.groupBy(tasks, urgencyOn(today));
  const order = (name: Urgency) => (a: Task, b: Task): number =>
    (name === "Due today" || name === "Due soon"
      ? byDue(a, b)
      : name === "Finished"
      ? ascending(b.closed ?? "", a.closed ?? "")
      : 0) ||
    byPriority(a, b);
  return Object.fromEntries(URGENCIES.map((name) => [name, groups[name]?.sort(order(name)) ?? []])) as Record<
    Urgency,
    Task[]
  >;
}
