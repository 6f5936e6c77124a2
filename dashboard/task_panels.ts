/** The dashboard's panels of tasks: today, by due date, and by project. @module */
import { counted } from "../home/text.ts";
import { addDays, daysBetween } from "../tasks/dates/days.ts";
import type { Project } from "../tasks/projects/projects.ts";
import { isRedactedPath } from "../tasks/redact.ts";
import { isFinished, type Task } from "../tasks/task.ts";
import { ascending, byUrgency, SOON_DAYS } from "../tasks/views/urgency.ts";
import { emptyMessage, foldedList, group, listRow, panel, relativeDay } from "./components.ts";
import type { DashboardData } from "./data.ts";
import { type Html, linkTo, markup } from "./html.ts";

function taskRow({ now: { day: today }, unblocked }: DashboardData, task: Task): Html {
  const late = task.due && !isFinished(task) ? daysBetween(task.due, today) : -1;
  const due = task.due && (late > 0 ? `${counted(late, "day")} late` : relativeDay(task.due, today));
  const waits = task.status === "blocked" && !unblocked.has(task.id) &&
    [...task.blocked_by, ...task.depends_on].join(", ");
  const state = unblocked.has(task.id) ? "unblocked" : task.status;
  return listRow({
    path: task.path,
    before: markup`<span class="priority ${task.priority}">${task.priority}</span>`,
    title: task.title,
    detail: [task.id, task.project, ...task.labels.map((label) => `#${label}`), waits && `waits for ${waits}`].filter(
      Boolean,
    ).join(" · "),
    after: [
      state !== "open" && markup`<span class="tag ${state}">${state}</span> `,
      due &&
      markup`<time class="when ${late > 0 ? "late" : late === 0 ? "now" : ""}" datetime="${task.due}">${due}</time>`,
    ],
    keywords: [task.status, task.type, task.assignee, task.due, late > 0 ? "overdue" : ""].join(" "),
  });
}

function projectRow(project: Project, open: Task[], toRow: (task: Task) => Html): Html {
  const total = project.open + project.finished;
  const page = project.path && !isRedactedPath(project.path) &&
    markup`<a class="readme" href="${linkTo(project.path)}">Open the project's page</a>`;
  return markup`<li><details class="project group"><summary>
    <span class="title">${project.name}</span>
    <span class="detail">${
    project.overdue > 0 && markup`<span class="late">${project.overdue} late</span> · `
  }${project.open} open</span>
    <progress max="${
    total || 1
  }" value="${project.finished}" title="${project.finished} of ${total} finished"></progress>
    </summary>${foldedList(open, 20, toRow)}${page}</details></li>`;
}

/** The "Today", "Coming up" and "Projects" panels. */
export function taskPanels(data: DashboardData): Html[] {
  const today = data.now.day;
  const { Finished: finished, ...groups } = byUrgency(data.tasks, today);
  const toRow = (task: Task): Html => taskRow(data, task);
  const open = Object.values(groups).flat();
  const closed = finished.filter(({ closed }) => closed === today);
  const dueByToday = new Set([...groups.Overdue, ...groups["Due today"]]);
  const inFocus = open.filter((task) =>
    !dueByToday.has(task) && (task.priority === "P0" || task.status === "active" || data.unblocked.has(task.id))
  );
  const listed = new Set([...dueByToday, ...inFocus]);
  const rest = open.filter((task) => !listed.has(task)).sort((a, b) => ascending(a.due, b.due));
  const soon = addDays(today, SOON_DAYS);
  const byProject = Map.groupBy(open, ({ project }) => project);
  const projects = data.projects.filter(({ archived }) => !archived)
    .sort((a, b) => b.overdue - a.overdue || b.open - a.open);
  const archived = data.projects.length - projects.length;
  return [
    panel("today", "Today", closed.length > 0 && `${closed.length} finished`, [
      listed.size === 0 &&
      emptyMessage("Nothing is due.", open.length === 0 && `Ask ${data.agent.name} to add a task, and it shows here.`),
      group("Overdue", groups.Overdue, 5, toRow),
      group("Due today", groups["Due today"], 8, toRow),
      group("In focus", inFocus, 4, toRow),
      group("Finished today", closed, 3, toRow),
    ]),
    panel("upcoming", "Coming up", rest.length > 0 && counted(rest.length, "task"), [
      rest.length === 0 && emptyMessage("Nothing is waiting.", "Tasks are listed here by their due dates."),
      group(`Next ${SOON_DAYS} days`, rest.filter(({ due }) => due && due <= soon), 6, toRow),
      group("Later", rest.filter(({ due }) => due && due > soon), 3, toRow),
      group("No date", rest.filter(({ due }) => !due), 3, toRow),
    ]),
    panel("projects", "Projects", archived > 0 && `${archived} archived`, [
      projects.length === 0 && emptyMessage("No projects.", markup`Start one with the <code>project</code> skill.`),
      foldedList(projects, 8, (project) => projectRow(project, byProject.get(project.name) ?? [], toRow)),
    ]),
  ];
}
