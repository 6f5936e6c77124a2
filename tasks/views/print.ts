/** Formats the results of the task commands for a terminal. @module */
import { clip, counted } from "../../home/text.ts";
import type { Project } from "../projects/projects.ts";
import type { TaskReply } from "../edit/write.ts";
import { describeUnreadable, dueText, taskLine } from "../task.ts";
import type { PartialList, TaskBrief } from "./partial_list.ts";
import type { QueryReply, ScanReply, TaskDetail } from "./query.ts";
import type { DayOverview } from "./today.ts";

const SCREEN = { rows: 24, columns: 80 };

type Section = { heading: string; total: number; lines: string[] };

function section<Item>(heading: string, items: PartialList<Item> | undefined, line: (item: Item) => string): Section[] {
  return items?.total ? [{ heading, total: items.total, lines: items.shown.map(line) }] : [];
}

function sectionLines({ heading, total, lines }: Section): string[] {
  return [
    `${heading} (${lines.length < total ? `${lines.length} of ` : ""}${total})`,
    ...lines.map((line) => `  ${line}`),
  ];
}

function briefLine(task: TaskBrief): string {
  return taskLine(task) + (task.waits_for ? `, waits for ${task.waits_for}` : "");
}

/** Formats a task that was just made or changed, with what followed from that. */
export function printChange({ next, notices = [], ...task }: TaskReply): string {
  return [taskLine(task), ...next ? [`Next: ${taskLine(next)}`] : [], ...notices].join("\n");
}

/** Formats a task with all its fields, its children and its body. */
export function printTask({ id, title, body, extra, children, next_offset, ...fields }: TaskDetail): string {
  const facts = Object.entries({ ...extra, ...fields, due: dueText(fields) })
    .filter(([key]) => !["checklist", "due_time", "occurrence", "next_occurrence"].includes(key))
    .map(([key, value]) => [key, [value ?? []].flat().join(", ")])
    .filter(([, value]) => value).map(([key, value]) => `  ${key!.padEnd(11)} ${value}`);
  return [
    `${id} ${title}`,
    ...facts,
    ...section(`Children, ${children?.finished} finished`, children, briefLine).flatMap((
      all,
    ) => ["", ...sectionLines(all)]),
    "",
    body,
    ...next_offset ? [`More with --offset ${next_offset}.`] : [],
  ].join("\n");
}

/** Formats one page of a query's results. */
export function printQuery({ total, tasks, next_offset, unreadable }: QueryReply): string {
  return [
    ...tasks.map(taskLine),
    `${counted(total, "task")}.${next_offset ? ` More with --offset ${next_offset}.` : ""}`,
    ...section("Cannot be read", unreadable, describeUnreadable).flatMap(sectionLines),
  ].join("\n");
}

/** Formats a scan's findings. */
export function printScan(findings: ScanReply): string {
  return [
    ...section("Overdue", findings.overdue, briefLine),
    ...section("Due soon", findings.due_soon, briefLine),
    ...section("Newly unblocked", findings.unblocked, briefLine),
    ...section("Stale", findings.stale, briefLine),
    ...section("Dependency cycles", findings.cycles, (ids) => ids.join(", ")),
    ...section("Missing tasks", findings.missing, ({ id, refers_to }) => `${id} refers to ${refers_to}`),
    ...section("Ids used twice, which `kevin doctor --fix` renumbers", findings.collisions, String),
    ...section("Cannot be read", findings.unreadable, describeUnreadable),
  ].flatMap(sectionLines).join("\n") || "Nothing needs attention.";
}

/** Formats the list of projects as a table. */
export function printProjects({ projects }: { projects: Project[] }): string {
  const width = Math.max(...projects.map(({ name }) => name.length));
  return projects.map(({ name, archived, open, overdue, finished }) =>
    `${name.padEnd(width)}  ${archived ? "archived" : `${open} open`}, ${
      overdue ? `${overdue} overdue, ` : ""
    }${finished} finished`
  ).join("\n") || "No projects yet. The first task in one creates it.";
}

/** Formats the day to fit one screen. The sections each add a line in turn until the screen is full. */
export function printDay(day: DayOverview, fromMemory: Section[] = []): string {
  const line = ({ id, priority, title, due, due_time, waits_for }: TaskBrief): string => {
    const when = due === day.date ? due_time && `at ${due_time}` : due && `due ${dueText({ due, due_time })}`;
    const after = when ? `  ${when}` : waits_for ? `  waits for ${clip(waits_for, 24)}` : "";
    return clip(`${id} ${priority} ${title}`, SCREEN.columns - 2 - after.length) + after;
  };
  const fit = (text: string): string => clip(text, SCREEN.columns - 2);
  const sections = [
    ...section("Cannot be read", day.unreadable, describeUnreadable),
    ...section("Overdue", day.overdue, line),
    ...section("Due today", day.due_today, line),
    ...section("Critical", day.critical, line),
    ...section("Due soon", day.due_soon, line),
    ...fromMemory.filter(({ total }) => total > 0).map((it) => ({ ...it, lines: it.lines.map(fit) })),
    ...section("Active", day.active, line),
    ...section("Newly unblocked", day.unblocked, line),
    ...section("Next", day.next, line),
    ...section("Blocked", day.blocked, line),
    ...section("Closed", day.closed, (task) => line({ ...task, due: undefined })),
    ...section("Reports", day.reports, ({ title, summary }) => fit(summary ? `${title}: ${summary}` : title)),
  ];
  let room = SCREEN.rows - 2 - sections.length;
  const fitted = sections.map((whole) => ({ ...whole, lines: [] as string[] }));
  for (let row = 0; row < SCREEN.rows; row++) {
    for (const [index, { lines }] of sections.entries()) {
      if (lines[row] && room-- > 0) fitted[index]!.lines.push(lines[row]!);
    }
  }
  return [
    `${day.weekday} ${day.date}: ${counted(day.open, "open task")}, ${counted(day.sessions.total, "session")}`,
    ...fitted.flatMap(sectionLines),
    ...day.open === 0 ? ["Add a task with: kevin task add Buy milk tomorrow"] : [],
  ].join("\n");
}
