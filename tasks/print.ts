/** Tasks, scans and the day, for a terminal. @module */
import { taskLine } from "./summary.ts";
import { describeUnreadable } from "./task.ts";
import { clip, counted } from "../home/text.ts";
import type { Project } from "./projects.ts";
import type { Findings, Matches, TaskPage } from "./read.ts";
import type { Brief, Excerpt } from "./task_view.ts";
import type { Day } from "./today.ts";

const SCREEN = { rows: 24, columns: 80 };

type Section = { heading: string; total: number; lines: string[] };

function section<Item>(heading: string, items: Excerpt<Item> | undefined, line: (item: Item) => string): Section[] {
  return items?.total ? [{ heading, total: items.total, lines: items.shown.map(line) }] : [];
}

function linesOf({ heading, total, lines }: Section): string[] {
  return [
    `${heading} (${lines.length < total ? `${lines.length} of ` : ""}${total})`,
    ...lines.map((line) => `  ${line}`),
  ];
}

function briefLine(task: Brief): string {
  return taskLine(task) + (task.waits_for ? `, waits for ${task.waits_for}` : "");
}

/** One task in full. */
export function printTask({ id, title, body, extra, checklist: _, next_offset, ...fields }: TaskPage): string {
  const facts = Object.entries({ ...extra, ...fields }).map(([key, value]) => [key, [value ?? []].flat().join(", ")])
    .filter(([, value]) => value).map(([key, value]) => `  ${key!.padEnd(10)} ${value}`);
  return [`${id} ${title}`, ...facts, "", body, ...next_offset ? [`More with --offset ${next_offset}.`] : []].join(
    "\n",
  );
}

/** A page of a query. */
export function printMatches({ total, tasks, next_offset, unreadable }: Matches): string {
  return [
    ...tasks.map(taskLine),
    `${counted(total, "task")}.${next_offset ? ` More with --offset ${next_offset}.` : ""}`,
    ...section("Cannot be read", unreadable, describeUnreadable).flatMap(linesOf),
  ].join("\n");
}

/** A scan. */
export function printFindings(findings: Findings): string {
  return [
    ...section("Overdue", findings.overdue, briefLine),
    ...section("Due soon", findings.due_soon, briefLine),
    ...section("Newly unblocked", findings.unblocked, briefLine),
    ...section("Stale", findings.stale, briefLine),
    ...section("Dependency cycles", findings.cycles, (ids) => ids.join(", ")),
    ...section("Missing tasks", findings.missing, ({ id, refers_to }) => `${id} refers to ${refers_to}`),
    ...section("Ids used twice, which `kevin doctor --fix` renumbers", findings.collisions, String),
    ...section("Cannot be read", findings.unreadable, describeUnreadable),
  ].flatMap(linesOf).join("\n") || "Nothing needs attention.";
}

/** The list of projects. */
export function printProjects({ projects }: { projects: Project[] }): string {
  const width = Math.max(...projects.map(({ name }) => name.length));
  return projects.map(({ name, archived, open, overdue, finished }) =>
    `${name.padEnd(width)}  ${archived ? "archived" : `${open} open`}, ${
      overdue ? `${overdue} overdue, ` : ""
    }${finished} finished`
  ).join("\n") || "No projects yet. The first task in one creates it.";
}

/** The day on one screen: the sections take lines in turn until it is full. */
export function printDay(day: Day): string {
  const line = ({ id, priority, title, due, waits_for }: Brief): string => {
    const after = due && due !== day.date ? `  due ${due}` : waits_for ? `  waits for ${clip(waits_for, 24)}` : "";
    return clip(`${id} ${priority} ${title}`, SCREEN.columns - 2 - after.length) + after;
  };
  const fit = (text: string): string => clip(text, SCREEN.columns - 2);
  const sections = [
    ...section("Cannot be read", day.unreadable, describeUnreadable),
    ...section("Overdue", day.overdue, line),
    ...section("Due today", day.due_today, line),
    ...section("Critical", day.critical, line),
    ...section("Due soon", day.due_soon, line),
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
    ...fitted.flatMap(linesOf),
    ...day.open === 0 ? ['Add a task with: kevin task create --project home --title "…"'] : [],
  ].join("\n");
}
