/**
 * Changes several files in one transaction. Each new text is first staged beside its file under a hidden name, which is
 * the only step that needs disk space. Renaming the journal then commits the transaction. What remains is renames and
 * removals, which the next run completes if this one is killed.
 * @module
 */
import { dirname } from "path";
import { readJson } from "../home/derived_files.ts";
import { DRAFT_SUFFIX, ifPresent, replaceFile, stat } from "../home/disk.ts";
import { KevinError, messageOf } from "../home/error.ts";
import { fileInfo, locate, move, readText, removeFile, writeText } from "../home/files.ts";
import { fingerprint } from "../home/fingerprint.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { withLock } from "../home/lock.ts";
import { watchAlso } from "../home/working_set.ts";
import { LESSON_SET } from "./cache.ts";
import { dropUndoDataAndLeases, hasNewForgetRecords } from "./forgotten_elsewhere.ts";
import { isLessonPath } from "./lessons/read.ts";

const STAGING = `${LAYOUT.local}/journal/staging.json`;
const COMMITTED = `${LAYOUT.local}/journal/committed.json`;

/** A file's text before and after. `undefined` means that there is no file. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
}

interface JournalStep {
  path: string;
  /** The fingerprint of the text that this step replaces. */
  expected?: string;
  /** The hidden file name under which the new text is staged. A removal has none. */
  staged?: string;
}

function fingerprintOf(text: string | undefined): string | undefined {
  return text === undefined ? undefined : fingerprint(text);
}

function stagedPath(home: Home, { path, staged }: JournalStep): string {
  return `${dirname(locate(home, path, "write"))}/${staged}`;
}

/** A damaged journal is read as empty, because otherwise it would block every later write. */
function readJournal(home: Home, journal: string): JournalStep[] {
  return [readJson<JournalStep[]>(home, journal) ?? []].flat().filter((step) => typeof step?.path === "string");
}

function rollBack(home: Home): void {
  for (const step of readJournal(home, STAGING)) {
    if (!step.staged) continue;
    for (const suffix of ["", DRAFT_SUFFIX]) ifPresent(() => Deno.removeSync(stagedPath(home, step) + suffix));
  }
  for (const suffix of ["", DRAFT_SUFFIX]) removeFile(home, STAGING + suffix);
}

function rollForward(home: Home): void {
  for (const step of readJournal(home, COMMITTED)) {
    if (step.staged && !stat(stagedPath(home, step))) continue;
    const current = fingerprintOf(readText(home, step.path));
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

/** Whether a killed run left a transaction unfinished. */
export function isInterrupted(home: Home): boolean {
  return [STAGING, STAGING + DRAFT_SUFFIX, COMMITTED].some((path) => fileInfo(home, path));
}

/**
 * Runs `work` under the lock on notes, lessons and pages. It first recovers an interrupted transaction, and applies any
 * forget records that a pull brought.
 */
export function withKnowledgeLock<T>(home: Home, work: () => T | Promise<T>): Promise<T> {
  return withLock(home, "knowledge", () => {
    if (isInterrupted(home)) {
      rollBack(home);
      rollForward(home);
    }
    if (hasNewForgetRecords(home)) dropUndoDataAndLeases(home);
    return work();
  });
}

/**
 * Applies all of the changes or none. It refuses if a file no longer matches its `before`. Call it inside
 * `withKnowledgeLock`.
 */
export function transact(home: Home, changes: FileChange[]): void {
  const id = crypto.randomUUID();
  const steps = changes.map(({ path, before, after }, index): JournalStep => ({
    path,
    expected: fingerprintOf(before),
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
    rollBack(home);
    throw new KevinError(`Nothing was changed: ${messageOf(error)}. Try again once that is put right.`);
  }
  rollForward(home);
  watchAlso(home, LESSON_SET, changes.flatMap(({ path, before }) => before && isLessonPath(path) ? [path] : []));
}
