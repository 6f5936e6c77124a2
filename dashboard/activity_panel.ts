/** The dashboard's chart of sessions a day, by host. @module */
import { counted } from "../home/text.ts";
import { HOST_NAMES, HOSTS } from "../hosts/mod.ts";
import { addDays } from "../tasks/dates/days.ts";
import { emptyMessage, panel, shortDay } from "./components.ts";
import type { DashboardData } from "./data.ts";
import { type Html, markup } from "./html.ts";

const DAYS = 30;
const CHART = { step: 12, bar: 8, height: 84 };

/** A stacked bar chart of the last 30 days. */
export function activityPanel({ sessions, now: { day: today } }: DashboardData): Html {
  if (sessions.length === 0) {
    return panel(
      "sessions",
      "Sessions",
      "",
      emptyMessage("No sessions yet.", markup`Bring in past ones with <code>kevin import</code>.`),
    );
  }
  const byDay = Map.groupBy(sessions, ({ day }) => day);
  const days = Array.from({ length: DAYS }, (_, index) => addDays(today, index + 1 - DAYS)).map((day) => ({
    day,
    counts: HOST_NAMES.map((name) => byDay.get(day)?.filter(({ host }) => host === name).length ?? 0),
  }));
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  const peak = Math.max(...days.map(({ counts }) => sum(counts)));
  const unit = CHART.height / Math.max(4, peak);
  const bars = days.map(({ day, counts }, index) => {
    const x = index * CHART.step;
    const segments = counts.map((count, host) =>
      count > 0 &&
      markup`<rect class="host-${host}" x="${x}" y="${
        (CHART.height - sum(counts.slice(0, host + 1)) * unit).toFixed(1)
      }"
        width="${CHART.bar}" height="${Math.max(0.5, count * unit - 1).toFixed(1)}" rx="1.5"/>`
    );
    const label = HOST_NAMES.map((name, host) => `${counts[host]} in ${HOSTS[name].title}`).join(", ");
    return markup`<g><title>${shortDay(day, today)}: ${label}</title>
      <rect class="base" x="${x}" y="${CHART.height + 1}" width="${CHART.bar}" height="2" rx="1"/>${segments}</g>`;
  });
  const totals = HOST_NAMES.map((_, host) => sum(days.map(({ counts }) => counts[host]!)));
  return panel(
    "sessions",
    "Sessions",
    `${sessions.length} stored`,
    markup`<figure>
    <svg viewBox="0 0 ${(DAYS - 1) * CHART.step + CHART.bar} ${CHART.height + 3}" role="img"
      aria-label="${counted(sum(totals), "session")} in the last ${DAYS} days">${bars}</svg>
    <div class="axis"><span>${
      shortDay(days[0]!.day, today)
    }</span><span>at most ${peak} a day</span><span>Today</span></div>
    <figcaption>${
      HOST_NAMES.map((name, host) =>
        markup`<span class="key host-${host}">${HOSTS[name].title} <b>${totals[host]}</b></span>`
      )
    }</figcaption>
    </figure>`,
  );
}
