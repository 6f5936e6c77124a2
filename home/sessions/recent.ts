/** The sessions that ended last. @module */
import { readText, writeText } from "../files.ts";
import type { Home } from "../home.ts";
import { LAYOUT } from "../layout.ts";
import { newestPaths, readEnding } from "./read.ts";
import { endedAt, type Session } from "./session.ts";

/** A file's name gives only its start, so the files that were last added to are noted here, one a line. */
const CONTINUED = `${LAYOUT.cache}/sessions/continued`;

/** How many more sessions are read than are wanted, since one that started earlier may have ended later. */
export const SPARE = 3;

function continuedPaths(home: Home): string[] {
  return (readText(home, CONTINUED) ?? "").split("\n").filter((path) => path.startsWith(`${LAYOUT.sessions}/`));
}

/** Notes that a session, which may have started long ago, has new turns. */
export function noteContinued(home: Home, path: string): void {
  const paths = continuedPaths(home);
  if (paths[0] !== path) writeText(home, CONTINUED, [...new Set([path, ...paths])].slice(0, SPARE).join("\n"));
}

/** The sessions that ended last, newest first. A long one comes with only its last turns. */
export function recentSessions(home: Home, count: number, newest = newestPaths(home, count + SPARE)): Session[] {
  return [...new Set([...continuedPaths(home), ...newest])]
    .flatMap((path) => readEnding(home, path) ?? [])
    .filter(({ turns }) => turns.length > 0)
    .sort((a, b) => Date.parse(endedAt(b)) - Date.parse(endedAt(a)))
    .slice(0, count);
}
