/** The files that the index is made from. @module */
import { ifAccessible } from "../home/disk.ts";
import { fileStamp } from "../home/file_stamp.ts";
import { ruleStamps } from "../home/rules_stamp.ts";
import { changedPaths } from "../home/watch.ts";
import { fileInfo, listFiles } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { CONTENT_FOLDERS, LAYOUT } from "../home/layout.ts";
import { REPORT_INDEX } from "../tasks/reports/paths.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { knownDays } from "./day_listings.ts";

/** A markdown file as it was last seen. */
export interface Source {
  path: string;
  stamp: number;
  /** A link changes with its target, of which a watcher says nothing. */
  isLink: boolean;
}

/** Sources by their key, which is all that the index holds of a path: a file's name can have a secret in it too. */
export type Sources = Map<string, Source>;

/** They only repeat what other files say. */
const DERIVED: readonly string[] = [LAYOUT.catalogue, LAYOUT.taskSummary, REPORT_INDEX];

function addSource(home: Home, sources: Sources, path: string): void {
  const isMarkdown = path.endsWith(".md") || /\.(?:md|markdown)$/i.test(path);
  if (!isMarkdown || DERIVED.includes(path) || path.includes("/node_modules/")) return;
  const own = ifAccessible(() => Deno.lstatSync(`${home.root}/${path}`));
  const info = own?.isSymlink ? ifAccessible(() => fileInfo(home, path)) : own;
  if (info?.isFile) sources.set(fingerprint(path), { path, stamp: fileStamp(info), isLink: own!.isSymlink });
}

function addFolder(home: Home, sources: Sources, folder: string): void {
  for (const path of ifAccessible(() => listFiles(home, folder, "")) ?? []) addSource(home, sources, path);
}

/** Every source of a home. */
export function scanSources(home: Home): Sources {
  const sources: Sources = new Map();
  const days = knownDays(home);
  for (const [folder, names] of days) {
    const shown = folder.slice(home.root.length + 1);
    for (const name of names) {
      const file = `${folder}/${name}`;
      const info = home.denial(file, "read") ? undefined : ifAccessible(() => Deno.lstatSync(file));
      const path = `${shown}/${name}`;
      if (info?.isFile) sources.set(fingerprint(path), { path, stamp: fileStamp(info), isLink: false });
    }
  }
  const rest: Home = { ...home, denial: (path, access) => days.has(path) ? "known" : home.denial(path, access) };
  for (const folder of CONTENT_FOLDERS) addFolder(rest, sources, folder);
  return sources;
}

/** The sources after a new look at these files and folders, each of which is new, changed or gone. */
export function rescanPaths(home: Home, before: Sources, paths: Set<string>): Sources {
  const sources = new Map(before);
  const isAffected = (path: string): boolean =>
    paths.has(path) || (path.includes("/") && isAffected(path.slice(0, path.lastIndexOf("/"))));
  // What is not a known file may have been a folder.
  const unknown = [...paths].filter((path) => !sources.delete(fingerprint(path)));
  if (unknown.length > 0) { for (const [key, { path }] of sources) if (isAffected(path)) sources.delete(key); }
  for (const path of paths) {
    const info = ifAccessible(() => fileInfo(home, path) && Deno.lstatSync(`${home.root}/${path}`));
    if (info?.isDirectory) addFolder(home, sources, path);
    else if (info) addSource(home, sources, path);
  }
  return sources;
}

/** New rules change what may be read, so the policy is part of the key. */
let kept: { key: string; sources: Sources; links: string[] } | undefined;

/** A home's sources, with every write that finished before this call. Unchanged ones may be the same object. */
export async function currentSources(home: Home): Promise<Sources> {
  const changed = await changedPaths(home, "recall");
  const key = `${home.root}\n${ruleStamps(home).denies}`;
  const before = changed && kept?.key === key ? kept : undefined;
  const paths = new Set([...changed ?? [], ...before?.links ?? []]);
  if (before && paths.size === 0) return before.sources;
  // The changes are told only once, so a look that fails must be followed by a whole scan.
  kept = undefined;
  const sources = before ? rescanPaths(home, before.sources, paths) : scanSources(home);
  kept = { key, sources, links: [...sources.values()].filter(({ isLink }) => isLink).map(({ path }) => path) };
  return sources;
}
