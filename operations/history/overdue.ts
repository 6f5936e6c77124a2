/** Whether work has gone unsaved or unpushed for days. The session-start hook asks, so it loads no git library. @module */
import { join } from "path";
import { readIfText } from "../../home/derived_files.ts";
import { entries, ifAccessible, isWithin, stat } from "../../home/disk.ts";
import { listDocuments } from "../../home/documents.ts";
import { currentBranch, indexedFiles, readRef, readReflog, trackingRef } from "../../home/git/state.ts";
import type { Home } from "../../home/home.ts";
import { CONTENT_FOLDERS, isDerived, LAYOUT } from "../../home/layout.ts";
import { counted } from "../../home/text.ts";
import { DAY_MS } from "../../home/time.ts";
import { EMPTY_SAVE } from "./state.ts";

/** How many days work may go unsaved or unpushed. */
const PATIENCE_DAYS = 3;

/** Whether a document is new, or a file is not as git last saw it. */
function hasUnsavedWork(home: Home, gitdir: string): boolean {
  const indexed = indexedFiles(gitdir);
  if (!indexed) return true;
  const hasNew = (folder: string): boolean =>
    listDocuments(home, folder).some((path) =>
      !indexed.has(path.normalize()) && !indexed.has(path) && !isDerived(path)
    );
  const isChanged = ([path, { size, seconds }]: [string, { size: number; seconds: number }]): boolean => {
    if (isWithin(path, ".state") || home.denial(join(home.root, path), "read")) return false;
    const info = ifAccessible(() => Deno.lstatSync(join(home.root, path)));
    return !info?.isDirectory && (info?.size !== size || Math.floor(Number(info.mtime) / 1000) !== seconds);
  };
  // The last day's sessions nearly always give the answer, so the rest is seldom listed.
  const lastDay = entries(join(home.root, LAYOUT.sessions)).findLast(({ isDirectory }) => isDirectory);
  return [...lastDay ? [`${LAYOUT.sessions}/${lastDay.name}`] : [], ...CONTENT_FOLDERS].some(hasNew) ||
    indexed.entries().some(isChanged);
}

/** When the oldest commit that the remote lacks was made. */
function unpushedSince(gitdir: string, own: string, tracking: string): number | undefined {
  // After a fetch the remote's ref is ahead, so the last commit that both have had is looked for in the two reflogs.
  const shared = new Set([readRef(gitdir, tracking), ...readReflog(gitdir, tracking).map(({ commit }) => commit)]);
  if (shared.has(readRef(gitdir, own))) return undefined;
  const log = readReflog(gitdir, own);
  const last = log.findLastIndex(({ commit, action }) => shared.has(commit) || action === "clone");
  return log.slice(last + 1).map(({ time }) => time).sort((a, b) => a - b)[0];
}

/** The banner's line for work that is overdue, if any is. */
export function overdueLine(home: Home, gitdir: string, now: number): string | undefined {
  const branch = currentBranch(gitdir);
  if (!branch) return undefined;
  const [own, tracking] = [`refs/heads/${branch}`, trackingRef(gitdir, branch)];
  const overdue = (time: number | undefined): string | undefined => {
    const days = Math.floor((now - time!) / DAY_MS);
    return days >= PATIENCE_DAYS ? counted(days, "day") : undefined;
  };
  const lastCommit = readReflog(gitdir, own).at(-1)?.time ?? Number(stat(join(gitdir, "HEAD"))?.mtime);
  const unsaved = overdue(lastCommit) && overdue(Math.max(lastCommit, Number(readIfText(home, EMPTY_SAVE)) || 0));
  if (unsaved && hasUnsavedWork(home, gitdir)) {
    return `Work is unsaved, and nothing has been saved for ${unsaved}. Run \`kevin history ${
      tracking ? "sync" : "save"
    }\`.`;
  }
  const unpushed = tracking && overdue(unpushedSince(gitdir, own, tracking));
  return unpushed ? `Work has gone unpushed for ${unpushed}. Run \`kevin history sync\`.` : undefined;
}
