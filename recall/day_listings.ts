/** Caches the listing of each day's session folder, because listing years of them takes as long as a search. @module */
import { readIfText, writeDerived } from "../home/derived_files.ts";
import { entries, ifAccessible } from "../home/disk.ts";
import { fileStamp, isSettled } from "../home/file_stamp.ts";
import { locate } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";

/** The cache is in the index's folder, so erasing the index erases it too. */
const FILE = `${LAYOUT.cache}/recall/days`;
/**
 * A line holds a folder's name, its stamp and its file names. Only generated names match, as others may hold a secret.
 */
const LINE = /^\d{4}-\d\d-\d\d\/\d+(?:\/\d{4}-[a-z]+-[\w-]+\.md)+$/;
/** With fewer day folders than this, the cache saves no time. */
const MIN_DAYS = 20;

function lineFor(folder: string, head: string): string | undefined {
  const files = ifAccessible(() => entries(folder)) ?? [];
  const line = [head, ...files.map(({ name }) => name)].join("/");
  return files.every(({ isFile }) => isFile) && LINE.test(line) ? line : undefined;
}

/**
 * The file names in each day folder, by its absolute path. A folder is left out if it has just changed or holds
 * anything but sessions with generated names.
 */
export function cachedDayListings(home: Home): Map<string, string[]> {
  const known = new Map<string, string[]>();
  const top = `${home.root}/${LAYOUT.sessions}`;
  const days = ifAccessible(() => locate(home, LAYOUT.sessions, "read") === top ? entries(top) : []) ?? [];
  if (days.length < MIN_DAYS) return known;
  const before = ifAccessible(() => readIfText(home, FILE)) ?? "";
  const saved = new Map(before.split("\n").map((line) => [line.slice(0, 10), line]));
  const lines: string[] = [];
  for (const { name } of days) {
    const folder = `${top}/${name}`;
    const info = home.denial(folder, "read") ? undefined : ifAccessible(() => Deno.lstatSync(folder));
    if (!info?.isDirectory || !isSettled(info.ctime)) continue;
    const head = `${name}/${fileStamp(info)}`;
    const line = saved.get(name)?.startsWith(`${head}/`) ? saved.get(name) : lineFor(folder, head);
    if (line === undefined) continue;
    lines.push(line);
    known.set(folder, line.slice(head.length + 1).split("/"));
  }
  if (lines.join("\n") !== before) ifAccessible(() => writeDerived(home, FILE, lines.join("\n")));
  return known;
}
