/** Small JSON files under the folder of traces, which only their owner can read. @module */
import { dirname } from "path";
import { DRAFT_SUFFIX, entries, ifPresent, stat } from "../../../home/disk.ts";

/** A day, in milliseconds. */
export const DAY_MS = 86_400_000;

/** Makes a folder, if it is missing. */
export function makeFolder(folder: string): void {
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Opens a file for reading and writing, creating it and its folder if needed. */
export function openFile(path: string, options: Deno.OpenOptions = {}): Deno.FsFile {
  makeFolder(dirname(path));
  return Deno.openSync(path, { read: true, write: true, create: true, mode: 0o600, ...options });
}

/** Writes a file whole or not at all. Unlike `replaceFile` it does not wait for the disk, which a search cannot afford. */
export function put(path: string, value: object): void {
  makeFolder(dirname(path));
  Deno.writeTextFileSync(path + DRAFT_SUFFIX, JSON.stringify(value), { mode: 0o600 });
  Deno.renameSync(path + DRAFT_SUFFIX, path);
}

/** The value in JSON text, or `undefined` when a crash or a full disk has cut it short. */
export function parsed<T>(text: string | undefined): T | undefined {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

/** A file's value, if it has one. */
export function get<T>(path: string): T | undefined {
  return parsed(ifPresent(() => Deno.readTextFileSync(path)));
}

/** Removes a file, and says whether this call was the one that did. */
export function remove(path: string): boolean {
  return ifPresent(() => (Deno.removeSync(path), true)) ?? false;
}

/** A file's value, given to one caller only. */
export function take<T>(path: string): T | undefined {
  const value = get<T>(path);
  return remove(path) ? value : undefined;
}

/** The finished files in a folder, in name order. */
export function filesIn(folder: string, prefix = ""): string[] {
  return entries(folder).filter(({ name }) => name.startsWith(prefix) && !name.endsWith(DRAFT_SUFFIX))
    .map(({ name }) => `${folder}/${name}`);
}

/** How much a folder may hold. */
export interface Bounds {
  days: number;
  files?: number;
  bytes?: number;
}

/** Removes a folder's oldest files until the rest are within the bounds. */
export function prune(folder: string, { days, files = Infinity, bytes = Infinity }: Bounds): void {
  const found = entries(folder).reverse().map(({ name }) => {
    const info = stat(`${folder}/${name}`);
    return { path: `${folder}/${name}`, time: info?.mtime?.getTime() ?? 0, size: info?.size ?? 0 };
  });
  for (const { path, time, size } of found.sort((a, b) => b.time - a.time)) {
    if (Date.now() - time > days * DAY_MS || --files < 0 || (bytes -= size) < 0) remove(path);
  }
}
