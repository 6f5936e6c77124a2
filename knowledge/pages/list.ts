/**
 * Lists the home's pages: all documents under `knowledge/` except raw material and the indexes. The session-start hook
 * uses this module, so the YAML parser is loaded only when a page must be read.
 * @module
 */
import { OutOfTime } from "../../home/deadline.ts";
import { entries, isWithin } from "../../home/disk.ts";
import { isDocument, listDocuments } from "../../home/documents.ts";
import { cachePerFile } from "../../home/file_cache.ts";
import { locate } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { compareText } from "../../home/text.ts";
import { KNOWLEDGE_CACHE } from "../cache.ts";

/** Sessions, notes and lessons as they came in. */
export const RAW_FOLDER = `${LAYOUT.knowledge}/raw`;

/** Pages about the user. */
export const USER_PAGES = `${LAYOUT.knowledge}/user`;

/** Pages about everything else. */
export const CONCEPT_PAGES = `${LAYOUT.knowledge}/concepts`;

/**
 * The file that keeps the lines which a compile removes from the memory index. The index has no room for its own
 * history.
 */
export const MEMORY_HISTORY = `${LAYOUT.knowledge}/memory/replaced.md`;

/** Whether a path is that of a page, of an index under `knowledge/`, or of the memory index's history. */
export function isPagePath(path: string): boolean {
  return isDocument(path) && isWithin(path, LAYOUT.knowledge) && !isWithin(path, RAW_FOLDER);
}

/** A page as the catalogue and the dashboard list it. */
export interface PageEntry {
  /** Redacted, so it may lead nowhere: see `isRedactedPath`. */
  path: string;
  title: string;
  summary: string;
  /** The day of its newest fact, or else the day that it was last saved. */
  updated: string;
  /** Whether it was compiled from outside text. */
  untrusted: boolean;
  /** Whether its frontmatter says `pinned: true`, or it is named for an allergy. */
  isEssential: boolean;
  mentionsHealth: boolean;
  /** How many sessions and notes it was compiled from. */
  sources: number;
  /** The `linkKey` of each page that it links to. */
  links: string[];
}

/** Whether a path is in a folder that compiling writes. */
export function isCompiledPage(path: string): boolean {
  return [USER_PAGES, CONCEPT_PAGES].some((folder) => path.startsWith(`${folder}/`));
}

/** A folder and the readable ones below it, apart from `skipped`. */
export function foldersUnder(home: Home, folder: string, skipped: string): string[] {
  const subfolders = entries(locate(home, folder, "read"))
    .flatMap(({ name, isDirectory }) => isDirectory && name[0] !== "." ? [`${folder}/${name}`] : [])
    .filter((path) => path !== skipped && !home.denial(`${home.root}/${path}`, "read"));
  return [folder, ...subfolders.flatMap((path) => foldersUnder(home, path, skipped))];
}

/** The path of every page. It does not walk the raw material. */
export function pagePaths(home: Home): string[] {
  return entries(locate(home, LAYOUT.knowledge, "read")).flatMap(({ name, isDirectory, isFile }) => {
    const path = `${LAYOUT.knowledge}/${name}`;
    if (name.startsWith(".") || path === RAW_FOLDER || home.denial(`${home.root}/${path}`, "read")) return [];
    return isDirectory ? listDocuments(home, path) : isFile && isDocument(name) ? [path] : [];
  }).filter((path) => ![LAYOUT.catalogue, LAYOUT.memory, MEMORY_HISTORY].includes(path));
}

/** Every page, most recently updated first. Paths, titles and summaries are redacted. Only changed files are opened. */
export async function listPages(home: Home): Promise<PageEntry[]> {
  let describe: ((path: string) => Promise<PageEntry>) | undefined;
  const paths = pagePaths(home);
  const pages = await cachePerFile(home, `${KNOWLEDGE_CACHE}/pages.json`, paths, async (path) => {
    describe ??= await (await import("./entry.ts")).pageDescriber(home);
    return describe(path);
  });
  if (pages.size < paths.length) throw new OutOfTime("There was no time to read every page.");
  return [...pages.values()].sort((a, b) => compareText(b.updated, a.updated));
}
