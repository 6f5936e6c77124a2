/** The sessions that ended last. @module */
import type { Home } from "../home/home.ts";
import { readJson, writeCache } from "../home/derived_files.ts";
import { LAYOUT } from "../home/layout.ts";
import { newestPaths, readEnding } from "./read.ts";
import { eachOnce, endedAt, type Session } from "./session.ts";

/** A file's name gives only its start, so the files that were last added to are noted here. */
const CONTINUED = `${LAYOUT.cache}/sessions/continued.json`;

/** How many more sessions are read than are wanted, since one that started earlier may have ended later. */
export const SPARE = 3;

function continuedPaths(home: Home): string[] {
  return [readJson(home, CONTINUED)].flat().map(String).filter((path) => path.startsWith(`${LAYOUT.sessions}/`));
}

/** Notes that a session, which may have started long ago, has new turns. */
export function noteContinued(home: Home, path: string): void {
  const paths = continuedPaths(home);
  if (paths[0] !== path) writeCache(home, CONTINUED, [...new Set([path, ...paths])].slice(0, SPARE));
}

/** The sessions that ended last, newest first. A long one comes with only its last turns. */
export function recentSessions(home: Home, count: number, newest = newestPaths(home, count + SPARE)): Session[] {
  const sessions = [...new Set([...continuedPaths(home), ...newest])]
    .flatMap((path) => readEnding(home, path) ?? [])
    .filter(({ turns }) => turns.length > 0)
    .sort((a, b) => Date.parse(endedAt(b)) - Date.parse(endedAt(a)));
  return eachOnce(sessions).slice(0, count);
}
