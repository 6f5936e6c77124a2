/** What follows from closing or reopening a task: its day, its repeat, its children and its parent. @module */
import { UsageError } from "../../home/error.ts";
import { counted } from "../../home/text.ts";
import { dayOf } from "../dates/days.ts";
import { parseTypedDay } from "../dates/typed_day.ts";
import { childrenOf } from "../index/find.ts";
import type { TaskIndex } from "../index/task_index.ts";
import { findNext, makeNext, type Renewal, withdraw } from "../repeats/next_task.ts";
import { isFinished, type Task } from "../task.ts";
import { byId } from "../views/urgency.ts";
import type { WriteContext } from "./lock.ts";

/** The day on which a task was finished, from text such as `friday`, which is then the last one. */
export async function closingDay(typed: string, now: Temporal.ZonedDateTime): Promise<string> {
  const day = await parseTypedDay(typed, now, "past");
  if (day > dayOf(now)) throw new UsageError(`${day} is still to come, so a task cannot have been finished then.`);
  return day;
}

/**
 * Keeps a series in step with an edit that turns `before` into `after`, whose file will have `text`. Reopening takes the
 * next task back while it is unedited, and a corrected day of closing makes it again. Cancelling ends the series, unless
 * it only `skips` this task.
 */
export async function followRepeat(
  context: WriteContext,
  before: Task,
  after: Task,
  text: string,
  skips = false,
): Promise<Renewal> {
  const hasChanged = before.status !== after.status || before.closed !== after.closed;
  const renews = after.repeat && (skips || (after.status === "done" && (hasChanged || !after.next_occurrence)));
  const outcome: Renewal = { key: after.next_occurrence, notices: [] };
  const next = isFinished(before) && hasChanged && before.next_occurrence ? findNext(context, before) : undefined;
  if (next) {
    const isRemoved = await withdraw(context, next);
    if (isRemoved) outcome.key = undefined;
    outcome.notices.push(`Its next task, ${next.id}, ${isRemoved ? "was removed" : "stays, because it is in use"}.`);
  }
  if (renews) return await makeNext(context, after, text, after.closed ?? dayOf(context.now));
  if (after.repeat && after.status === "cancelled" && hasChanged && !findNext(context, after)) {
    outcome.notices.push("It repeats no more. To skip only this one, close it with --skip (skip for the tool).");
  }
  return outcome;
}

/** What to say of a closed task's open children, and of a parent that now has none. */
export function familyNotices({ tasks }: TaskIndex, task: Task): string[] {
  const openUnder = (id: string): Task[] =>
    childrenOf(tasks, id).filter((child) => !isFinished(child) && child.id !== task.id).sort(byId);
  const open = openUnder(task.id).map(({ id }) => id);
  const parent = tasks.find((other) => other.id === task.parent && !isFinished(other));
  const listed = open.slice(0, 20).join(", ") + (open.length > 20 ? " and more" : "");
  return [
    ...open.length > 0 ? [`It still has ${counted(open.length, "open child task")}: ${listed}.`] : [],
    ...parent && openUnder(parent.id).length === 0 ? [`That was the last open child of ${parent.id}.`] : [],
  ];
}
