/** Where task files are: `projects/<project>/tasks/<id>-<slug>.md`, and finished ones in `tasks/archive/`. @module */
import { entries, ifPresent, stat } from "../disk.ts";
import { fileInfo, locate, readText, RefusedPath } from "../files.ts";
import type { Home } from "../home.ts";
import { LAYOUT } from "../layout.ts";

/** The folder for a project's open or finished tasks. */
export function taskFolder(project: string, isArchive: boolean): string {
  return `${LAYOUT.projects}/${project}/tasks${isArchive ? "/archive" : ""}`;
}

/** The project that a task file is in. */
export function projectOf(path: string): string {
  return path.split("/", 2)[1]!;
}

function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof RefusedPath) return undefined;
    throw error;
  }
}

/** The names of the projects' folders. */
export function projectNames(home: Home): string[] {
  const root = locate(home, LAYOUT.projects, "read");
  return entries(root)
    .filter(({ name, isDirectory }) => isDirectory && !name.startsWith(".") && !home.denial(`${root}/${name}`, "read"))
    .map(({ name }) => name);
}

/**
 * A number that changes whenever a file or folder does, and is 0 for a missing one: its modification time, with a
 * fraction from its size and its change time. Deno gives that in whole seconds, but no editor can put it back.
 */
export function versionOf(info: Deno.FileInfo | undefined): number {
  return info ? Number(info.mtime) + ((info.size * 61 + Number(info.ctime) / 1000) % 2039 + 1) / 2048 : 0;
}

/**
 * The version to remember for what is about to be read. Clocks tick coarsely, on some disks in whole seconds, so what
 * has only just changed could change again and keep its version: that gets one which matches nothing.
 */
export function settled(version: number): number {
  return Math.abs(Date.now() - version) < (version % 1000 < 1 ? 2000 : 20) ? -1 : version;
}

/** A task file that has not been opened. */
export interface Listed {
  path: string;
  version(): number;
  /** Its text, with no check of the policy: only for a file that `readText` has read at this version. */
  reread(): string;
}

/** Each folder as it was last listed, by its real path, so that a server lists only those that have changed. */
const listings = new Map<string, { folder: string; version: number; files: Listed[]; folders: string[] }>();

function filesUnder(home: Home, folder: string): Listed[] {
  const real = unlessRefused(() => locate(home, folder, "read"));
  const version = real ? versionOf(stat(real)) : 0;
  if (!real || version === 0) return [];
  let listing = listings.get(real);
  if (listing?.version !== version || listing.folder !== folder) {
    listings.set(real, listing = { folder, version: settled(version), files: [], folders: [] });
    for (const { name, isDirectory, isFile } of ifPresent(() => Deno.readDirSync(real)) ?? []) {
      if (name.startsWith(".") || name === "README.md") continue;
      const [path, absolute] = [`${folder}/${name}`, `${real}/${name}`];
      const version = (): number => versionOf(isFile ? stat(absolute) : unlessRefused(() => fileInfo(home, path)));
      const reread = (): string =>
        (isFile ? ifPresent(() => Deno.readTextFileSync(absolute)) : readText(home, path)) ?? "";
      if (isDirectory) listing.folders.push(path);
      else if (name.endsWith(".md") || name.endsWith(".MD")) listing.files.push({ path, version, reread });
    }
  }
  return listing.files.concat(...listing.folders.map((child) => filesUnder(home, child)));
}

/**
 * Every task file, in no order. The policy's say on a single file is left to whoever opens it: judging thousands of
 * paths would cost more than listing them.
 */
export function taskFiles(home: Home): Listed[] {
  return ([] as Listed[]).concat(...projectNames(home).map((project) => filesUnder(home, taskFolder(project, false))));
}
