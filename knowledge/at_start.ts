import { readJson, writeCache } from "../home/derived_files.ts";
import { rulesStamp } from "../home/rules_stamp.ts";
import type { Briefing, StartingSession } from "../hosts/briefing.ts";
import { cacheKey, KNOWLEDGE_CACHE } from "./cache.ts";

/** Holds the last briefing, with the stamps of the rules and files that it and the catalogue were built from. */
const START_CACHE = `${KNOWLEDGE_CACHE}/start.json`;

/**
 * Gives a new session the newest lessons and refreshes the catalogue. If nothing has changed, it opens no lesson or
 * page.
 */
export async function knowledgeAtStart({ home }: StartingSession): Promise<Briefing> {
  // Both are taken first, so that a change made while the briefing is built invalidates it.
  const [readAt, rules] = [Date.now(), rulesStamp(home)];
  const stampOf = (paths: string[]): string => rules + paths.map((path) => cacheKey(home, path, readAt)).join();
  const last = readJson<{ watched: string[]; stamp: string; briefing: Briefing }>(home, START_CACHE);
  if (Array.isArray(last?.watched) && last.stamp === stampOf(last.watched)) return last.briefing;
  const { briefing, watched } = await (await import("./briefing.ts")).buildBriefing(home);
  writeCache(home, START_CACHE, watched ? { watched, stamp: stampOf(watched), briefing } : {});
  return briefing;
}
