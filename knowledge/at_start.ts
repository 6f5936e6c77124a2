import { readJson, writeCache } from "../home/derived_files.ts";
import { changeStamp, KNOWLEDGE_CACHE, rulesStamp } from "./cache.ts";
import type { Briefing, Start } from "../hosts/briefing.ts";

/** The last briefing, with the stamps of all that it and the catalogue were made from. */
const LAST_START = `${KNOWLEDGE_CACHE}/start.json`;

/** Gives a new session the newest lessons, and keeps the catalogue current. While nothing has changed, it opens neither. */
export async function memoryAtStart({ home }: Start): Promise<Briefing> {
  const began = Date.now();
  const stampOf = (paths: string[]): string =>
    rulesStamp(home, began) + paths.map((path) => changeStamp(home, path, began)).join();
  const last = readJson<{ watched: string[]; stamp: string; briefing: Briefing }>(home, LAST_START);
  if (Array.isArray(last?.watched) && last.stamp === stampOf(last.watched)) return last.briefing;
  const { briefing, watched } = await (await import("./briefing.ts")).briefMemory(home);
  if (watched) writeCache(home, LAST_START, { watched, stamp: stampOf(watched), briefing });
  return briefing;
}
