/** Caches what is derived from each of the home's files, so that a command opens only the files that changed. @module */
import { mayReadMore } from "./deadline.ts";
import { readJson, writeCache } from "./derived_files.ts";
import { stat } from "./disk.ts";
import { fileStamp, isSettled } from "./file_stamp.ts";
import type { Home } from "./home.ts";
import { rulesStamp } from "./rules_stamp.ts";

/** The cache key of a file or folder. One that changed too close to `readAt` gets a key that never matches again. */
export function cacheKey(home: Home, path: string, readAt?: number): string {
  const info = stat(`${home.root}/${path}`);
  return isSettled(info?.mtime, readAt) ? String(fileStamp(info)) : crypto.randomUUID();
}

/**
 * The result of `derive` for each path, cached in `file`. It is computed again only when the path's key or the rules have
 * changed. At a hook's deadline, the paths that are still to be derived are left out.
 */
export async function cachePerFile<T>(
  home: Home,
  file: string,
  paths: string[],
  derive: (path: string) => T | Promise<T>,
  keyOf: (path: string) => string = (path) => cacheKey(home, path),
): Promise<Map<string, T>> {
  const rules = rulesStamp(home);
  const cached = readJson<Record<string, [string, T]>>(home, file) ?? {};
  let isStale = Object.keys(cached).length !== paths.length;
  const rows: [string, [string, T]][] = [];
  let [derived, hasTime] = [0, true];
  for (const path of paths) {
    const key = `${rules} ${keyOf(path)}`;
    const isHit = cached[path]?.[0] === key;
    isStale ||= !isHit;
    if (!isHit && !(hasTime &&= await mayReadMore(derived++))) continue;
    rows.push([path, isHit ? cached[path]! : [key, await derive(path)]]);
  }
  if (isStale) writeCache(home, file, Object.fromEntries(rows));
  return new Map(rows.map(([path, [, value]]) => [path, value]));
}
