/**
 * A working set lets a session's start check thousands of tasks or lessons by looking at a few hundred. It has the
 * stamps of the folders, and of the files that matter or changed lately. The others are unwatched: an edit in place to
 * one of those changes no folder, so only a full check finds it. A small collection has no unwatched file.
 * @module
 */
import { readJson, writeCache } from "./derived_files.ts";
import { ifAccessible, ifPresent, stat } from "./disk.ts";
import { fileStamp, isSettled } from "./file_stamp.ts";
import type { Home } from "./home.ts";
import { isObject } from "./json_value.ts";

/** Up to this many files that do not matter are all watched. Of more, only the latest `WATCHED_OF_MANY` are. */
export const MAX_ALL_WATCHED = 1000;
const WATCHED_OF_MANY = 100;
/** With more changed files than this, a full check is quicker, because it has a cache of its own. */
const MAX_CHANGED = 200;

/** Stamps by path. `null` stands for one that had not settled, and matches nothing. */
type Stamps = Record<string, number | null>;

/** A working set as it is cached. */
export interface WorkingSet<Data> {
  /** The rules and settings that it is valid for. */
  key: string;
  /** It differs after each save, so that what is made from the set can be cached under it. */
  version: string;
  /** When the last full check began, in milliseconds. */
  checkedAt: number;
  folders: Stamps;
  files: Stamps;
  unwatched: number;
  /** What was read from the watched files. It is kept only if there are others. */
  data?: Data;
}

/** A working set with the stamps that its paths have now. */
export interface CheckedSet<Data> extends WorkingSet<Data> {
  changedFiles: string[];
  /** `wasSettled` is false for a folder that may not have changed at all. */
  changedFolders: { path: string; wasSettled: boolean }[];
  isCurrent: boolean;
}

/** The names of the unwatched files in each folder, joined by `/`. They are read only when a folder has changed. */
interface Names {
  checkedAt: number;
  byFolder: Record<string, string>;
}

const namesPath = (cache: string): string => cache.replace(/\.json$/, "-names.json");
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/"));
const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

function stampOf(home: Home, path: string, readAt: number): number | null {
  const info = ifAccessible(() => stat(`${home.root}/${path}`));
  return isSettled(info?.mtime, readAt) ? fileStamp(info) : null;
}

function readSet<Data>(home: Home, cache: string): WorkingSet<Data> | undefined {
  const set = readJson<WorkingSet<Data>>(home, cache);
  return isObject(set?.folders) && isObject(set.files) ? set : undefined;
}

function readNames(home: Home, cache: string, { checkedAt }: WorkingSet<unknown>): Names["byFolder"] | undefined {
  const names = readJson<Names>(home, namesPath(cache));
  return names?.checkedAt === checkedAt && isObject(names.byFolder) ? names.byFolder : undefined;
}

/** Reads the working set in `cache`, if it has this key, and looks for changes to what it watches. */
export function checkWorkingSet<Data>(home: Home, cache: string, key: string): CheckedSet<Data> | undefined {
  const [set, now] = [readSet<Data>(home, cache), Date.now()];
  if (set?.key !== key) return undefined;
  const restamp = (stamps: Stamps): { path: string; wasSettled: boolean }[] =>
    Object.entries(stamps).flatMap(([path, before]) =>
      (stamps[path] = stampOf(home, path, now)) === before && before !== null
        ? []
        : { path, wasSettled: before !== null }
    );
  const [changedFolders, changedFiles] = [restamp(set.folders), restamp(set.files).map(({ path }) => path)];
  return { ...set, changedFolders, changedFiles, isCurrent: changedFolders.length + changedFiles.length === 0 };
}

/**
 * The files to read again: those that changed or are gone, and the new ones that `counts` accepts, which are watched
 * from now on. It is `undefined` when only a full check can tell, or the set is small enough for one.
 */
export function filesToRead(
  home: Home,
  cache: string,
  set: CheckedSet<unknown>,
  counts: (path: string, entry: Deno.DirEntry) => boolean,
): string[] | undefined {
  const names = set.changedFolders.length > 0 ? readNames(home, cache, set) : {};
  if (!set.data || !names) return undefined;
  const [paths, now] = [[...set.changedFiles], Date.now()];
  for (const { path: folder, wasSettled } of set.changedFolders) {
    const unwatched = new Set(names[folder]?.split("/"));
    for (const entry of ifPresent(() => Deno.readDirSync(`${home.root}/${folder}`)) ?? []) {
      if (unwatched.has(entry.name) || entry.name[0] === ".") continue;
      const path = `${folder}/${entry.name}`;
      if (path in set.files || path in set.folders || home.denial(`${home.root}/${path}`, "read")) continue;
      if (!counts(path, entry)) continue;
      if (entry.isDirectory) return undefined;
      set.files[path] = stampOf(home, path, now);
      paths.push(path);
    }
    // Nothing else explains the change, so an unwatched file has been replaced or removed.
    if (wasSettled && names[folder] && !paths.some((path) => folderOf(path) === folder)) return undefined;
  }
  return paths.length > MAX_CHANGED ? undefined : paths;
}

/** Saves a set whose `filesToRead` have been read into `data`, and returns it. */
export function updateWorkingSet<Data>(
  home: Home,
  cache: string,
  set: WorkingSet<Data>,
  data?: Data,
): WorkingSet<Data> {
  const { key, checkedAt, folders, files, unwatched } = set;
  const updated = { key, version: crypto.randomUUID(), checkedAt, folders, files, unwatched, data };
  writeCache(home, cache, updated);
  return updated;
}

/** Divides the files that do not matter, given latest first, into those to watch and the rest. */
export function splitByWatch<T>(latestFirst: T[]): [watched: T[], unwatched: T[]] {
  const count = latestFirst.length > MAX_ALL_WATCHED ? WATCHED_OF_MANY : Infinity;
  return [latestFirst.slice(0, count), latestFirst.slice(count)];
}

/** What a full check found. `checkedAt` is from before it listed or read anything. */
export interface FullCheck<Data> extends Pick<WorkingSet<Data>, "key" | "checkedAt" | "data"> {
  folders: string[];
  watched: string[];
  unwatched?: string[];
}

/** Saves the working set of a full check, and returns it. */
export function saveWorkingSet<Data>(home: Home, cache: string, check: FullCheck<Data>): WorkingSet<Data> {
  const { key, checkedAt, folders, watched, unwatched = [], data } = check;
  const stamps = (paths: string[]): Stamps =>
    Object.fromEntries(paths.map((path) => [path, stampOf(home, path, checkedAt)]));
  if (unwatched.length > 0 || stat(`${home.root}/${namesPath(cache)}`)) {
    const groups = [...Map.groupBy(unwatched, folderOf)].map((
      [folder, paths],
    ) => [folder, paths.map(nameOf).join("/")]);
    writeCache(home, namesPath(cache), { checkedAt, byFolder: Object.fromEntries(groups) } satisfies Names);
  }
  const set = { key, version: "", checkedAt, folders: stamps(folders), files: stamps(watched) };
  return updateWorkingSet(
    home,
    cache,
    { ...set, unwatched: unwatched.length },
    unwatched.length > 0 ? data : undefined,
  );
}

/** Empties a working set that cannot be made now, since the old one may hold text that has become secret. */
export function dropWorkingSet(home: Home, cache: string): void {
  saveWorkingSet(home, cache, { key: "", checkedAt: 0, folders: [], watched: [] });
}

/** Makes the next start read these files, which Kevin knows to matter, even if they were unwatched. */
export function watchAlso(home: Home, cache: string, paths: string[]): void {
  const set = paths.length > 0 ? readSet(home, cache) : undefined;
  const added = set?.data ? paths.filter((path) => !(path in set.files)) : [];
  for (const path of added) set!.files[path] = null;
  if (added.length > 0) updateWorkingSet(home, cache, set!, set!.data);
}

/** Returns a test for whether a file is unwatched in the set as it is now. */
export function unwatchedIn(home: Home, cache: string): (path: string) => boolean {
  const set = readSet(home, cache);
  const names = set && readNames(home, cache, set);
  return (path) => !!names && !(path in set.files) && `/${names[folderOf(path)]}/`.includes(`/${nameOf(path)}/`);
}

/** When a set was last checked in full, on the user's clock. */
export function lastFullCheck({ checkedAt }: WorkingSet<unknown>, now: Temporal.ZonedDateTime): string {
  const time = Temporal.Instant.fromEpochMilliseconds(checkedAt).toZonedDateTimeISO(now.timeZoneId);
  return time.toPlainDateTime().toString({ smallestUnit: "minute" }).replace("T", " ");
}
