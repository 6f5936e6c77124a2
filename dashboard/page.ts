/** Renders the dashboard as one self-contained HTML file. @module */
import { sha256 } from "../home/hash.ts";
import { addDays, monthOf, weekdayOf } from "../tasks/dates/days.ts";
import { isFinished } from "../tasks/task.ts";
import { activityPanel } from "./activity_panel.ts";
import type { DashboardData } from "./data.ts";
import { healthPanel, memoryPanel, reportsPanel } from "./home_panels.ts";
import { Html, markup } from "./html.ts";
import { SCRIPT } from "./script.ts";
import { STYLE } from "./style.ts";
import { taskPanels } from "./task_panels.ts";

function headlineFigures({ tasks, compile, problems, now: { day: today } }: DashboardData): Html[] {
  const open = tasks.filter((task) => !isFinished(task));
  const weekAgo = addDays(today, -7);
  const table: [label: string, count: number, panel: string, isAlarm?: true][] = [
    ["Overdue", open.filter(({ due }) => due && due < today).length, "today", true],
    ["Due today", open.filter(({ due }) => due === today).length, "today"],
    ["Open", open.length, "projects"],
    ["Closed in 7 days", tasks.filter((task) => isFinished(task) && (task.closed ?? "") > weekAgo).length, "projects"],
    ["To compile", compile?.pending.total ?? 0, "memory"],
    ["Problems", problems.length, "health", true],
  ];
  return table.map(([label, count, panel, isAlarm]) =>
    markup`<a href="#${panel}"><b class="${
      count === 0 ? "zero" : isAlarm && "late"
    }">${count}</b> <span>${label}</span></a>`
  );
}

/** The content security policy entry that allows exactly this inline style or script. */
async function hashSource(source: string): Promise<string> {
  return `'sha256-${Uint8Array.fromHex(await sha256(source)).toBase64()}'`;
}

/** Renders the page. Its content security policy lets it load nothing, and run only its own script. */
export async function renderPage(data: DashboardData): Promise<string> {
  const { agent, now: { day, time } } = data;
  const policy = `default-src 'none'; base-uri 'none'; style-src ${await hashSource(
    STYLE,
  )}; script-src ${await hashSource(
    SCRIPT,
  )}`;
  return markup`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${agent.name} · ${day}</title><style>${new Html(STYLE)}</style></head>
    <body><header class="top">
      <div><p class="agent">${agent.emoji} ${agent.name} <span>as of ${time}</span></p>
      <h1>${weekdayOf(day)}, <span>${Number(day.slice(8))} ${monthOf(day)}</span></h1></div>
      <div class="tools" role="search">
        <label><input id="filter" type="search" placeholder="Filter" aria-label="Filter tasks, reports and pages" autocomplete="off"><kbd>/</kbd></label>
        <button id="theme" type="button" aria-label="Switch between light and dark" title="Light or dark"></button>
      </div>
    </header>
    <nav class="figures" aria-label="Summary">${headlineFigures(data)}</nav>
    <p id="matches" role="status"></p>
    <main><div>${taskPanels(data)}</div>
    <div>${[activityPanel, reportsPanel, memoryPanel, healthPanel].map((panel) => panel(data))}</div></main>
    <footer><span>Run <code>kevin dashboard</code> to refresh this page.</span>
    <span class="keys"><kbd>/</kbd> filter <kbd>j</kbd><kbd>k</kbd> move <kbd>Enter</kbd> open <kbd>Esc</kbd> clear</span></footer>
    <script>${new Html(SCRIPT)}</script></body></html>\n`.text;
}
