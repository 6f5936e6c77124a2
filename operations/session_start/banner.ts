/** The date for the model, and the few lines that the user sees when a session starts. @module */
import { LAYOUT } from "../../home/layout.ts";
import { clip, counted, oneLine } from "../../home/text.ts";
import { WEEKDAYS } from "../../home/time.ts";
import type { CatchUpResult } from "../../sessions/capture/catch_up.ts";

const MAX_FAILURES = 3;

interface BannerFacts {
  agent: { name: string; emoji: string };
  /** The project, in a linked folder. */
  project?: string;
  now: Temporal.ZonedDateTime;
  caughtUp?: CatchUpResult;
  failures: string[];
  /** What is wrong with the time zone in `USER.md`. */
  zoneWarning?: string;
  /** The lines that the other parts of the session start add. */
  lines: string[];
}

function day(now: Temporal.ZonedDateTime): string {
  return `${WEEKDAYS[now.dayOfWeek - 1]} ${now.toPlainDate()}`;
}

/** The day and time, in the user's zone. */
export function dateLine(now: Temporal.ZonedDateTime): string {
  return `Today is ${day(now)}, ${now.toPlainTime().toString({ smallestUnit: "minute" })} (${now.timeZoneId}).`;
}

/** Builds the banner's text. A repeated failure is shown once. */
export function banner({ agent, project, now, caughtUp, failures, zoneWarning, lines }: BannerFacts): string {
  const state = [`${clip(agent.emoji, 32)} ${clip(agent.name, 60)}`, ...project ? [clip(project, 60)] : [], day(now)];
  if (caughtUp?.sessions) state.push(`caught up on ${counted(caughtUp.sessions, "session")}`);
  if (caughtUp?.isComplete === false) state.push("still catching up in the background");
  const distinct = [...new Set(failures.toReversed())].reverse();
  const warnings = distinct.slice(-MAX_FAILURES).map((message) => `Failed: ${message}`);
  if (distinct.length > MAX_FAILURES) {
    warnings.push(
      `And ${counted(distinct.length - MAX_FAILURES, "earlier failure")}, in ${LAYOUT.logs}/failures.jsonl.`,
    );
  }
  if (zoneWarning) warnings.push(zoneWarning);
  return [state.join(" · "), ...warnings, ...lines].map(oneLine).join("\n");
}
