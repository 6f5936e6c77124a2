/** Logs the failures of hooks that must not stop a session. The next session's banner shows them. @module */
import { readIfText } from "../home/derived_files.ts";
import { stat, writeAll } from "../home/disk.ts";
import { messageOf } from "../home/error.ts";
import { writeText } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { appendLog, type Logged, readLog } from "../home/logs.ts";
import { clip, oneLine } from "../home/text.ts";

const LOG = "failures";
const LAST_SHOWN = `${LAYOUT.local}/failures-shown`;

interface Failure {
  hook: string;
  message: string;
  /** Set when the banner showed it as it happened. */
  isShown?: true;
}

/** The message for a hook's error. It replaces Deno's advice to run with more flags, which does not apply. */
export function hookErrorMessage(error: unknown): string {
  if (!(error instanceof Deno.errors.NotCapable)) return messageOf(error);
  return `${error.message.replace(/, run again.*/s, "")}, but Kevin's hooks read only the home and the hosts' own ` +
    "transcript folders. Use `kevin import` for a transcript that is elsewhere.";
}

export function printToStderr(hook: string, message: string): void {
  writeAll(Deno.stderr, `kevin ${hook}: ${message}\n`);
}

/** Redacts, prints, logs and returns a failure. It never throws, since the failure may be a full disk. */
export async function reportFailure(home: Home, hook: string, problem: string, isShown?: true): Promise<string> {
  const { loadRedactor, redactShapes } = await import("../home/redaction/mod.ts");
  const redact = await loadRedactor(home, "show").catch(() => redactShapes);
  const message = clip(oneLine(await redact(problem)), 600);
  printToStderr(hook, message);
  try {
    appendLog(home, LOG, { hook, message, isShown } satisfies Failure);
  } catch (error) {
    printToStderr(hook, `Cannot log that failure: ${messageOf(error)}`);
  }
  return message;
}

/** The logged failures of the memory hooks, oldest first. */
export function readFailures(home: Home): Logged<Failure>[] {
  return readLog<Failure>(home, LOG);
}

/** Returns the failures that no banner has shown, and marks them as shown. */
export function takeNewFailures(home: Home): Logged<Failure>[] {
  if (!["", ".old"].some((end) => stat(`${home.root}/${LAYOUT.logs}/${LOG}.jsonl${end}`))) return [];
  // The time is validated, because damaged text that sorted after every time would hide all later failures.
  const shown = /^20\d\d-[\d:.T-]+Z$/.exec(readIfText(home, LAST_SHOWN) ?? "")?.[0] ?? "";
  const failures = readFailures(home).filter(({ at, isShown }) => at > shown && !isShown);
  if (failures.length > 0) writeText(home, LAST_SHOWN, failures.map(({ at }) => at).sort().at(-1)!);
  return failures;
}
