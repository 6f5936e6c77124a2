/** Gets, queries and scans tasks. Replies are bounded, and say what they leave out. @module */
import { now } from "../home/identity.ts";
import { loadRedactor } from "../home/redaction/mod.ts";
import { checklistOf, type Item } from "./body.ts";
import { dayOf } from "./days.ts";
import { keyFor, valuesOf } from "./parse.ts";
import { collisionsIn, type Scan, scanTasks } from "./scan.ts";
import { isFinished, type Task, type Unreadable } from "./task.ts";
import { typedDay } from "./typed_day.ts";
import { ascending, byId, byUrgency } from "./urgency.ts";
import { clip, slug } from "../home/text.ts";
import type { GovernedHome } from "../policy/open_home.ts";
import type { Call } from "../policy/action.ts";
import { openTask } from "./find.ts";
import { type Brief, briefs, type Excerpt, excerpt, redactedTask } from "./task_view.ts";
import { loadTasks, type TaskIndex } from "./task_index.ts";

const BODY_PAGE = 8000;
const QUERY_BYTES = 30_000;
const SCAN_LINES = 20;

/** A task with a page of its body. */
export interface TaskPage extends Task {
  /** The frontmatter keys that Kevin does not know. */
  extra: Record<string, string>;
  checklist: Item[];
  body: string;
  /** Where the body goes on, if it does. */
  next_offset?: number;
}

/** One task in full. */
export async function getTask(home: GovernedHome, name: string, offset = 0): Promise<TaskPage> {
  const { task, fields, body: raw } = openTask(home, await loadTasks(home), name);
  const redact = await loadRedactor(home, "show");
  const body = (await redact(raw)).trim();
  const known = Object.keys(task).map((key) => keyFor(fields, key));
  const extra = await excerpt(Object.keys(fields).filter((key) => !known.includes(key)), 30, 3000, async (key) => {
    // The key goes through redaction with its value, since a name such as `password` is what gives a secret away.
    const [, name, value] = /^(.*?)(?:: (.*))?$/s.exec(await redact(`${key}: ${valuesOf(fields[key]).join(", ")}`))!;
    return [clip(name!, 60), clip(value ?? "", 300)];
  });
  const checklist = await excerpt(checklistOf(body), 100, 5000, (item) => ({ ...item, text: clip(item.text, 120) }));
  const page = body.slice(offset, offset + BODY_PAGE).replace(/[\uD800-\uDBFF]$/, "");
  return {
    ...await redactedTask(task, redact),
    extra: Object.fromEntries(extra.shown),
    checklist: checklist.shown,
    body: page,
    next_offset: offset + page.length < body.length ? offset + page.length : undefined,
  };
}

const ORDERS = {
  due: (a, b) => ascending(a.due, b.due),
  priority: (a, b) => ascending(a.priority, b.priority) || ascending(a.due, b.due),
  updated: (a, b) => ascending(b.updated ?? "", a.updated ?? ""),
  created: (a, b) => ascending(b.created ?? "", a.created ?? "") || byId(b, a),
  id: () => 0,
} satisfies Record<string, (a: Task, b: Task) => number>;

/** What to look for. Every part that is given must hold. */
export interface Query {
  /** Statuses, or `all`. Without any, finished tasks are left out. */
  status?: string[];
  project?: string;
  label?: string;
  /** Due on or before this day; or `overdue`, or `none`. */
  due?: string;
  text?: string;
  sort?: "urgency" | keyof typeof ORDERS;
  limit?: number;
  offset?: number;
}

/** A page of the tasks that match. */
export interface Matches {
  total: number;
  tasks: Task[];
  next_offset?: number;
  unreadable?: Excerpt<Unreadable>;
}

async function dueTest(due: string | undefined, moment: Temporal.ZonedDateTime): Promise<(day?: string) => boolean> {
  if (!due) return () => true;
  if (/^none$/i.test(due)) return (day) => !day;
  const isOverdue = /^overdue$/i.test(due);
  const last = isOverdue ? dayOf(moment.subtract({ days: 1 })) : await typedDay(due, moment);
  return (day) => day !== undefined && day <= last;
}

/** The first of the files that cannot be read, or `undefined` when all can. */
export async function unreadableIn({ unreadable }: TaskIndex): Promise<Excerpt<Unreadable> | undefined> {
  return unreadable.length > 0 ? await excerpt(unreadable, SCAN_LINES, 4000, (file) => file) : undefined;
}

/** The tasks that match a query. */
export async function queryTasks(home: GovernedHome, query: Query, caller: Call["caller"]): Promise<Matches> {
  const [index, redact, moment] = [await loadTasks(home), await loadRedactor(home, "show"), now(home)];
  const { status = [], sort = "urgency", offset = 0 } = query;
  const isDue = await dueTest(query.due, moment);
  const folder = (name: string): string => slug(name, name);
  const projects = query.project &&
    [...new Set(index.tasks.map(({ project }) => project))].filter((name) => folder(name) === folder(query.project!));
  const label = query.label?.replace(/^#/, "").toLowerCase();
  const words = query.text?.normalize().toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const found = index.tasks.filter((task) =>
    (status.length === 0 ? !isFinished(task) : status.includes("all") || status.includes(task.status)) &&
    (!projects || projects.includes(task.project)) &&
    (!label || task.labels.some((own) => own.toLowerCase() === label)) &&
    isDue(task.due) &&
    words.every((word) => index.searchable(task).includes(word))
  );
  const sorted = sort === "urgency"
    ? Object.values(byUrgency(found, dayOf(moment))).flat()
    : found.sort((a, b) => ORDERS[sort](a, b) || byId(a, b));
  const { shown } = await excerpt(
    sorted.slice(offset),
    query.limit ?? 50,
    caller === "agent" ? QUERY_BYTES : Infinity,
    (task) => redactedTask(task, redact),
  );
  const next = offset + shown.length;
  return {
    total: found.length,
    tasks: shown,
    next_offset: next < found.length ? next : undefined,
    unreadable: await unreadableIn(index),
  };
}

/** A scan, cut to fit a reply. */
export interface Findings extends Record<"overdue" | "due_soon" | "stale" | "unblocked", Excerpt<Brief>> {
  cycles: Excerpt<string[]>;
  missing: Excerpt<Scan["missing"][number]>;
  /** Ids that two files have. */
  collisions: Excerpt<string>;
  unreadable?: Excerpt<Unreadable>;
}

/** What needs attention today. */
export async function scanHome(home: GovernedHome): Promise<Findings> {
  const [index, redact] = [await loadTasks(home), await loadRedactor(home, "show")];
  const scan = scanTasks(index.tasks, dayOf(now(home)));
  return {
    overdue: await briefs(scan.overdue, SCAN_LINES, redact),
    due_soon: await briefs(scan.due_soon, SCAN_LINES, redact),
    stale: await briefs(scan.stale, SCAN_LINES, redact),
    unblocked: await briefs(scan.unblocked, SCAN_LINES, redact),
    cycles: await excerpt(scan.cycles, SCAN_LINES, 2000, (ids) => ids.slice(0, 50)),
    missing: await excerpt(scan.missing, SCAN_LINES, 2000, (reference) => reference),
    collisions: await excerpt(collisionsIn(index.tasks), SCAN_LINES, 2000, (same) => same[0]!.id),
    unreadable: await unreadableIn(index),
  };
}
