/** Reads and writes the small JSON files in the trace folder. Only their owner can read them. @module */
import { dirname } from "path";
import { DRAFT_SUFFIX, entries, ifPresent, stat } from "../../../home/disk.ts";
import { parseJson } from "../../../home/json_value.ts";
import { DAY_MS } from "../../../home/time.ts";

export function makePrivateFolder(folder: string): void {
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Opens a file for reading and writing, creating it and its folder if needed. */
export function openPrivateFile(path: string, options: Deno.OpenOptions = {}): Deno.FsFile {
  makePrivateFolder(dirname(path));
  return Deno.openSync(path, { read: true, write: true, create: true, mode: 0o600, ...options });
}

/** Writes a file atomically. Unlike `replaceFile` it does not sync to disk, which would slow a search. */
export function writeJsonFile(path: string, value: object): void {
  makePrivateFolder(dirname(path));
  Deno.writeTextFileSync(path + DRAFT_SUFFIX, JSON.stringify(value), { mode: 0o600 });
  Deno.renameSync(path + DRAFT_SUFFIX, path);
}

/** A file's JSON, or `undefined` if the file is missing or truncated. */
export function readJsonFile<T>(path: string): T | undefined {
  return parseJson(ifPresent(() => Deno.readTextFileSync(path)) ?? "") as T | undefined;
}

/** Removes a file. Returns false if it was already gone. */
export function removeFile(path: string): boolean {
  return ifPresent(() => (Deno.removeSync(path), true)) ?? false;
}

/** Reads and removes a file. If several processes try, only one gets the value. */
export function takeJsonFile<T>(path: string): T | undefined {
  const value = readJsonFile<T>(path);
  return removeFile(path) ? value : undefined;
}

/** The paths of a folder's files in name order, without those that are still being written. */
export function filesIn(folder: string, prefix = ""): string[] {
  return entries(folder).filter(({ name }) => name.startsWith(prefix) && !name.endsWith(DRAFT_SUFFIX))
    .map(({ name }) => `${folder}/${name}`);
}

interface RetentionLimits {
  days: number;
  files?: number;
  bytes?: number;
}

/** Removes a folder's oldest files until the rest are within the limits. */
export function pruneFolder(folder: string, { days, files = Infinity, bytes = Infinity }: RetentionLimits): void {
  const found = entries(folder).reverse().map(({ name }) => {
    const info = stat(`${folder}/${name}`);
    return { path: `${folder}/${name}`, time: info?.mtime?.getTime() ?? 0, size: info?.size ?? 0 };
  });
  for (const { path, time, size } of found.sort((a, b) => b.time - a.time)) {
    if (Date.now() - time > days * DAY_MS || --files < 0 || (bytes -= size) < 0) removeFile(path);
  }
}
