/** Validates the fields that a caller gives for a task, and converts them to the form that is stored. @module */
import { UsageError } from "../../home/error.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { oneLine } from "../../home/text.ts";
import { addDays, dayOf, timeOfDay } from "../dates/days.ts";
import { parseTypedDay, parseTypedWhen } from "../dates/typed_day.ts";
import { isId, referredId } from "../format/ids.ts";
import { findTask } from "../index/find.ts";
import { isNoRepeat, parseRepeat, repeatProblem } from "../repeats/rule.ts";
import type { Priority, Task, TaskStatus } from "../task.ts";
import type { TaskIndex } from "../index/task_index.ts";
import { findCycles } from "../views/scan.ts";

/** Fields to set. An empty string or list clears a field. */
export interface FieldInput {
  title?: string;
  type?: string;
  status?: TaskStatus;
  priority?: Priority;
  assignee?: string;
  labels?: string[];
  due?: string;
  repeat?: string;
  depends_on?: string[];
  blocked_by?: string[];
  parent?: string;
}

function resolveReferences(index: TaskIndex, task: Task, given: FieldInput): Partial<Task> {
  const resolve = (name: string): string => findTask(index, name).id;
  const changes = {
    ...given.depends_on && { depends_on: [...new Set(given.depends_on.map(resolve))] },
    ...given.blocked_by && {
      blocked_by: given.blocked_by.map((blocker) => {
        // `JIRA-12` has the form of an id, but is a reason unless this home numbers tasks that way.
        const id = referredId(blocker);
        return isId(id) && index.tasks.some((other) => other.id.split("-")[0] === id.split("-")[0])
          ? resolve(id)
          : blocker;
      }),
    },
    ...given.parent && { parent: resolve(given.parent) },
  };
  const ancestors = new Set<string>();
  for (let id = changes.parent; id && !ancestors.has(id); id = index.tasks.find((other) => other.id === id)?.parent) {
    ancestors.add(id);
  }
  if (ancestors.has(task.id)) throw new UsageError(`${task.id} cannot be its own parent, or the child of its child.`);
  const cycleIn = (self: Task): string[] | undefined =>
    findCycles([...index.tasks.filter(({ id }) => id !== task.id), self]).find((ids) => ids.includes(task.id));
  const cycle = cycleIn({ ...task, ...changes });
  if (cycle && !cycleIn(task)) {
    throw new UsageError(`That would make a cycle, in which ${cycle.slice(0, 10).join(", ")} could never start.`);
  }
  return changes;
}

/** Validates a repeat. Unless a due date is `given` with it, the task becomes due on the first day that fits. */
async function repeatChanges(
  typed: string,
  task: Task,
  given: Partial<Task>,
  now: Temporal.ZonedDateTime,
): Promise<Partial<Task>> {
  if (isNoRepeat(typed)) return { repeat: undefined };
  const [stated = "", end] = typed.split(/,? until (.+)/i);
  const repeat = end ? `${stated} until ${await parseTypedDay(end, now)}` : stated;
  const rule = parseRepeat(repeat);
  if (!rule) throw new UsageError(`The ${repeatProblem(typed)}.`);
  const due_time = given.due_time ?? rule.time ?? task.due_time;
  const from = task.due ?? addDays(dayOf(now), due_time && due_time < timeOfDay(now) ? 1 : 0);
  const due = given.due ?? (await import("../repeats/schedule.ts")).firstDay({ ...rule, interval: 1 }, from);
  if (rule.until && rule.until < due) throw new UsageError(`The repeat ends before the task is first due, on ${due}.`);
  return { repeat, due, due_time };
}

/** Validates and redacts the given fields, and returns them as changes to the task. A field to clear is `undefined`. */
export async function validateFields(
  index: TaskIndex,
  task: Task,
  given: FieldInput,
  now: Temporal.ZonedDateTime,
  redact: Redact,
): Promise<Partial<Task>> {
  const clean = async (text: string): Promise<string> => oneLine(await redact(text));
  const list = async (items: string[]): Promise<string[]> =>
    [...new Set(await Promise.all(items.map(clean)))].filter(Boolean);
  const changes: Partial<Task> = {};
  if (given.title !== undefined) changes.title = await clean(given.title);
  if (changes.title === "") throw new UsageError("A task needs a title.");
  if (given.type) changes.type = given.type;
  if (given.status) changes.status = given.status;
  if (given.priority) changes.priority = given.priority;
  if (given.assignee !== undefined) changes.assignee = await clean(given.assignee) || undefined;
  if (given.labels) changes.labels = await list(given.labels.map((label) => label.replace(/^#/, "")));
  if (given.due !== undefined) {
    const usualDay = task.due && task.due >= dayOf(now) ? task.due : undefined;
    const isCleared = /^\s*(?:none)?\s*$/i.test(given.due);
    const when = isCleared ? undefined : await parseTypedWhen(await clean(given.due), now, { usualDay });
    changes.due = when?.day;
    // A task that is moved to another day keeps its time. Giving its own day with no time takes the time off.
    const keepsTime = when && !when.time && when.day !== task.due;
    if (!keepsTime) changes.due_time = when?.time;
  }
  if (given.repeat !== undefined) {
    Object.assign(changes, await repeatChanges(await clean(given.repeat), { ...task, ...changes }, changes, now));
  }
  if (given.parent === "") changes.parent = undefined;
  if (!given.depends_on && !given.blocked_by && !given.parent) return changes;
  const blocked_by = given.blocked_by && await list(given.blocked_by);
  return { ...changes, ...resolveReferences(index, task, { ...given, blocked_by }) };
}
