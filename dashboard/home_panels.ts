/** The dashboard's panels of reports, memory and health. @module */
import { LAYOUT } from "../home/layout.ts";
import { counted } from "../home/text.ts";
import { hostTitle } from "../hosts/mod.ts";
import { emptyMessage, foldedList, group, listRow, panel, relativeDay } from "./components.ts";
import { type DashboardData, RECENT_DAYS } from "./data.ts";
import { type Html, linkTo, markup } from "./html.ts";

function datedRow(entry: { path: string; title: string; summary: string }, day: string, today: string): Html {
  const after = markup`<time class="when">${relativeDay(day, today)}</time>`;
  return listRow({ path: entry.path, title: entry.title, detail: entry.summary, after, keywords: day });
}

/** The panel that lists reports, newest first. */
export function reportsPanel({ reports, now }: DashboardData): Html {
  return panel(
    "reports",
    "Reports",
    reports.length > 0 && `${reports.length} stored`,
    reports.length > 0
      ? foldedList(reports, 3, (report) => datedRow(report, report.date, now.day))
      : emptyMessage("No reports yet.", "Ask for a morning briefing."),
  );
}

/** The panel that lists the knowledge pages, and counts what is waiting to be compiled. */
export function memoryPanel({ pages, compile, now }: DashboardData): Html {
  const { sessions = 0, notes = 0, lessons = 0 } = compile?.pending ?? {};
  const backlog = Object.entries({ session: sessions, note: notes, lesson: lessons })
    .filter(([, count]) => count > 0).map(([noun, count]) => counted(count, noun));
  return panel(
    "memory",
    "Memory",
    pages.length > 0 && markup`<a href="${linkTo(LAYOUT.memory)}">${counted(pages.length, "page")}</a>`,
    [
      backlog.length > 0 && markup`<p class="note">To compile: ${backlog.join(", ")}</p>`,
      pages.length > 0
        ? foldedList(pages, 3, (page) => datedRow(page, page.updated, now.day))
        : emptyMessage("No pages yet.", markup`The <code>sync</code> skill compiles sessions into pages.`),
    ],
  );
}

/** The panel that lists problems and the guard's recent refusals. */
export function healthPanel({ problems, refusals, lastSync, now }: DashboardData): Html {
  const synced = lastSync ? `Last sync: ${relativeDay(lastSync.day, now.day)}, ${lastSync.time}` : "Not synced yet";
  return panel("health", "Health", synced, [
    problems.length === 0 && markup`<p class="note good">All is well. <code>kevin doctor</code> checks more.</p>`,
    markup`<div class="problems">${
      group("Problems", problems, 5, ({ text, path }) => listRow({ path, title: text }))
    }</div>`,
    refusals.length === 0 && emptyMessage("", `The guard has refused nothing in ${RECENT_DAYS} days.`),
    group("Guard refusals", refusals, 3, ({ program, decision, rule, host, day, time }) =>
      listRow({
        title: `${decision === "deny" ? "Denied" : "Asked about"} ${program}`,
        detail: `${rule} · ${hostTitle(host)}`,
        after: markup`<time class="when">${day === now.day ? time : relativeDay(day, now.day)}</time>`,
      })),
  ]);
}
