/** Failures of the memory hooks, which must not stop a session and so are told in the next banner. @module */
import { stat, writeAll } from "../home/disk.ts";
import { messageOf } from "../home/error.ts";
import { writeText } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { readIfText } from "../home/derived_files.ts";
import { LAYOUT } from "../home/layout.ts";
import { appendLog, type Logged, readLog } from "../home/logs.ts";
import { loadRedactor, redactShapes } from "../home/redaction/mod.ts";
import { clip, oneLine } from "../home/text.ts";

const LOG = "failures";
const LAST_SHOWN = `${LAYOUT.local}/failures-shown`;

/** One failure of a hook. */
export interface Failure {
  hook: string;
  message: string;
  /** Set when the banner showed it as it happened. */
  isShown?: true;
}

/** The sentence for what a memory hook has thrown. Deno's advice, to run with more flags, does not apply. */
export function hookMessage(error: unknown): string {
  if (!(error instanceof Deno.errors.NotCapable)) return messageOf(error);
  return `${error.message.replace(/, run again.*/s, "")}, but Kevin's hooks read only the home and the hosts' own ` +
    "transcript folders. Use `kevin import` for a transcript that is elsewhere.";
}

/** Tells stderr what went wrong. */
export function tell(hook: string, message: string): void {
  writeAll(Deno.stderr, `kevin ${hook}: ${message}\n`);
}

/** Tells stderr and the log, redacted. It never throws: the failure may be that nothing can be written. */
export async function reportFailure(home: Home, hook: string, problem: string, isShown?: true): Promise<string> {
  const redact = await loadRedactor(home, "show").catch(() => redactShapes);
  const message = clip(oneLine(await redact(problem)), 600);
  tell(hook, message);
  try {
    appendLog(home, LOG, { hook, message, isShown } satisfies Failure);
  } catch (error) {
    tell(hook, `Cannot log that failure: ${messageOf(error)}`);
  }
  return message;
}

/** The logged failures of the memory hooks, oldest first. */
export function readFailures(home: Home): Logged<Failure>[] {
  return readLog<Failure>(home, LOG);
}

/** The failures that no banner has shown. They count as shown from now on. */
export function takeNewFailures(home: Home): Logged<Failure>[] {
  if (!["", ".old"].some((end) => stat(`${home.root}/${LAYOUT.logs}/${LOG}.jsonl${end}`))) return [];
  // Damage that sorts after every time would hide every failure from then on.
  const shown = /^20\d\d-[\d:.T-]+Z$/.exec(readIfText(home, LAST_SHOWN) ?? "")?.[0] ?? "";
  const failures = readFailures(home).filter(({ at, isShown }) => at > shown && !isShown);
  if (failures.length > 0) writeText(home, LAST_SHOWN, failures.map(({ at }) => at).sort().at(-1)!);
  return failures;
}
