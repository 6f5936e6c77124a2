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
import { type HostName, MANIFESTS } from "../../hosts/mod.ts";
import { isBookmarkCurrent, readBookmark } from "./bookmark.ts";

const WATCH_LIST = `${LAYOUT.cache}/sessions/watch.json`;
/** A list expires, so that a change to an unwatched file, such as an old session's transcript, is found in time. */
const MAX_AGE_MS = 60 * 60_000;

/** A transcript or folder as a search found it. A missing one has a stamp and an `mtime` of 0. */
export interface SeenPath {
  host: HostName;
  path: string;
  stamp: number;
  mtime: number;
  /** Set on a transcript that is no file. Its host's folders change when it does. */
  isInDatabase?: true;
}

/** The paths to watch, as they were when a catch-up had captured everything. */
export interface WatchList {
  searchKey: string;
  /** When every transcript was last looked at. */
  at: number;
  /** Whether there are too many for a session's start to look at them all. The server then does that. */
  isLarge: boolean;
  folders: SeenPath[];
  transcripts: SeenPath[];
}

/** A cached search is valid only for the same paths of the home, the same links and the same transcript folders. */
export function searchKey(home: Home): string {
  const paths = [home.root, ...otherSpellings(home.root), ...readMoves(home.root).map(({ from }) => from)];
  return [...paths, linksText(readLinks()), ...MANIFESTS.flatMap(transcriptFolders)]
    .join("\n");
}

/** Sorts the most recently modified first. */
export function byNewest(a: SeenPath, b: SeenPath): number {
  return b.mtime - a.mtime;
}

/** The watch list, if it is for the present search. */
export function readWatchList(home: Home): WatchList | undefined {
  const list = readJson<WatchList>(home, WATCH_LIST);
  const isWhole = Array.isArray(list?.folders) && Array.isArray(list.transcripts);
  return isWhole && list.searchKey === searchKey(home) ? list : undefined;
}

/** Records a finished catch-up. */
export function writeWatchList(home: Home, list: Omit<WatchList, "searchKey">): void {
  writeCache(home, WATCH_LIST, { ...list, searchKey: searchKey(home) });
}

/** The watched folders that have changed. */
export function changedFolders({ folders }: WatchList): SeenPath[] {
  return folders.filter(({ path, stamp }) => fileStamp(stat(path)) !== stamp);
}

/** Whether no watched path has changed, apart from the transcripts that their own hooks have captured since. */
export function isCaughtUp(home: Home, list: WatchList): boolean {
  const isCaptured = ({ path, stamp, isInDatabase }: SeenPath): boolean => {
    const now = isInDatabase ? stamp : fileStamp(stat(path));
    return now === stamp || isBookmarkCurrent(home, readBookmark(home, path), now);
  };
  return (list.isLarge || Math.abs(Date.now() - list.at) < MAX_AGE_MS) && changedFolders(list).length === 0 &&
    list.transcripts.every(isCaptured);
}
