import { dirname } from "path";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { newestPaths } from "./read.ts";
import { recentSessions, SPARE } from "./recent.ts";
import type { Session } from "./session.ts";
import { readDerived, stampOf, writeDerived } from "./capture/bookmark.ts";

interface Newest {
  paths: string[];
  /** Of the folders that were listed to find them. */
  stamps: string;
}

function stampsOf(home: Home, paths: string[]): string {
  return [LAYOUT.sessions, ...new Set(paths.map(dirname))].map((folder) => stampOf(`${home.root}/${folder}`)).join();
}

/** The sessions that ended last. Their folders, which may hold thousands of names, are listed only after a change. */
export function lastSessions(home: Home, count: number): Session[] {
  const known = readDerived<Newest>(home, "newest");
  if (Array.isArray(known?.paths) && known.stamps === stampsOf(home, known.paths)) {
    return recentSessions(home, count, known.paths);
  }
  const paths = newestPaths(home, count + SPARE);
  writeDerived(home, "newest", { paths, stamps: stampsOf(home, paths) } satisfies Newest);
  return recentSessions(home, count, paths);
}
