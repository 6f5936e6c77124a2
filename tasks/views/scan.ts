/** Finds the tasks that need attention. @module */
import { addDays } from "../dates/days.ts";
import { isId } from "../format/ids.ts";
import { isFinished, type Task } from "../task.ts";
import { ascending, byDue, byId, byUrgency, SOON_DAYS } from "./urgency.ts";

/** An unfinished task is stale once it has not been updated for this many days. */
const STALE_DAYS = 14;

/** The findings of a scan. Each list of tasks is most urgent first. */
export interface Scan {
  overdue: Task[];
  /** Due today, or in the next `SOON_DAYS`. */
  due_soon: Task[];
  stale: Task[];
  /** Tasks whose blockers are all finished, and that nobody has acted on since. Their blockers are left out here. */
  unblocked: Task[];
  /** Each cycle is the ids of tasks that wait for each other. */
  cycles: string[][];
  /** References to ids that no task has. */
  missing: { id: string; refers_to: string }[];
}

/** The ids that a task waits for. */
function awaitedIds(task: Pick<Task, "depends_on" | "blocked_by">): string[] {
  return [...task.depends_on, ...task.blocked_by.filter(isId)];
}

/**
 * The sets of unfinished tasks that wait for each other. This is Tarjan's algorithm with an explicit stack, because a
 * long chain of tasks would overflow the call stack.
 */
export function findCycles(tasks: Task[]): string[][] {
  const edges = new Map(tasks.filter((task) => !isFinished(task)).map((task) => [task.id, awaitedIds(task)]));
  const order = new Map<string, number>();
  const pending: string[] = [];
  const cycles: string[][] = [];
  const enter = (id: string): { id: string; low: number; depth: number; rest: string[] } => {
    order.set(id, order.size);
    return { id, low: order.get(id)!, depth: pending.push(id) - 1, rest: edges.get(id)!.filter((to) => edges.has(to)) };
  };
  for (const root of edges.keys()) {
    const path = order.has(root) ? [] : [enter(root)];
    for (let at; (at = path.at(-1));) {
      const next = at.rest.pop();
      if (next !== undefined) {
        if (order.has(next)) at.low = Math.min(at.low, order.get(next)!);
        else path.push(enter(next));
        continue;
      }
      path.pop();
      if (at.low < order.get(at.id)!) {
        path.at(-1)!.low = Math.min(path.at(-1)!.low, at.low);
        continue;
      }
      const members = pending.splice(at.depth);
      for (const id of members) order.set(id, Infinity);
      if (members.length > 1 || edges.get(at.id)!.includes(at.id)) cycles.push(members.sort());
    }
  }
  return cycles.sort((a, b) => ascending(a[0], b[0]));
}

function isUnblocked(task: Task, known: Map<string, Task>): boolean {
  const blockers = awaitedIds(task).map((id) => known.get(id));
  if (blockers.length === 0 || !task.blocked_by.every(isId)) return false;
  if (!blockers.every((blocker) => blocker && isFinished(blocker))) return false;
  const closedSinceUpdate = blockers.some((blocker) => (blocker!.closed ?? "9999") >= (task.updated ?? ""));
  return task.status === "blocked" || (task.status === "open" && closedSinceUpdate);
}

/** Scans tasks on a given day. */
export function scanTasks(tasks: Task[], today: string): Scan {
  const known = new Map(tasks.map((task) => [task.id, task]));
  const open = Object.values(byUrgency(tasks.filter((task) => !isFinished(task)), today)).flat();
  const [soon, staleSince] = [addDays(today, SOON_DAYS), addDays(today, -STALE_DAYS)];
  return {
    overdue: open.filter(({ due }) => due && due < today),
    due_soon: open.filter(({ due }) => due && due >= today && due <= soon).sort(byDue),
    stale: open.filter(({ updated, created }) => (updated ?? created ?? today) <= staleSince),
    unblocked: open.filter((task) => isUnblocked(task, known)).map((task) => ({
      ...task,
      depends_on: [],
      blocked_by: [],
    })),
    cycles: findCycles(open),
    missing: open.flatMap((task) =>
      [...awaitedIds(task), task.parent ?? ""].filter((id) => isId(id) && !known.has(id))
        .map((id) => ({ id: task.id, refers_to: id }))
    ),
  };
}

/** The sets of tasks that share an id, as after a merge of two clones. The oldest of each set is first. */
export function collisionsIn(tasks: Task[]): Task[][] {
  return [...Map.groupBy(tasks, ({ id }) => id).values()].filter((same) => same.length > 1)
    .map((same) => same.sort((a, b) => ascending(a.created, b.created) || byId(a, b)))
    .sort((a, b) => byId(a[0]!, b[0]!));
}
