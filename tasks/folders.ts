/** Where task files are: `projects/<project>/tasks/<id>-<slug>.md`, and finished ones in `tasks/archive/`. @module */
import { entries, ifPresent, stat } from "../home/disk.ts";
import { RefusedPath } from "../home/error.ts";
import { fileInfo, locate, readText } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";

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
  if (!info) return 0;
  return info.mtime!.getTime() + ((info.size * 61 + info.ctime!.getTime() / 1000) % 2039 + 1) / 2048;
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
  version: number;
  /** Where it is on disk, if no link leads there. */
  direct?: string;
}

/** Each folder as it was last seen, so that a process which looks again sees only to what has changed. */
const listings = new Map<string, { version: number; files: Listed[]; folders: string[] }>();
/** The files of each project that has no link among them, and so no change of which a watcher says nothing. */
const unlinked = new Map<string, Listed[] | undefined>();

/** The files in a folder and below it. `real` is where the folder is on disk. */
function filesUnder(home: Home, folder: string, real: string, changed: Set<string> | undefined): Listed[] {
  const absolute = `${home.root}/${folder}`;
  const version = home.denial(real, "read") ? 0 : versionOf(stat(real));
  if (version === 0) return [];
  if (changed?.has(folder)) changed = undefined;
  let listing = listings.get(absolute);
  if (listing?.version !== version) {
    const known = changed && new Map(listing?.files.map((file) => [file.path, file.version]));
    listing = { version: settled(version), files: [], folders: [] };
    for (const { name, isDirectory, isFile } of ifPresent(() => Deno.readDirSync(real)) ?? []) {
      if (name[0] === "." || name === "README.md") continue;
      if (isDirectory) listing.folders.push(name);
      else if (name.endsWith(".md") || name.endsWith(".MD")) {
        const path = `${folder}/${name}`;
        const direct = isFile && real === absolute ? `${real}/${name}` : undefined;
        listing.files.push({ path, version: known?.get(path) ?? 0, direct });
      }
    }
    listings.set(absolute, listing);
  }
  for (const file of listing.files) {
    if (!file.direct) file.version = versionOf(unlessRefused(() => fileInfo(home, file.path)));
    else if (!changed || file.version === 0 || changed.has(file.path)) file.version = versionOf(stat(file.direct));
  }
  return listing.files.concat(
    ...listing.folders.map((name) => filesUnder(home, `${folder}/${name}`, `${real}/${name}`, changed)),
  );
}

/**
 * Every task file, in no order. Given the paths that have `changed` since the last call, it checks only those for an
 * edit. The policy's say on a single file is left to whoever opens it: judging thousands of paths would cost more than
 * listing them.
 */
export function taskFiles(home: Home, changed?: Set<string>): Listed[] {
  const isLink = (path: string): boolean => ifPresent(() => Deno.lstatSync(`${home.root}/${path}`))?.isSymlink ?? false;
  const touched = new Set([...changed ?? []].map(projectOf));
  const isLinked = isLink(LAYOUT.projects);
  return ([] as Listed[]).concat(
    ...projectNames(home).map((project) => {
      const folder = taskFolder(project, false);
      const absolute = `${home.root}/${folder}`;
      const known = changed && !touched.has(project) && unlinked.get(absolute);
      if (known) return known;
      const real = isLinked || isLink(folder) ? unlessRefused(() => locate(home, folder, "read")) : absolute;
      const isReplaced = changed?.has(`${LAYOUT.projects}/${project}`);
      const files = real ? filesUnder(home, folder, real, isReplaced ? undefined : changed) : [];
      unlinked.set(absolute, real === absolute && files.every(({ direct }) => direct) ? files : undefined);
      return files;
    }),
  );
}

/** A file's text, with no check of the policy: only for a file that `readText` has read at this version. */
export function reread(home: Home, { path, direct }: Listed): string {
  return (direct ? ifPresent(() => Deno.readTextFileSync(direct)) : readText(home, path)) ?? "";
}
