/** Remembers which sessions each day's folder holds, since listing years of them takes as long as a search. @module */
import { readIfText, writeDerived } from "../home/derived_files.ts";
import { fileStamp, isSettled } from "../home/file_stamp.ts";
import { entries, ifAccessible } from "../home/disk.ts";
import { locate } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";

/** It lies beside the index, and so is erased with it. */
const FILE = `${LAYOUT.cache}/recall/days`;
/** A line is a folder's name, its stamp, and its files' names. A name that a person chose may hold a secret. */
const LINE = /^\d{4}-\d\d-\d\d\/\d+(?:\/\d{4}-[a-z]+-[\w-]+\.md)+$/;
/** With fewer days than this there is nothing to gain. */
const MIN_DAYS = 20;

function lineFor(folder: string, head: string): string | undefined {
  const files = ifAccessible(() => entries(folder)) ?? [];
  const line = [head, ...files.map(({ name }) => name)].join("/");
  return files.every(({ isFile }) => isFile) && LINE.test(line) ? line : undefined;
}

/** The names in each day's folder that holds nothing but sessions under Kevin's own names, by its absolute path. */
export function knownDays(home: Home): Map<string, string[]> {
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
