/** Finds every session that has turns after some moment, however long ago it started or however late it was stored. @module */
import { stat } from "../home/disk.ts";
import { cachePerFile } from "../home/file_cache.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { DAY_MS } from "../home/time.ts";
import { sessionFiles } from "./names.ts";
import { readSession, readSessionTail } from "./read.ts";
import { endedAt, type Session } from "./session.ts";

/** After an import or a clone every file is new, so their ends are read once and kept. */
const ENDS = `${LAYOUT.cache}/sessions/ends.json`;
/** The cache covers at least this period, so that the views of a day, a week and a sync share it. */
const CACHED_MS = 31 * DAY_MS;

/** The sessions with a turn at or after `since`, in epoch milliseconds. The one that ended first comes first. */
export async function sessionsActiveSince(home: Home, since: number): Promise<Session[]> {
  const earliest = Math.min(since, Date.now() - CACHED_MS) - 2 * DAY_MS;
  const candidates = sessionFiles(home).filter(({ path, day }) =>
    Date.parse(day) >= earliest || Number(stat(`${home.root}/${path}`)?.mtime) >= earliest
  );
  const ends = await cachePerFile(home, ENDS, candidates.map(({ path }) => path), (path) => {
    const session = readSessionTail(home, path);
    return session ? Date.parse(endedAt(session)) : 0;
  });
  return [...ends].filter(([, end]) => end >= since).sort(([, a], [, b]) => a - b)
    .flatMap(([path]) => readSession(home, path) ?? []);
}
