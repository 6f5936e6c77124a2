/**
 * Changes several files all or none. New texts are first written beside their files under hidden names, which is
 * the only step that needs room on the disk. Renaming the journal then commits, and the rest is renames and
 * removals, which the next run finishes if this one is killed.
 * @module
 */
import { dirname } from "path";
import { readJson } from "../home/derived_files.ts";
import { DRAFT_SUFFIX, ifPresent, replaceFile, stat } from "../home/disk.ts";
import { KevinError, messageOf } from "../home/error.ts";
import { fileInfo, locate, move, readText, removeFile, writeText } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { withLock } from "../home/lock.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { dropLocalCopies, wasForgottenElsewhere } from "./forgotten_elsewhere.ts";

const STAGING = `${LAYOUT.local}/journal/staging.json`;
const COMMITTED = `${LAYOUT.local}/journal/committed.json`;

/** A file's text before and after. `undefined` means that there is no file. */
export interface Change {
  path: string;
  before?: string;
  after?: string;
}

interface Step {
  path: string;
  /** The fingerprint of the text that it replaces. */
  expected?: string;
  /** The hidden name of the new text. A removal has none. */
  staged?: string;
}

function printOf(text: string | undefined): string | undefined {
  return text === undefined ? undefined : fingerprint(text);
}

function stagedPath(home: Home, { path, staged }: Step): string {
  return `${dirname(locate(home, path, "write"))}/${staged}`;
}

/** A damaged journal has no steps, or it would stop every later write. */
function stepsIn(home: Home, journal: string): Step[] {
  return [readJson<Step[]>(home, journal) ?? []].flat().filter((step) => typeof step?.path === "string");
}

function discard(home: Home): void {
  for (const step of stepsIn(home, STAGING)) {
    if (!step.staged) continue;
    for (const suffix of ["", DRAFT_SUFFIX]) ifPresent(() => Deno.removeSync(stagedPath(home, step) + suffix));
  }
  removeFile(home, STAGING);
}

function finish(home: Home): void {
  for (const step of stepsIn(home, COMMITTED)) {
    if (step.staged && !stat(stagedPath(home, step))) continue;
    const current = printOf(readText(home, step.path));
    const wasEdited = current !== undefined && current !== step.expected;
    if (!step.staged) {
      if (!wasEdited) removeFile(home, step.path);
      continue;
    }
    // Someone edited the file between a crash and now. Neither text may be lost, so the new one goes beside it.
    const target = wasEdited ? step.path.replace(/(\.\w+)?$/, `-recovered-${step.staged.slice(1, 9)}$1`) : step.path;
    Deno.renameSync(stagedPath(home, step), locate(home, target, "write"));
  }
  removeFile(home, COMMITTED);
}

/** Whether a killed run left changes half made. */
export function isInterrupted(home: Home): boolean {
  return [STAGING, COMMITTED].some((path) => fileInfo(home, path));
}

/** Runs `work` while nothing else changes notes, lessons or pages, once what a killed run or a pull left is settled. */
export function withKnowledge<T>(home: Home, work: () => T | Promise<T>): Promise<T> {
  return withLock(home, "knowledge", () => {
    if (isInterrupted(home)) {
      discard(home);
      finish(home);
    }
    if (wasForgottenElsewhere(home)) dropLocalCopies(home);
    return work();
  });
}

/** Makes every change or none, inside `withKnowledge`. It refuses if any file is no longer as `before` says. */
export function transact(home: Home, changes: Change[]): void {
  const id = crypto.randomUUID();
  const steps = changes.map(({ path, before, after }, index): Step => ({
    path,
    expected: printOf(before),
    staged: after === undefined ? undefined : `.${id}-${index}${DRAFT_SUFFIX}`,
  }));
  const modes = changes.map(({ path }) => stat(locate(home, path, "write"))?.mode ?? undefined);
  try {
    writeText(home, STAGING, JSON.stringify(steps));
    for (const [index, { after }] of changes.entries()) {
      if (after !== undefined) replaceFile(stagedPath(home, steps[index]!), after, modes[index]);
    }
    const edited = changes.find(({ path, before }) => readText(home, path) !== before);
    if (edited) throw new KevinError(`${edited.path} was edited just now`);
    move(home, STAGING, COMMITTED);
  } catch (error) {
    discard(home);
    throw new KevinError(`Nothing was changed: ${messageOf(error)}. Try again once that is put right.`);
  }
  finish(home);
}
