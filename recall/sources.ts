/** The files that the index is made from. @module */
import { isConflictCopy } from "../home/conflict_copy.ts";
import { ifAccessible, parentFolders } from "../home/disk.ts";
import { isDocument } from "../home/documents.ts";
import { fileStamp } from "../home/file_stamp.ts";
import { fileInfo, listFiles } from "../home/files.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { type Home, withoutFolders } from "../home/home.ts";
import { CONTENT_FOLDERS, isDerived, LAYOUT } from "../home/layout.ts";
import { ruleStamps } from "../home/rules_stamp.ts";
import { changedPaths } from "../home/watch.ts";
import { cachedDayListings } from "./day_listings.ts";

/** A markdown file, or a folder that could not be listed, as it was last seen. */
export interface SourceFile {
  path: string;
  stamp: number;
  /** Its `mtime`, in milliseconds. */
  modified: number;
  /** The watcher does not report changes to a link's target or in an unlisted folder, so every search checks those. */
  isUnwatched: boolean;
}

/**
 * Source files by a hash of their path. The index stores only this key, because a file's name can hold a secret too.
 */
export type Sources = Map<string, SourceFile>;

function sourceFile(path: string, info: Deno.FileInfo | undefined, isUnwatched: boolean): SourceFile {
  return { path, stamp: fileStamp(info), modified: info?.mtime?.getTime() ?? 0, isUnwatched };
}

function addSource(home: Home, sources: Sources, path: string): void {
  if (!isDocument(path) || isDerived(path) || path.includes("/node_modules/")) return;
  const file = `${home.root}/${path}`;
  const own = isConflictCopy(file) ? undefined : ifAccessible(() => Deno.lstatSync(file));
  const info = own?.isSymlink ? ifAccessible(() => fileInfo(home, path)) : own;
  if (info?.isFile) sources.set(fingerprint(path), sourceFile(path, info, own!.isSymlink));
}

function addFolder(home: Home, sources: Sources, folder: string): void {
  const addUnlisted = (path: string): void => {
    sources.set(fingerprint(path), sourceFile(path, ifAccessible(() => fileInfo(home, path)), true));
  };
  for (const path of ifAccessible(() => listFiles(home, folder, "", addUnlisted)) ?? []) addSource(home, sources, path);
}

/** Lists every markdown file that the home lets recall read. */
export function scanSources(home: Home): Sources {
  const sources: Sources = new Map();
  const days = cachedDayListings(home);
  for (const [folder, names] of days) {
    const relativeFolder = folder.slice(home.root.length + 1);
    for (const name of names) {
      const file = `${folder}/${name}`;
      const info = home.denial(file, "read") ? undefined : ifAccessible(() => Deno.lstatSync(file));
      const path = `${relativeFolder}/${name}`;
      if (info?.isFile) sources.set(fingerprint(path), sourceFile(path, info, false));
    }
  }
  const rest = withoutFolders(home, days);
  for (const folder of CONTENT_FOLDERS) addFolder(folder === LAYOUT.knowledge ? rest : home, sources, folder);
  return sources;
}

/** Returns the sources after checking these paths again. Each is a file or folder that is new, changed or deleted. */
function rescanPaths(home: Home, before: Sources, paths: Set<string>): Sources {
  const sources = new Map(before);
  // The files of one folder come together, so its answer is kept for the next.
  let last = { folder: "", isAffected: false };
  const isAffected = (path: string): boolean => {
    const end = path.lastIndexOf("/");
    if (end !== last.folder.length || !path.startsWith(last.folder)) {
      last = { folder: path.slice(0, end), isAffected: parentFolders(path).some((folder) => paths.has(folder)) };
    }
    return last.isAffected;
  };
  // A path that is not a known file may have been a folder.
  const unknown = [...paths].filter((path) => !sources.delete(fingerprint(path)));
  if (unknown.length > 0) { for (const [key, { path }] of sources) if (isAffected(path)) sources.delete(key); }
  for (const path of paths) {
    const info = ifAccessible(() => fileInfo(home, path) && Deno.lstatSync(`${home.root}/${path}`));
    if (info?.isDirectory) addFolder(home, sources, path);
    else if (info) addSource(home, sources, path);
  }
  return sources;
}

/** The result of the last scan. Its key includes the deny rules, because they decide what may be read. */
let lastScan: { key: string; sources: Sources; unwatched: string[] } | undefined;

/**
 * A home's sources, including every write that finished before this call. With a watcher, only changed paths are
 * checked, and the same object is returned if there are none.
 */
export async function currentSources(home: Home): Promise<Sources> {
  const changed = await changedPaths(home, "recall");
  const key = `${home.root}\n${ruleStamps(home).denies}`;
  const before = changed && lastScan?.key === key ? lastScan : undefined;
  const paths = new Set([...changed ?? [], ...before?.unwatched ?? []]);
  if (before && paths.size === 0) return before.sources;
  // The watcher reports each change only once, so if this scan fails, the next must be a full one.
  lastScan = undefined;
  const sources = before ? rescanPaths(home, before.sources, paths) : scanSources(home);
  const unwatched = [...sources.values()].filter(({ isUnwatched }) => isUnwatched).map(({ path }) => path);
  lastScan = { key, sources, unwatched };
  return sources;
}
