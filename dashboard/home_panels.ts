/** The dashboard's panels of reports, memory and health. @module */
import { LAYOUT } from "../home/layout.ts";
import { counted } from "../home/text.ts";
import { hostTitle } from "../hosts/mod.ts";
import { type Facts, RECENT_DAYS } from "./facts.ts";
import { type Html, linkTo, markup } from "./html.ts";
import { empty, group, panel, row, rows, spokenDay } from "./parts.ts";

function datedRow(entry: { path: string; title: string; summary: string }, day: string, today: string): Html {
  const after = markup`<time class="when">${spokenDay(day, today)}</time>`;
  return row({ path: entry.path, title: entry.title, detail: entry.summary, after, keywords: day });
}

/** The newest reports. */
export function reportsPanel({ reports, now }: Facts): Html {
  return panel(
    "reports",
    "Reports",
    reports.length > 0 && `${reports.length} stored`,
    reports.length > 0
      ? rows(reports, 3, (report) => datedRow(report, report.date, now.day))
      : empty("No reports yet.", "Ask for a morning briefing."),
  );
}

/** The pages, and what waits to be compiled into them. */
export function memoryPanel({ pages, compile, now }: Facts): Html {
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
        ? rows(pages, 3, (page) => datedRow(page, page.updated, now.day))
        : empty("No pages yet.", markup`The <code>sync</code> skill compiles sessions into pages.`),
    ],
  );
}

/** What needs mending, and what the guard has refused. */
export function healthPanel({ problems, refusals, lastSync, now }: Facts): Html {
  const synced = lastSync ? `Last sync: ${spokenDay(lastSync.day, now.day)}, ${lastSync.clock}` : "Not synced yet";
  return panel("health", "Health", synced, [
    problems.length === 0 && markup`<p class="note good">All is well. <code>kevin doctor</code> checks more.</p>`,
    markup`<div class="problems">${
      group("Problems", problems, 5, ({ text, path }) => row({ path, title: text }))
    }</div>`,
    refusals.length === 0 && empty("", `The guard has refused nothing in ${RECENT_DAYS} days.`),
    group("Guard refusals", refusals, 3, ({ program, decision, rule, host, day, clock }) =>
      row({
        title: `${decision === "deny" ? "Denied" : "Asked about"} ${program}`,
        detail: `${rule} · ${hostTitle(host)}`,
        after: markup`<time class="when">${day === now.day ? clock : spokenDay(day, now.day)}</time>`,
      })),
  ]);
}
