/** Validates the fields that a caller gives for a task, and converts them to the form that is stored. @module */
import { UsageError } from "../../home/error.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { oneLine } from "../../home/text.ts";
import { parseTypedDay } from "../dates/typed_day.ts";
import { isId, referredId } from "../format/ids.ts";
import { findTask } from "../index/find.ts";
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
  if (changes.parent === task.id) throw new UsageError(`${task.id} cannot be its own parent.`);
  const cycleIn = (self: Task): string[] | undefined =>
    findCycles([...index.tasks.filter(({ id }) => id !== task.id), self]).find((ids) => ids.includes(task.id));
  const cycle = cycleIn({ ...task, ...changes });
  if (cycle && !cycleIn(task)) {
    throw new UsageError(`That would make a cycle, in which ${cycle.slice(0, 10).join(", ")} could never start.`);
  }
  return changes;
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
    changes.due = /^\s*(?:none)?\s*$/i.test(given.due) ? undefined : await parseTypedDay(await clean(given.due), now);
  }
  if (given.parent === "") changes.parent = undefined;
  if (!given.depends_on && !given.blocked_by && !given.parent) return changes;
  const blocked_by = given.blocked_by && await list(given.blocked_by);
  return { ...changes, ...resolveReferences(index, task, { ...given, blocked_by }) };
}
