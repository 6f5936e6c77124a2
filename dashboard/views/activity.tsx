/** The chart of sessions a day, by host. @module */
import { counted } from "../../home/text.ts";
import { HOST_NAMES, HOSTS } from "../../hosts/mod.ts";
import { addDays } from "../../tasks/dates/days.ts";
import { relativeDay, shortDay } from "./days.ts";
import { type JSX, useSite } from "./site.ts";

const DAYS = 30;
const CHART = { step: 12, bar: 8, height: 84 };

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

/** A stacked bar chart of the last 30 days. If those have no session, it shows the 30 up to the latest one. */
export function ActivityChart(): JSX.Element {
  const { today, sessions: { all, byDay } } = useSite().library;
  const latest = all[0]?.day || today;
  const last = latest > addDays(today, -DAYS) ? today : latest;
  const days = Array.from({ length: DAYS }, (_, index) => addDays(last, index + 1 - DAYS)).map((day) => ({
    day,
    counts: HOST_NAMES.map((name) => byDay.get(day)?.filter(({ host }) => host === name).length ?? 0),
  }));
  const peak = Math.max(...days.map(({ counts }) => sum(counts)));
  const unit = CHART.height / Math.max(4, peak);
  const totals = HOST_NAMES.map((_, host) => sum(days.map(({ counts }) => counts[host]!)));
  return (
    <figure>
      <svg
        viewBox={`0 0 ${(DAYS - 1) * CHART.step + CHART.bar} ${CHART.height + 3}`}
        role="img"
        aria-label={`${counted(sum(totals), "session")} in the ${DAYS} days to ${shortDay(last, today)}`}
      >
        {days.map(({ day, counts }, index) => (
          <g>
            <title>
              {shortDay(day, today)}:{" "}
              {HOST_NAMES.flatMap((name, host) => totals[host] ? `${counts[host]} in ${HOSTS[name].title}` : []).join(
                ", ",
              ) || "0"}
            </title>
            <rect x={index * CHART.step} y={CHART.height + 1} width={CHART.bar} height="2" rx="1" />
            {counts.map((count, host) =>
              count > 0 && (
                <rect
                  data-host={HOST_NAMES[host]}
                  x={index * CHART.step}
                  y={(CHART.height - sum(counts.slice(0, host + 1)) * unit).toFixed(1)}
                  width={CHART.bar}
                  height={Math.max(0.5, count * unit - 1).toFixed(1)}
                  rx="1.5"
                />
              )
            )}
          </g>
        ))}
      </svg>
      <div class="axis">
        <span>{shortDay(days[0]!.day, today)}</span>
        <span>at most {peak} a day</span>
        <span>{relativeDay(last, today)}</span>
      </div>
      <figcaption>
        {HOST_NAMES.map((name, host) =>
          totals[host]! > 0 && (
            <span class="key" data-host={name}>
              {HOSTS[name].title} <b>{totals[host]}</b>
            </span>
          )
        )}
      </figcaption>
    </figure>
  );
}
