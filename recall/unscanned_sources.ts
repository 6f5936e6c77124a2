/** Finds a few of the index's source files without the scan of the whole home that `sources.ts` makes. @module */
import { entries, ifAccessible } from "../home/disk.ts";
import { isDocument } from "../home/documents.ts";
import { fileInfo, listFiles, locate } from "../home/files.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { type Home, withoutFolders } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { withContinued } from "../sessions/recent.ts";
import type { IndexEntry } from "./entry.ts";

/** How many of the newest day folders are checked for sessions that the index lacks. */
const DAYS_CHECKED = 2;
/** How much text that the index lacks is worth reading while the user waits. */
const MAX_UNINDEXED_BYTES = 128 * 1024;
/** Opening and parsing a tiny file takes as long as reading this much text. */
const FILE_COST_BYTES = 1024;
/** The kernel dates a file by a clock that can be this far behind. */
const CLOCK_TICK_MS = 10;
const PAGE_FOLDERS = ["user", "concepts"].map((name) => `${LAYOUT.knowledge}/${name}`);

const filesIn = (home: Home, folder: string): string[] => ifAccessible(() => listFiles(home, folder, "")) ?? [];

/** Makes a function that finds the file of an index entry. It lists the likeliest folder first, and each only once. */
export function pathFinder(home: Home): (entry: IndexEntry) => string | undefined {
  const [paths, listed] = [new Map<string, string>(), new Set<string>()];
  const rest = withoutFolders(home, new Set([`${home.root}/${LAYOUT.sessions}`]));
  return ({ key, kind, days }) => {
    const folders = {
      session: [`${LAYOUT.sessions}/${days[0]?.[0]}`, LAYOUT.sessions],
      lesson: [LAYOUT.lessons],
      note: [LAYOUT.knowledge, LAYOUT.sessions],
      page: [LAYOUT.knowledge],
      report: [LAYOUT.reports],
      task: [LAYOUT.projects],
      project: [LAYOUT.projects],
    }[kind];
    for (const folder of folders) {
      if (paths.has(key) || listed.has(folder)) continue;
      listed.add(folder);
      for (const path of filesIn(folder === LAYOUT.knowledge ? rest : home, folder)) paths.set(fingerprint(path), path);
    }
    return paths.get(key);
  };
}

/**
 * The lessons, notes, pages and recent sessions that were written since `time`, newest first and as far as they are small.
 * The server indexes them within seconds, but a session's last turn comes just before its server
 * stops, and a command may be typed while none runs.
 */
export function writtenSince(home: Home, time: number, isWanted: (path: string) => boolean): string[] {
  const infoOf = (path: string): Deno.FileInfo | undefined => ifAccessible(() => fileInfo(home, path));
  // A move changes only the `ctime`, which Deno gives in whole seconds.
  const isNew = (info?: Deno.FileInfo): boolean =>
    Math.max(Number(info?.mtime), Number(info?.ctime)) >= time - CLOCK_TICK_MS;
  const days = (ifAccessible(() => entries(locate(home, LAYOUT.sessions, "read"))) ?? [])
    .filter(({ name }) => /^\d{4}-/.test(name)).slice(-DAYS_CHECKED).map(({ name }) => `${LAYOUT.sessions}/${name}`);
  const grown = [LAYOUT.lessons, LAYOUT.inbox, ...PAGE_FOLDERS].filter((folder) => isNew(infoOf(folder)));
  const paths = withContinued(home, [...days, ...grown].flatMap((folder) => filesIn(home, folder)));
  const files = paths.filter((path) => isDocument(path) && isWanted(path)).flatMap((path) => {
    const info = infoOf(path);
    return isNew(info) ? [{ path, size: info!.size, written: Number(info!.mtime) }] : [];
  });
  let room = MAX_UNINDEXED_BYTES;
  return files.sort((a, b) => b.written - a.written).flatMap(({ path, size }) => {
    if (size > room) return [];
    room -= Math.max(size, FILE_COST_BYTES);
    return [path];
  });
}
