/** Small JSON files in the cache that spare a command from reading the home again. @module */
import { readJson, writeCache } from "../home/derived_files.ts";
import { stat } from "../home/disk.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { isStoreVisible } from "../home/secrets.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { VERSION } from "../home/version.ts";

/** The folder that holds them. */
export const KNOWLEDGE_CACHE = `${LAYOUT.cache}/knowledge`;

/** A change within one tick of the file system's clock leaves the same time, so a newer stamp proves nothing. */
const SETTLE_MS = 50;

/** Text that differs whenever a file, or the list of names in a folder, has changed. It is read as of `readAt`. */
export function changeStamp(home: Home, path: string, readAt: number = Date.now()): string {
  const info = stat(`${home.root}/${path}`);
  // Deno gives ctime in whole seconds. It is there for a copy that keeps the file's mtime.
  const [modified, changed] = [info?.mtime?.getTime() ?? 0, info?.ctime?.getTime()];
  const isFresh = modified > readAt - SETTLE_MS && modified < Date.now() + SETTLE_MS;
  return isFresh ? crypto.randomUUID() : `${info?.size}:${modified}:${changed}`;
}

/** Text that differs whenever what is redacted, or what may be read, has changed. */
export function rulesStamp(home: Home, readAt?: number): string {
  const store = isStoreVisible(home) ? [LAYOUT.keys, LAYOUT.account] : [];
  const paths = [LAYOUT.settings, LAYOUT.localSettings, `${LAYOUT.records}/forgotten/strings`, ...store];
  return fingerprint(VERSION + paths.map((path) => changeStamp(home, path, readAt)).join());
}

/** The result of `derive` for each path, worked out again only where `stampOf` gives something new. */
export async function perFile<T>(
  home: Home,
  name: string,
  paths: string[],
  derive: (path: string) => T | Promise<T>,
  stampOf: (path: string) => string = (path) => changeStamp(home, path),
): Promise<Map<string, T>> {
  const file = `${KNOWLEDGE_CACHE}/${name}.json`;
  const known = readJson<Record<string, [string, T]>>(home, file) ?? {};
  let isStale = Object.keys(known).length !== paths.length;
  const rows: [string, [string, T]][] = [];
  for (const path of paths) {
    const stamp = `${VERSION} ${stampOf(path)}`;
    const isKnown = known[path]?.[0] === stamp;
    isStale ||= !isKnown;
    rows.push([path, isKnown ? known[path]! : [stamp, await derive(path)]]);
  }
  if (isStale) writeCache(home, file, Object.fromEntries(rows));
  return new Map(rows.map(([path, [, value]]) => [path, value]));
}
