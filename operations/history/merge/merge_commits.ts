/** Merges two commits in the object store, without touching the work tree. @module */
import { basename, dirname, extname } from "path";
import { isWithin, parentFolders } from "../../../home/disk.ts";
import {
  type Change,
  changesBetween,
  filesIn,
  isFile,
  isSame,
  MODES,
  readBlob,
  readCommit,
  readVersionText,
  type Version,
  versionAt,
  writeBlob,
  writeTree,
} from "../../../home/git/objects.ts";
import type { Repository } from "../../../home/git/repository.ts";
import type { Home } from "../../../home/home.ts";
import { timeZone } from "../../../home/identity.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { agreed } from "../../../home/merge/sides.ts";
import { finderForRecords } from "../../../home/redaction/forgotten.ts";
import { sourceKey } from "../../../knowledge/compile/sources.ts";
import { MEMORY_HISTORY } from "../../../knowledge/pages/list.ts";
import { outdatedFacts } from "../../../knowledge/pages/merge.ts";
import { isTaskPath } from "../../../tasks/edit/identity.ts";
import { mergedFolder } from "../../../tasks/edit/merge.ts";
import { deletionRecordPath } from "../../forget/deletion_records.ts";
import { noticeFile } from "../notices.ts";
import { conflictPrefix } from "../state.ts";
import { mergeContext } from "./context.ts";
import { sinceInHistory } from "./file_history.ts";
import { type Extra, type FileSide, type MergeContext, mergeFile, withExtra } from "./merge_file.ts";
import { pairFiles, type Pairing, type Placed } from "./pairing.ts";

/** Two commits to merge, and what each changed since their base. The first is this clone's. */
export interface Merge {
  repository: Repository;
  context: MergeContext;
  zone: string;
  commits: [string, string];
  changes: [Change[], Change[]];
  pairings: Pairing[];
}

/** What becomes of a file that both clones changed. */
export interface Settlement {
  /** It is absent when the file goes. */
  file?: Placed;
  extras: Extra[];
  /** The second side's version, when no rule could merge the two. `file` is then the first's. */
  unsettled?: Placed;
}

/** The records of forgotten strings that the merged home will have, by path. */
async function forgetRecords(repository: Repository, commit: string, incoming: Change[]): Promise<Map<string, string>> {
  const versions = new Map<string, Version | undefined>(await filesIn(repository, commit, LAYOUT.forgotten));
  for (const { path, after } of incoming) if (isWithin(path, LAYOUT.forgotten)) versions.set(path, after);
  const texts = new Map<string, string>();
  for (const [path, version] of versions) {
    if (isFile(version)) texts.set(path, (await readVersionText(repository, version))!);
  }
  return texts;
}

/** The facts that either commit has replaced in the memory index since `base`. */
async function outdatedInIndex(repository: Repository, base: string | undefined, commits: string[]): Promise<string[]> {
  const [was, ...sides] = await Promise.all([base, ...commits].map(async (commit) => {
    const read = async (path: string): Promise<string> =>
      commit && await readVersionText(repository, await versionAt(repository, commit, path)) || "";
    // The line in front keeps any frontmatter, which may be broken, from being parsed.
    return `.\n${await read(LAYOUT.memory)}\n${await read(MEMORY_HISTORY)}`;
  }));
  return sides.flatMap((text) => outdatedFacts(was!, text, LAYOUT.memory));
}

/** Works out what two commits changed since `base`, which is absent when they share no history. */
export async function openMerge(
  home: Home,
  repository: Repository,
  base: string | undefined,
  commits: Merge["commits"],
): Promise<Merge> {
  const changes: Merge["changes"] = [
    await changesBetween(repository, base, commits[0]),
    await changesBetween(repository, base, commits[1]),
  ];
  const pairings = await pairFiles(repository, changes);
  const records = pairings.length > 0 ? await forgetRecords(repository, commits[0], changes[1]) : new Map();
  const context = {
    ...mergeContext(home, finderForRecords(records)),
    outdatedInIndex: await outdatedInIndex(repository, base, commits),
  };
  return { repository, context, zone: timeZone(home), commits, changes, pairings };
}

function mergedPath(base: Placed | undefined, [a, b]: [Placed, Placed], text: string | undefined): string {
  const paths: [string, string, string] = [(base ?? a).path, a.path, b.path];
  // Where the sides disagree, the choice must not depend on which of them is this clone.
  const pick = (part: (path: string) => string): string =>
    agreed(...paths.map(part) as typeof paths)?.value ?? [part(a.path), part(b.path)].sort()[1]!;
  const isMovedTask = dirname(a.path) !== dirname(b.path) && paths.every(isTaskPath);
  const folder = (isMovedTask && text && mergedFolder(paths, text)) || pick(dirname);
  return folder === "." ? pick(basename) : `${folder}/${pick(basename)}`;
}

/** One clone removed a file that the other changed. Forgetting wins, and otherwise no work is lost. */
function settleRemoval({ changes, context }: Merge, base: Placed, kept: Placed, remover: 0 | 1): Settlement {
  const key = sourceKey(base.path);
  const wasForgotten = changes[remover].some(({ path, after }) =>
    after && (path === deletionRecordPath(key) || path.startsWith(`${LAYOUT.forgottenSessions}/${key}-`))
  );
  if (wasForgotten || isWithin(base.path, LAYOUT.records)) return { extras: [] };
  const notice = { path: kept.path, says: "was removed on one machine and changed on another. It stays" };
  return { file: kept, extras: [noticeFile(notice, context.today)] };
}

/** Settles one file that both clones changed. */
export async function settle(merge: Merge, { base, sides }: Pairing): Promise<Settlement> {
  const { repository, context, commits, zone } = merge;
  const [a, b] = sides;
  if (!a || !b) return a || b ? settleRemoval(merge, base!, (a ?? b)!, a ? 1 : 0) : { extras: [] };
  const mode = agreed(base?.version.mode, a.version.mode, b.version.mode)?.value ?? a.version.mode;
  const same = agreed(base?.version.oid, a.version.oid, b.version.oid)?.value;
  if (same) return { file: { path: mergedPath(base, [a, b], undefined), version: { oid: same, mode } }, extras: [] };
  const sideOf = async (placed: Placed, commit: string): Promise<FileSide> => ({
    bytes: await readBlob(repository, placed.version.oid),
    since: sinceInHistory(repository, { ...placed, commit: await readCommit(repository, commit) }, zone),
  });
  const merged = isFile(a.version) && isFile(b.version) && await mergeFile(
    context,
    mergedPath(base, [a, b], undefined),
    isFile(base?.version) ? await readBlob(repository, base.version.oid) : undefined,
    [await sideOf(a, commits[0]), await sideOf(b, commits[1])],
  );
  if (!merged) return { file: a, extras: [], unsettled: b };
  const path = mergedPath(base, [a, b], merged.text);
  const oid = await writeBlob(repository, new TextEncoder().encode(merged.text));
  return { file: { path, version: { oid, mode } }, extras: merged.extras(path) };
}

/** Where a version that could not be merged is kept. */
export function conflictPath({ path, version }: Placed): string {
  return conflictPrefix(path) + version.oid.slice(0, 7) + extname(path);
}

/** Writes the merged tree, and gives its id. */
export async function mergedTree(merge: Merge): Promise<string> {
  const { repository, commits: [ours], changes, pairings } = merge;
  const paired = new Set(pairings.flatMap(({ base, sides }) => [base?.path, sides[1]?.path]));
  const result = new Map(changes[1].filter(({ path }) => !paired.has(path)).map(({ path, after }) => [path, after]));
  const current = async (path: string): Promise<Version | undefined> =>
    result.has(path) ? result.get(path) : await versionAt(repository, ours, path);
  const extras: Extra[] = [];
  const setAside = (placed: Placed): void => {
    // A link is kept as a file that names its target.
    if (placed.version.mode !== MODES.submodule) {
      result.set(conflictPath(placed), { ...placed.version, mode: MODES.file });
    }
    const says = `was changed on two machines in ways that cannot be merged. The other version is ${
      conflictPath(placed)
    }`;
    extras.push(noticeFile({ path: placed.path, says }, merge.context.today));
  };
  for (const { sides: [own] } of pairings) if (own && !result.has(own.path)) result.set(own.path, undefined);
  for (const pairing of pairings) {
    const { file, unsettled, extras: own } = await settle(merge, pairing);
    const occupant = file && await current(file.path);
    if (file && occupant && !isSame(occupant, file.version)) setAside(file);
    else if (file) result.set(file.path, file.version);
    if (unsettled) setAside(unsettled);
    extras.push(...own);
  }
  // One clone may have made a file where the other made a folder.
  const ownFiles = changes[0].filter(({ path, after }) => after && (!result.has(path) || result.get(path))).map((
    { path },
  ) => path);
  const [files, folders] = [new Set(ownFiles), new Set(ownFiles.flatMap(parentFolders))];
  for (const [path, version] of [...result]) {
    if (!version || !(folders.has(path) || parentFolders(path).some((folder) => files.has(folder)))) continue;
    result.delete(path);
    setAside({ path, version });
  }
  for (const extra of extras) {
    const text = withExtra(await readVersionText(repository, await current(extra.path)), extra);
    result.set(extra.path, { oid: await writeBlob(repository, new TextEncoder().encode(text)), mode: MODES.file });
  }
  return await writeTree(repository, ours, [...result].map(([path, after]) => ({ path, after })));
}
