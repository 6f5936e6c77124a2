/** The dashboard's panels of tasks: today, by due date, and by project. @module */
import { addDays, daysBetween } from "../tasks/days.ts";
import { isFinished, type Task } from "../tasks/task.ts";
import { ascending, byUrgency, SOON_DAYS } from "../tasks/urgency.ts";
import { counted } from "../home/text.ts";
import type { Project } from "../tasks/projects.ts";
import type { Facts } from "./facts.ts";
import { type Html, linkTo, markup } from "./html.ts";
import { empty, group, panel, row, rows, spokenDay } from "./parts.ts";

function taskRow({ now: { day: today }, unblocked }: Facts, task: Task): Html {
  const late = task.due && !isFinished(task) ? daysBetween(task.due, today) : -1;
  const due = task.due && (late > 0 ? `${counted(late, "day")} late` : spokenDay(task.due, today));
  const waits = task.status === "blocked" && !unblocked.has(task.id) &&
    [...task.blocked_by, ...task.depends_on].join(", ");
  const state = unblocked.has(task.id) ? "unblocked" : task.status;
  return row({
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
  const page = project.path && markup`<a class="readme" href="${linkTo(project.path)}">Open the project's page</a>`;
  return markup`<li><details class="project group"><summary>
    <span class="title">${project.name}</span>
    <span class="detail">${
    project.overdue > 0 && markup`<span class="late">${project.overdue} late</span> · `
  }${project.open} open</span>
    <progress max="${
    total || 1
  }" value="${project.finished}" title="${project.finished} of ${total} finished"></progress>
    </summary>${rows(open, 20, toRow)}${page}</details></li>`;
}

/** The three panels, in order. */
export function taskPanels(facts: Facts): Html[] {
  const today = facts.now.day;
  const { Finished: finished, ...groups } = byUrgency(facts.tasks, today);
  const toRow = (task: Task): Html => taskRow(facts, task);
  const open = Object.values(groups).flat();
  const closed = finished.filter(({ closed }) => closed === today);
  const pressing = new Set([...groups.Overdue, ...groups["Due today"]]);
  const underWay = open.filter((task) =>
    !pressing.has(task) && (task.priority === "P0" || task.status === "active" || facts.unblocked.has(task.id))
  );
  const listed = new Set([...pressing, ...underWay]);
  const rest = open.filter((task) => !listed.has(task)).sort((a, b) => ascending(a.due, b.due));
  const soon = addDays(today, SOON_DAYS);
  const byProject = Map.groupBy(open, ({ project }) => project);
  const projects = facts.projects.filter(({ archived }) => !archived)
    .sort((a, b) => b.overdue - a.overdue || b.open - a.open);
  const archived = facts.projects.length - projects.length;
  return [
    panel("today", "Today", closed.length > 0 && `${closed.length} finished`, [
      listed.size === 0 &&
      empty("Nothing is due.", open.length === 0 && `Ask ${facts.agent.name} to add a task, and it shows here.`),
      group("Overdue", groups.Overdue, 5, toRow),
      group("Due today", groups["Due today"], 8, toRow),
      group("In focus", underWay, 4, toRow),
      group("Finished today", closed, 3, toRow),
    ]),
    panel("upcoming", "Coming up", rest.length > 0 && counted(rest.length, "task"), [
      rest.length === 0 && empty("Nothing is waiting.", "Tasks are listed here by their due dates."),
      group(`Next ${SOON_DAYS} days`, rest.filter(({ due }) => due && due <= soon), 6, toRow),
      group("Later", rest.filter(({ due }) => due && due > soon), 3, toRow),
      group("No date", rest.filter(({ due }) => !due), 3, toRow),
    ]),
    panel("projects", "Projects", archived > 0 && `${archived} archived`, [
      projects.length === 0 && empty("No projects.", markup`Start one with the <code>project</code> skill.`),
      rows(projects, 8, (project) => projectRow(project, byProject.get(project.name) ?? [], toRow)),
    ]),
  ];
}
