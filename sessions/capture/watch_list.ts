/**
 * The few files and folders that a new turn is likely to change. While none of them has changed, the session-start
 * hook does not search the hosts' transcript folders, however large they are.
 * @module
 */
import { readJson, writeCache } from "../../home/derived_files.ts";
import { stat } from "../../home/disk.ts";
import { fileStamp } from "../../home/file_stamp.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { linksText, readLinks } from "../../home/links.ts";
import { readMoves } from "../../home/moves.ts";
import { otherSpellings } from "../../home/spellings.ts";
import { transcriptFolders } from "../../hosts/manifest.ts";
import { MANIFESTS } from "../../hosts/mod.ts";

const WATCH_LIST = `${LAYOUT.cache}/sessions/watch.json`;
/** The list expires, so that a change to an unwatched file, such as an old session's transcript, is found in time. */
const MAX_AGE_MS = 60 * 60_000;
const MAX_PER_GROUP = 48;

/** A file or folder as a search found it. A missing one has a stamp and an `mtime` of 0. */
export interface SeenPath {
  path: string;
  stamp: number;
  mtime: number;
}

interface WatchList {
  searchKey: string;
  at: number;
  watched: { path: string; stamp: number }[];
}

/** A cached search is valid only for the same paths of the home, the same links and the same transcript folders. */
export function searchKey(home: Home): string {
  const paths = [home.root, ...otherSpellings(home.root), ...readMoves(home.root).map(({ from }) => from)];
  return [...paths, linksText(readLinks()), ...MANIFESTS.flatMap(transcriptFolders)]
    .join("\n");
}

/** Keeps only what a catch-up needs of a path's `stat`, since there may be thousands of them. */
export function seenPath(path: string, info: Deno.FileInfo | undefined): SeenPath {
  return { path, stamp: fileStamp(info), mtime: info?.mtime?.getTime() ?? 0 };
}

/** Sorts the most recently modified first. */
export function byNewest(a: SeenPath, b: SeenPath): number {
  return b.mtime - a.mtime;
}

/** Whether a recent catch-up captured everything, and no watched path has changed since. */
export function isCaughtUp(home: Home): boolean {
  const { searchKey: key, at = 0, watched } = readJson<Partial<WatchList>>(home, WATCH_LIST) ?? {};
  return key === searchKey(home) && Math.abs(Date.now() - at) < MAX_AGE_MS && Array.isArray(watched) &&
    watched.every(({ path, stamp }) => fileStamp(stat(path)) === stamp);
}

/** Records a finished catch-up. The list has all of `always`, and the most recently modified paths of each group. */
export function writeWatchList(home: Home, always: SeenPath[], ...groups: SeenPath[][]): void {
  const newest = groups.flatMap((group) => group.toSorted(byNewest).slice(0, MAX_PER_GROUP));
  const watched = [...always, ...newest].map(({ path, stamp }) => ({ path, stamp }));
  writeCache(home, WATCH_LIST, { searchKey: searchKey(home), at: Date.now(), watched } satisfies WatchList);
}
