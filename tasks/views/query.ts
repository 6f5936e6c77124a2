/** Gets, queries and scans tasks. Each reply has a size limit, and says how much it leaves out. @module */
import { itemsThatFit } from "../../home/byte_budget.ts";
import { keyFor, keysFor, valuesOf } from "../../home/fields.ts";
import { now } from "../../home/identity.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { clip } from "../../home/text.ts";
import type { Call } from "../../policy/action.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { type ChecklistItem, checklistOf } from "../format/body.ts";
import { parseTypedDay } from "../dates/typed_day.ts";
import { dayOf } from "../dates/days.ts";
import { childrenOf, findTask, openTask } from "../index/find.ts";
import { projectsNamed } from "../index/project_folders.ts";
import { refuseNearMiss } from "../projects/near_miss.ts";
import { redactTask } from "../redact.ts";
import { isFinished, type Task, type UnreadableFile } from "../task.ts";
import type { TaskIndex } from "../index/task_index.ts";
import { loadCurrentTasks } from "../repeats/current_tasks.ts";
import { type PartialList, partialList, replyBudget, type TaskBrief, taskBriefs } from "./partial_list.ts";
import { collisionsIn, type Scan, scanTasks } from "./scan.ts";
import { ascending, byDue, byId, byUrgency } from "./urgency.ts";

const BODY_PAGE = 8000;
const CHILD_LINES = 40;
const SCAN_LINES = 20;

/** A task with a page of its body. */
export interface TaskDetail extends Task {
  /** The frontmatter keys that Kevin does not know. */
  extra: Record<string, string>;
  checklist: ChecklistItem[];
  /** The tasks that have this one as their parent, with the open ones first. */
  children?: PartialList<TaskBrief> & { finished: number };
  /** The id of the task that its repeat made. */
  followed_by?: string;
  body: string;
  /** The offset of the body's next page, if there is one. */
  next_offset?: number;
}

/** Reads one task from its file, with the page of its body that starts at `offset`. */
export async function getTask(home: HomeWithPolicy, name: string, offset = 0): Promise<TaskDetail> {
  const index = await loadCurrentTasks(home);
  const { task, fields, body: raw } = openTask(home, index, name);
  const children = Object.values(byUrgency(childrenOf(index.tasks, task.id), dayOf(now(home)))).flat();
  const redact = await loadRedactor(home, "show");
  const body = (await redact(raw)).trim();
  const known = [...Object.keys(task).map((key) => keyFor(fields, key)), ...keysFor(fields, "labels")];
  const unknown = Object.keys(fields).filter((key) => !known.includes(key));
  const extra = await Promise.all(
    unknown.slice(0, 30).map(async (key) => {
      // The key goes through redaction with its value, since a name such as `password` is what gives a secret away.
      const [, name, value] = /^(.*?)(?:: (.*))?$/s.exec(await redact(`${key}: ${valuesOf(fields[key]).join(", ")}`))!;
      return [clip(name!, 60), clip(value ?? "", 300)];
    }),
  );
  const checklist = checklistOf(body).slice(0, 100).map((item) => ({ ...item, text: clip(item.text, 120) }));
  const page = body.slice(offset, offset + BODY_PAGE).replace(/[\uD800-\uDBFF]$/, "");
  return {
    ...await redactTask(task, redact),
    extra: Object.fromEntries(itemsThatFit(extra, 3000)),
    checklist: itemsThatFit(checklist, 5000),
    children: children.length > 0
      ? { ...taskBriefs(index, children, CHILD_LINES), finished: children.filter(isFinished).length }
      : undefined,
    followed_by: task.next_occurrence && index.tasks.find(({ occurrence }) => occurrence === task.next_occurrence)?.id,
    body: page,
    next_offset: offset + page.length < body.length ? offset + page.length : undefined,
  };
}

const ORDERS = {
  due: byDue,
  priority: (a, b) => ascending(a.priority, b.priority) || byDue(a, b),
  updated: (a, b) => ascending(b.updated ?? "", a.updated ?? ""),
  created: (a, b) => ascending(b.created ?? "", a.created ?? "") || byId(b, a),
  id: () => 0,
} satisfies Record<string, (a: Task, b: Task) => number>;

/** The filters, order and page of a query. A task must match every filter that is given. */
export interface TaskQuery {
  /** Statuses, or `all`. Without any, finished tasks are left out. */
  status?: string[];
  project?: string;
  label?: string;
  /** Only the children of this task. */
  parent?: string;
  /** Due on or before this day; or `overdue`, or `none`. */
  due?: string;
  text?: string;
  sort?: "urgency" | keyof typeof ORDERS;
  limit?: number;
  offset?: number;
}

/** A page of the tasks that match. */
export interface QueryReply {
  total: number;
  tasks: Task[];
  next_offset?: number;
  unreadable?: PartialList<UnreadableFile>;
}

async function dueFilter(due: string, time: Temporal.ZonedDateTime): Promise<(day?: string) => boolean> {
  if (/^none$/i.test(due)) return (day) => !day;
  const isOverdue = /^overdue$/i.test(due);
  const last = isOverdue ? dayOf(time.subtract({ days: 1 })) : await parseTypedDay(due, time);
  return (day) => day !== undefined && day <= last;
}

/** The first lines of one of a scan's lists. */
function firstLines<Item>(items: Item[], maxBytes: number): PartialList<Item> {
  return partialList(items.slice(0, SCAN_LINES), maxBytes, items.length);
}

/** The first few files that cannot be read, or `undefined` when there are none. */
export function unreadableIn({ unreadable }: TaskIndex): PartialList<UnreadableFile> | undefined {
  return unreadable.length > 0 ? firstLines(unreadable, 4000) : undefined;
}

/** The tasks that pass a query's filters, in no order. */
export async function matchingTasks(home: HomeWithPolicy, index: TaskIndex, query: TaskQuery): Promise<Task[]> {
  const { status = [] } = query;
  const isDue = query.due ? await dueFilter(query.due, now(home)) : (): boolean => true;
  const projects = query.project &&
    projectsNamed([...new Set(index.tasks.map(({ project }) => project))], query.project);
  if (projects && projects.length === 0) await refuseNearMiss(home, query.project!, "");
  const label = query.label?.replace(/^#/, "").normalize().toLowerCase();
  const words = query.text?.normalize().toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const candidates = query.parent ? childrenOf(index.tasks, findTask(index, query.parent).id) : index.tasks;
  const filtered = candidates.filter((task) =>
    (status.length === 0 ? !isFinished(task) : status.includes("all") || status.includes(task.status)) &&
    (!projects || projects.includes(task.project)) &&
    (!label || task.labels.some((own) => own.normalize().toLowerCase() === label)) &&
    isDue(task.due)
  );
  return words.length > 0 ? await index.search(filtered, words) : filtered;
}

/** Finds a page of the tasks that match a query. */
export async function queryTasks(home: HomeWithPolicy, query: TaskQuery, caller: Call["caller"]): Promise<QueryReply> {
  const [index, time] = [await loadCurrentTasks(home), now(home)];
  const { sort = "urgency", offset = 0 } = query;
  const found = await matchingTasks(home, index, query);
  const sorted = sort === "urgency"
    ? Object.values(byUrgency(found, dayOf(time))).flat()
    : found.sort((a, b) => ORDERS[sort](a, b) || byId(a, b));
  const page = sorted.slice(offset, offset + (query.limit ?? 50)).map(index.forDisplay);
  const { shown } = partialList(page, replyBudget(caller));
  const next = offset + shown.length;
  return {
    total: found.length,
    tasks: shown,
    next_offset: next < found.length ? next : undefined,
    unreadable: unreadableIn(index),
  };
}

/** A scan's findings, cut to fit a reply. */
export interface ScanReply extends Record<"overdue" | "due_soon" | "stale" | "unblocked", PartialList<TaskBrief>> {
  cycles: PartialList<string[]>;
  missing: PartialList<Scan["missing"][number]>;
  /** Ids that more than one task has. */
  collisions: PartialList<string>;
  unreadable?: PartialList<UnreadableFile>;
}

/** Scans the home's tasks for what needs attention today. */
export async function scanHome(home: HomeWithPolicy): Promise<ScanReply> {
  const index = await loadCurrentTasks(home);
  const scan = scanTasks(index.tasks, dayOf(now(home)));
  return {
    overdue: taskBriefs(index, scan.overdue, SCAN_LINES),
    due_soon: taskBriefs(index, scan.due_soon, SCAN_LINES),
    stale: taskBriefs(index, scan.stale, SCAN_LINES),
    unblocked: taskBriefs(index, scan.unblocked, SCAN_LINES),
    cycles: firstLines(scan.cycles.map((ids) => ids.slice(0, 50)), 2000),
    missing: firstLines(scan.missing, 2000),
    collisions: firstLines(collisionsIn(index.tasks).map((same) => same[0]!.id), 2000),
    unreadable: unreadableIn(index),
  };
}
