import { readJson, writeCache, writeDerived } from "../home/derived_files.ts";
import { stat } from "../home/disk.ts";
import { fileStamp, isSettled } from "../home/file_stamp.ts";
import type { Home } from "../home/home.ts";
import { rulesStamp } from "../home/rules_stamp.ts";
import type { Briefing, StartingSession } from "../hosts/briefing.ts";
import { COMPILE_RUNS, KNOWLEDGE_CACHE, SEEN_LESSONS } from "./cache.ts";

const START_CACHE = `${KNOWLEDGE_CACHE}/start.json`;

/** The knowledge part of a session's start. */
export interface KnowledgeBriefing extends Briefing {
  /** The short ids of the lessons that the context includes. */
  lessons: string[];
}

/** The briefing for each host and project, with the stamp of the rules and files that they were built from. */
interface StartCache {
  watched: string[];
  stamp: string;
  expires?: number;
  briefings: Record<string, KnowledgeBriefing>;
}

/** The sum of the files' stamps, or `NaN` if one changed too close to `readAt` to be cached. */
function sumOfStamps(home: Home, paths: string[], readAt: number): number {
  return paths.reduce((sum, path) => {
    const info = stat(`${home.root}/${path}`);
    return isSettled(info?.mtime, readAt) ? (sum + fileStamp(info)) % 2 ** 52 : NaN;
  }, 0);
}

/**
 * Gives a new session its lessons, shows the user those that are new, and refreshes the catalogue. If nothing has
 * changed, it opens no lesson or page.
 */
export async function knowledgeAtStart(start: StartingSession): Promise<KnowledgeBriefing> {
  const { home, host, project = "" } = start;
  // After a compaction or `/clear`, the model no longer has what a compile sent it.
  if (stat(`${home.root}/${COMPILE_RUNS}`)?.size) writeDerived(home, COMPILE_RUNS, "");
  // Both are taken first, so that a change made while the briefing is built invalidates it.
  const [readAt, rules] = [Date.now(), rulesStamp(home)];
  const stampOf = (paths: string[]): string =>
    [rules, fileStamp(stat(`${home.root}/${SEEN_LESSONS}`)), sumOfStamps(home, paths, readAt)].join();
  const key = `${host} ${project}`;
  const last = readJson<StartCache>(home, START_CACHE);
  const isFresh = !last?.expires || readAt < last.expires;
  const known = isFresh && Array.isArray(last?.watched) && last.stamp === stampOf(last.watched) ? last : undefined;
  const cached = known?.briefings?.[key];
  if (cached) return cached;
  const { briefing, news, watched, expires } = await (await import("./briefing.ts")).buildBriefing(start);
  if (start.isPreview) return briefing;
  const stamp = watched && stampOf(watched);
  const briefings = { ...stamp === known?.stamp && known?.briefings, [key]: briefing };
  // The old briefings are overwritten either way, because they may hold text that is now secret.
  writeCache(
    home,
    START_CACHE,
    stamp?.endsWith("NaN") === false ? { watched, stamp, expires: known?.expires ?? expires, briefings } : {},
  );
  return { ...briefing, banner: [...briefing.banner ?? [], ...news] };
}
