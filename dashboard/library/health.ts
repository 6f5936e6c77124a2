/** What is wrong with a home, as far as its files show, and what the guard has refused. @module */
import { timeZoneWarning } from "../../home/identity.ts";
import { clip } from "../../home/text.ts";
import { DAY_MS } from "../../home/time.ts";
import type { CheckupFinding } from "../../hosts/checkup.ts";
import { HOST_NAMES } from "../../hosts/mod.ts";
import { readRefusals, type Refusal } from "../../policy/guard/refusal_log.ts";
import { readFailures } from "../../sessions/hook_failures.ts";
import { wiringAtStart } from "../../setup/at_start.ts";
import { readWiringState } from "../../setup/wiring_state.ts";
import { dayOf, timeOfDay } from "../../tasks/dates/days.ts";
import type { DocumentItem } from "./item.ts";
import { ifReadable, type Reader } from "./reader.ts";

/** Failures and refusals are shown for this many days. */
export const RECENT_DAYS = 14;
const MAX_REFUSALS = 200;

/** The names of the doctor's checks that the library makes itself, at every change. */
export const LIVE_CHECKS: readonly string[] = ["tasks", "documents", "time zone", "hook failures"];

/** A finding, under the name that the doctor gives it. */
export interface Problem extends CheckupFinding {
  /** `Home`, `Linked folders`, or a host's title. */
  area?: string;
  /** The file that it is about. */
  path?: string;
}

/** A day and a time of day in the user's time zone. */
export interface LocalTime {
  day: string;
  time: string;
}

/** An instant in the user's time zone. */
export function localTime(instant: string | number, zone: string): LocalTime {
  const local = new Date(instant).toTemporalInstant().toZonedDateTimeISO(zone);
  return { day: dayOf(local), time: timeOfDay(local) };
}

function isRecent({ at }: { at: string }): boolean {
  return Date.now() - Date.parse(at) < RECENT_DAYS * DAY_MS;
}

/** A finding with its text redacted. */
export async function redactProblem({ redact }: Reader, problem: Problem): Promise<Problem> {
  const { name, detail, fix } = problem;
  return {
    ...problem,
    name: await redact(name),
    detail: clip(await redact(detail), 1000),
    fix: fix && await redact(fix),
  };
}

/** The problems of the wiring, the time zone, the documents and the hooks. */
export async function fileProblems(reader: Reader, documents: DocumentItem[]): Promise<Problem[]> {
  const { home, zone } = reader;
  const host = readWiringState(home.root)?.hosts[0] ?? HOST_NAMES[0];
  const { banner = [] } = await wiringAtStart({ home, host, now: Temporal.Now.zonedDateTimeISO(zone) });
  const failures = readFailures(home).filter(isRecent).reverse().map(({ hook, message }) =>
    `${hook} failed: ${message}`
  );
  const warnings = (name: string, details: string[]): Problem[] =>
    [...new Set(details)].map((detail) => ({ name, status: "warn", detail }));
  const problems = [
    ...warnings("wiring", banner),
    ...warnings("time zone", [await ifReadable(() => timeZoneWarning(home)) ?? []].flat()),
    ...documents.flatMap(({ kind, problem, path }): Problem[] =>
      problem && kind !== "project" ? [{ name: "documents", status: "warn", detail: problem, path }] : []
    ),
    ...warnings("hook failures", failures),
  ];
  return Promise.all(problems.map((problem) => redactProblem(reader, problem)));
}

/** The guard's recent refusals, newest first. */
export function recentRefusals({ home, redact, zone }: Reader): Promise<(Refusal & LocalTime)[]> {
  return Promise.all(
    readRefusals(home).filter(isRecent).reverse().slice(0, MAX_REFUSALS).map(async (refusal) => ({
      ...refusal,
      ...localTime(refusal.at, zone),
      rule: await redact(refusal.rule),
      program: await redact(refusal.program),
    })),
  );
}
