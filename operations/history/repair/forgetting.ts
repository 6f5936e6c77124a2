/** Forgetting wins: what one clone forgot is taken out of whatever another wrote before it heard of that. @module */
import { readIfText } from "../../../home/derived_files.ts";
import { isWithin, stat } from "../../../home/disk.ts";
import { listFiles, writeText } from "../../../home/files.ts";
import type { Home } from "../../../home/home.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { type ForgottenFinder, loadForgotten } from "../../../home/redaction/forgotten.ts";
import { FORGOTTEN } from "../../../home/redaction/span.ts";
import { compileRecordPaths, formatRecord, type PageRecord, readRecord } from "../../../knowledge/compile/records.ts";
import { sourceKey } from "../../../knowledge/compile/sources.ts";
import { MEMORY_HISTORY, pagePaths } from "../../../knowledge/pages/list.ts";
import { withoutReplacedLines } from "../../../knowledge/pages/merge.ts";
import { lineFingerprint } from "../../../knowledge/pages/page.ts";
import { withKnowledgeLock } from "../../../knowledge/transaction.ts";
import type { HomeWithPolicy } from "../../../policy/open_home.ts";
import { forgetSession, readSession } from "../../../sessions/mod.ts";
import { sessionFiles } from "../../../sessions/names.ts";
import { readTombstones } from "../../../sessions/tombstone.ts";
import { readSearchable } from "../../forget/appearances.ts";
import { planDeletion } from "../../forget/deletion_plan.ts";
import { applyDeletion, deletedLines, DELETION_RECORDS } from "../../forget/deletion_records.ts";
import { rebuildDerived } from "../../forget/rebuild_derived.ts";
import { removeText } from "../../forget/remove_text.ts";
import { listHomeFiles, withoutDenyRules } from "../../forget/searched_files.ts";
import { withContentLocks } from "../checkout.ts";
import { forgottenIn } from "../merge/context.ts";
import { updateOldNames } from "./old_names.ts";

/** The keys of the forgotten sources that something still draws on, and the session files that should be gone. */
function findRevived(home: Home): { keys: Set<string>; sessions: Parameters<typeof forgetSession>[1][] } {
  const tombstones = Map.groupBy(readTombstones(home), ({ key }) => key);
  const isForgottenTurn = (key: string, id: string): boolean =>
    !!tombstones.get(key)?.some(({ ids }) => ids.includes(id));
  const files = sessionFiles(home).filter(({ key }) => tombstones.has(key));
  // A session may go on after it is forgotten, and its later turns are kept.
  const sessions = files.flatMap(({ path, key }) => {
    const session = readSession(home, path);
    const isBack = session?.turns.some(({ id, time }) =>
      isForgottenTurn(key, id) || tombstones.get(key)!.some(({ at }) => Date.parse(time) < at - 1000)
    );
    return isBack ? [session!] : [];
  });
  const isGone = (key: string): boolean =>
    tombstones.has(key)
      ? !files.some((file) => file.key === key)
      : !stat(`${home.root}/${key}`) && !!deletedLines(home, key);
  const compiled = compileRecordPaths(home).flatMap((path) => readRecord(home, path)?.covered ?? [])
    .filter(({ key, units }) => units.some((id) => isForgottenTurn(key, id)) || isGone(key));
  const cited = pagePaths(home).flatMap((path) =>
    readIfText(home, path)?.match(/(?<=^ +- "?)knowledge\/raw\/[^"\r\n]+/gm) ?? []
  );
  const keys = [
    ...sessions.map(({ path }) => sourceKey(path)),
    ...compiled.map(({ key }) => key),
    ...cited.map(sourceKey).filter(isGone),
  ];
  return { keys: new Set(keys), sessions };
}

/**
 * Two clones forget one session, and one then learns a line that went with it again, from another source. The merge
 * sees only that the other removed the line, so that source must be compiled once more.
 */
function recompileLost(home: Home, deleted: Set<string>): void {
  const isLost = (page: PageRecord, line: string): boolean =>
    deleted.has(line) &&
    ![page.path, MEMORY_HISTORY].some((path) =>
      readIfText(home, path)?.split(/\r?\n/).map(lineFingerprint).includes(line)
    );
  for (const path of deleted.size > 0 ? compileRecordPaths(home) : []) {
    const record = readRecord(home, path);
    const sources = record?.pages.filter((page) => page.lines.some((line) => isLost(page, line))).flatMap(({ from }) =>
      from
    );
    if (!record || !sources?.length) continue;
    const covered = record.covered.filter(({ key }) => !sources.includes(key));
    const pages = record.pages.map((page) => ({ ...page, lines: page.lines.filter((line) => !isLost(page, line)) }));
    writeText(home, path, formatRecord({ ...record, covered, pages }));
  }
}

/** The deleted lines that each page has learned again, from sources that are not forgotten. */
function relearnedLines(home: Home, deleted: Set<string>): Map<string, Set<string>> {
  const relearned = new Map<string, Set<string>>();
  for (const recordPath of deleted.size > 0 ? compileRecordPaths(home) : []) {
    const { covered = [], pages = [] } = readRecord(home, recordPath) ?? {};
    // A forgotten session that is still covered has gone on since, and those turns are kept.
    const isKept = (source: string): boolean =>
      covered.some(({ key }) => key === source) || !deletedLines(home, source);
    for (const { path, from, lines } of pages) {
      const again = deleted.intersection(new Set(lines));
      if (again.size > 0 && from.every(isKept)) relearned.set(path, again.union(relearned.get(path) ?? new Set()));
    }
  }
  return relearned;
}

/** Removes forgotten sessions and files again, with what was compiled from them. Says whether there was any. */
function forgetSources(policyHome: HomeWithPolicy): Promise<boolean> {
  const home = withoutDenyRules(policyHome);
  return withKnowledgeLock(home, async () => {
    const { keys, sessions } = findRevived(home);
    let isChanged = sessions.length > 0;
    for (const key of keys) {
      const plan = planDeletion(home, key, []);
      applyDeletion(home, plan);
      isChanged ||= plan.changes.length > 0;
    }
    for (const session of sessions) await forgetSession(home, session);
    // Another clone may have replaced a forgotten line, and so kept it under `## Replaced`.
    const lines = new Set(
      listFiles(home, DELETION_RECORDS, ".txt").flatMap((path) => readIfText(home, path)?.split(/\s+/) ?? []),
    );
    const relearned = relearnedLines(home, lines);
    for (const path of lines.size > 0 ? [...pagePaths(home), MEMORY_HISTORY] : []) {
      const before = readIfText(home, path) ?? "";
      const kept = relearned.get(path === MEMORY_HISTORY ? LAYOUT.memory : path) ?? new Set();
      const after = withoutReplacedLines(before, lines.difference(kept));
      if (after !== before) writeText(home, path, after), isChanged = true;
    }
    recompileLost(home, lines);
    if (isChanged) await rebuildDerived(policyHome);
    return isChanged;
  });
}

async function forgetStrings(
  policyHome: HomeWithPolicy,
  find: ForgottenFinder,
  paths: string[],
): Promise<boolean> {
  const home = withoutDenyRules(policyHome);
  let isChanged = false;
  for (const path of paths) {
    if (!stat(`${home.root}/${path}`)) continue;
    const before = readSearchable(home, path).text;
    for (const text of await forgottenIn(before, find)) await removeText(policyHome, text, FORGOTTEN);
    isChanged ||= !stat(`${home.root}/${path}`) || readSearchable(home, path).text !== before;
  }
  return isChanged;
}

/**
 * Applies every forgetting again, and says whether that changed anything. `incoming` are the paths that came in, if
 * known. With `hasOtherChanges`, the repair has written more than those.
 */
export async function forgetAgain(
  home: HomeWithPolicy,
  incoming: string[] | undefined,
  hasOtherChanges: boolean,
): Promise<boolean> {
  if (!stat(`${home.root}/${LAYOUT.forgotten}`)) return false;
  const whole = withoutDenyRules(home);
  const find = loadForgotten(whole);
  // The names come first: a link to a renamed file is mended, where taking the text out of it would break it.
  const renamed = !!find && await withContentLocks(whole, () => updateOldNames(whole, find));
  const deleted = await forgetSources(home);
  const [isNew, changed] = [incoming?.some((path) => isWithin(path, LAYOUT.forgotten)) ?? true, new Set(incoming)];
  // Git has edited the committed files, and not this machine's logs, traces, backups and derived files.
  const paths = listHomeFiles(whole).editable.filter((path) =>
    isWithin(path, ".state")
      ? isNew && [LAYOUT.logs, LAYOUT.local].some((folder) => isWithin(path, folder))
      : isNew || hasOtherChanges || changed.has(path)
  );
  const removed = !!find && await forgetStrings(home, find, paths);
  if (isNew && !removed) await withKnowledgeLock(whole, () => rebuildDerived(home));
  return renamed || deleted || removed;
}
