/** Brings the work tree to a merged commit, in steps that the next run finishes if this one is killed. @module */
import { dirname } from "path";
import { readJson } from "../../home/derived_files.ts";
import { entries, ifPresent, realPath, replaceFile } from "../../home/disk.ts";
import { readText, removeFile, writeText } from "../../home/files.ts";
import type { Branch } from "../../home/git/branch.ts";
import { readIndex } from "../../home/git/index_file.ts";
import {
  type Change,
  changesBetween,
  hashBlob,
  isFile,
  MODES,
  readBlob,
  type Version,
} from "../../home/git/objects.ts";
import { type PathRules, readPathRules } from "../../home/git/path_rules.ts";
import type { Repository } from "../../home/git/repository.ts";
import { readAsCommitted } from "../../home/git/work_tree.ts";
import { bareHome, type Home } from "../../home/home.ts";
import { withLock } from "../../home/lock.ts";
import { withKnowledgeLock } from "../../knowledge/transaction.ts";
import { withSessionsLock } from "../../sessions/edit.ts";
import { commitAuthor } from "../../home/git/author.ts";
import { needsApproval } from "./incoming.ts";
import { mergeContext, sideAt } from "./merge/context.ts";
import { conflictPath } from "./merge/merge_commits.ts";
import { type Extra, mergeFile, withExtra } from "./merge/merge_file.ts";
import { CHECKOUT, readHeld, writeHeld } from "./state.ts";

/** Runs `work` while nothing else of Kevin's writes a page, a task or a session. */
export function withContentLocks<T>(home: Home, work: () => Promise<T>): Promise<T> {
  return withKnowledgeLock(home, () => withLock(home, "tasks", () => withSessionsLock(home, work)));
}

/** Makes a merge's changes to other files in the work tree. */
export function writeExtras(home: Home, extras: Extra[]): void {
  for (const extra of extras) writeText(home, extra.path, withExtra(readText(home, extra.path), extra));
}

function removeWithEmptyFolders(root: string, path: string): void {
  Deno.removeSync(`${root}/${path}`);
  // The folders near the top are the home's layout, and stay.
  for (
    let folder = dirname(path);
    folder.split("/").length > 3 || folder.startsWith("projects/");
    folder = dirname(folder)
  ) {
    if (entries(`${root}/${folder}`).length > 0) return;
    Deno.removeSync(`${root}/${folder}`);
  }
}

/** Whether a file could be written at this path without following a link or replacing anything on the way to it. */
function isReachable(file: string): boolean {
  const folder = dirname(file);
  const info = ifPresent(() => Deno.lstatSync(folder));
  return info ? info.isDirectory && realPath(folder) === folder : isReachable(folder);
}

const isHollow = (folder: string): boolean =>
  entries(folder).every(({ name, isDirectory }) => isDirectory && isHollow(`${folder}/${name}`));

/** Makes one change on disk. A file that is no longer as `before` says is merged, so no edit is lost. */
async function writeChange(
  home: Home,
  repository: Repository,
  rules: PathRules,
  { path, before, after }: Change,
): Promise<void> {
  if (after?.mode === MODES.submodule || (!after && before?.mode === MODES.submodule)) return;
  const file = `${home.root}/${path}`;
  const bytes = after && await readBlob(repository, after.oid);
  const setAside = (): void => after && replaceFile(`${home.root}/${conflictPath({ path, version: after })}`, bytes!);
  if (!isReachable(file)) return setAside();
  const info = ifPresent(() => Deno.lstatSync(file));
  if (info?.isDirectory && !(after && isHollow(file))) return setAside();
  if (info?.isDirectory) Deno.removeSync(file, { recursive: true });
  const present = info?.isSymlink
    ? new TextEncoder().encode(Deno.readLinkSync(file))
    : info?.isFile
    ? await readAsCommitted(repository, rules, path, before)
    : undefined;
  const oid = present && await hashBlob(present);
  const write = (content: Uint8Array, { mode }: Version): void => {
    if (info?.isSymlink || (present && mode === MODES.link)) Deno.removeSync(file);
    if (mode === MODES.link) {
      Deno.mkdirSync(dirname(file), { recursive: true });
      return Deno.symlinkSync(new TextDecoder().decode(content), file);
    }
    const hasCrlf = info?.isFile && present!.length < info.size;
    const permissions = info?.isFile ? info.mode! & 0o666 : 0o644;
    replaceFile(
      file,
      hasCrlf
        ? Uint8Array.from([...content].flatMap((byte, at) => byte === 10 && content[at - 1] !== 13 ? [13, 10] : byte))
        : content,
      mode === MODES.program ? permissions | (permissions & 0o444) >> 2 : info?.isFile ? permissions : undefined,
    );
  };
  if (!after) return present && oid === before?.oid ? removeWithEmptyFolders(home.root, path) : undefined;
  if (oid === after.oid && after.mode === (before ?? after).mode) return;
  if (!present || oid === before?.oid || oid === after.oid) return write(bytes!, after);
  const base = isFile(before) ? await readBlob(repository, before.oid) : undefined;
  const merged = info?.isFile && isFile(after) &&
    await mergeFile(mergeContext(home), path, base, [sideAt(home, bytes!, 0), sideAt(home, present, Date.now())]);
  if (!merged) return setAside();
  write(new TextEncoder().encode(merged.text), after);
  writeExtras(home, merged.extras(path));
}

/** Makes changes on disk. The caller holds the content locks. */
export async function writeChanges(home: Home, repository: Repository, changes: Change[]): Promise<void> {
  const rules = await readPathRules(repository);
  // Removals come first, because a file may take the place of a folder, or of a name in another case.
  for (const change of changes.toSorted((a, b) => Number(!!a.after) - Number(!!b.after))) {
    await writeChange(home, repository, rules, change);
  }
}

/**
 * Finishes the checkout that is under way, if one is. The branch moves last, so a commit that the user makes after a
 * kill cannot undo what had yet to be written: the next sync merges it again.
 */
export async function finishCheckout({ root }: Home, repository: Repository, branch: Branch): Promise<void> {
  const home = bareHome(root);
  const plan = readJson<{ from: string; to: string; skipped: string[] }>(home, CHECKOUT);
  if (plan && plan.from === branch.tip) {
    const changes = await changesBetween(repository, plan.from, plan.to);
    const held = readHeld(home);
    const wanted = changes.filter(({ path }) => !plan.skipped.includes(path));
    for (const change of wanted) if (needsApproval(change)) held.getOrInsert(change.path, change.before);
    writeHeld(home, held);
    await withContentLocks(home, () => writeChanges(home, repository, wanted.filter(({ path }) => !held.has(path))));
    const index = await readIndex(repository, plan.from);
    for (const { path, after } of changes) index.set(path, after);
    await index.write();
    branch.move(plan.to, await commitAuthor(home, repository), "kevin history sync: merge");
  }
  removeFile(home, CHECKOUT);
}

/** Moves the branch and the work tree to a commit. The files at the `skipped` paths stay as they are. */
export function checkOut(
  home: Home,
  repository: Repository,
  branch: Branch,
  to: string,
  skipped: string[],
): Promise<void> {
  writeText(home, CHECKOUT, JSON.stringify({ from: branch.tip, to, skipped }));
  return finishCheckout(home, repository, branch);
}
