/** The home's pages: all markdown under `knowledge/` but raw material and the indexes. No YAML is loaded here. @module */
import { entries } from "../../home/disk.ts";
import { listFiles, locate } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { changeStamp, perFile, rulesStamp } from "../cache.ts";

/** Sessions, notes and lessons as they came in. */
export const RAW = `${LAYOUT.knowledge}/raw`;

/** Pages about the user. */
export const USER_PAGES = `${LAYOUT.knowledge}/user`;

/** Pages about everything else. */
export const CONCEPT_PAGES = `${LAYOUT.knowledge}/concepts`;

/** Where lines go that a compile takes out of the memory index, which has no room for them. */
export const MEMORY_HISTORY = `${LAYOUT.knowledge}/memory/replaced.md`;

/** What is listed of a page. */
export interface PageEntry {
  path: string;
  title: string;
  summary: string;
  /** The day of its newest fact, or else the day that it was last saved. */
  updated: string;
  /** Whether it was compiled from outside text. */
  untrusted: boolean;
}

/** Whether a path is in a folder that compiling writes. */
export function isCompiledPage(path: string): boolean {
  return [USER_PAGES, CONCEPT_PAGES].some((folder) => path.startsWith(`${folder}/`));
}

/** The path of every page. It does not walk the raw material. */
export function pagePaths(home: Home): string[] {
  return entries(locate(home, LAYOUT.knowledge, "read")).flatMap(({ name, isDirectory, isFile }) => {
    const path = `${LAYOUT.knowledge}/${name}`;
    if (name.startsWith(".") || path === RAW || home.denial(`${home.root}/${path}`, "read")) return [];
    return isDirectory ? listFiles(home, path) : isFile && name.endsWith(".md") ? [path] : [];
  }).filter((path) => ![LAYOUT.catalogue, LAYOUT.memory, MEMORY_HISTORY].includes(path));
}

/** Every page, most recently updated first. Titles and summaries are redacted. Only changed files are opened. */
export async function listPages(home: Home): Promise<PageEntry[]> {
  const rules = rulesStamp(home);
  let describe: ((path: string) => Promise<PageEntry>) | undefined;
  const pages = await perFile(home, "pages", pagePaths(home), async (path) => {
    describe ??= await (await import("./entry.ts")).pageDescriber(home);
    return describe(path);
  }, (path) => rules + changeStamp(home, path));
  return [...pages.values()].sort((a, b) => a.updated === b.updated ? 0 : a.updated < b.updated ? 1 : -1);
}
