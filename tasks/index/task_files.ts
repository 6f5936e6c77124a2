/** Lists task files, which are at `projects/<project>/tasks/<id>-<slug>.md`, or in `tasks/archive/` once finished. @module */
import { entries, ifAccessible, ifPresent, stat } from "../../home/disk.ts";
import { fileStamp, isSettled } from "../../home/file_stamp.ts";
import { fileInfo, locate, readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";

/** The folder of the caches that are made from tasks and reports. */
export const TASK_CACHE = `${LAYOUT.cache}/tasks`;

/** The folder for a project's open or finished tasks. */
export function taskFolder(project: string, isArchive: boolean): string {
  return `${LAYOUT.projects}/${project}/tasks${isArchive ? "/archive" : ""}`;
}

/** The project that a task file is in. */
export function projectOf(path: string): string {
  return path.split("/", 2)[1]!;
}

/** The names of the projects' folders. */
export function projectNames(home: Home): string[] {
  const root = locate(home, LAYOUT.projects, "read");
  return entries(root)
    .filter(({ name, isDirectory }) => isDirectory && !name.startsWith(".") && !home.denial(`${root}/${name}`, "read"))
    .map(({ name }) => name);
}

/** A task file as the listing of its folder shows it. It has not been opened. */
export interface ListedFile {
  path: string;
  /** The file's `settledStamp`. */
  stamp: number;
  /** The absolute path, when no part of it is a link. */
  realPath?: string;
}

/**
 * A `fileStamp`, or `NaN` when the file changed too recently to be cached. `NaN` equals nothing, not even itself, so
 * such a file is read again.
 */
export function settledStamp(info: Deno.FileInfo | undefined, now: number): number {
  return isSettled(info?.mtime, now) ? fileStamp(info) : NaN;
}

/** The last listing of each folder, by its absolute path. A folder is read again only when its stamp has changed. */
const listings = new Map<string, { stamp: number; files: ListedFile[]; folders: string[] }>();
/** Each project's files, if all have settled and none is a link. The watcher misses a change to a link's target. */
const reusableProjects = new Map<string, ListedFile[] | undefined>();

/** The files in a folder and below it. `real` is where the folder is on disk. */
function filesUnder(home: Home, folder: string, real: string, changed: Set<string> | undefined): ListedFile[] {
  const absolute = `${home.root}/${folder}`;
  const info = home.denial(real, "read") ? undefined : stat(real);
  if (!info) return [];
  if (changed?.has(folder)) changed = undefined;
  const now = Date.now();
  const stamp = settledStamp(info, now);
  let listing = listings.get(absolute);
  if (listing?.stamp !== stamp) {
    const known = changed && new Map(listing?.files.map((file) => [file.path, file.stamp]));
    listing = { stamp, files: [], folders: [] };
    for (const { name, isDirectory, isFile } of ifPresent(() => Deno.readDirSync(real)) ?? []) {
      if (name[0] === "." || name === "README.md") continue;
      if (isDirectory) listing.folders.push(name);
      else if (name.endsWith(".md") || name.endsWith(".MD")) {
        const path = `${folder}/${name}`;
        const realPath = isFile && real === absolute ? `${real}/${name}` : undefined;
        listing.files.push({ path, stamp: known?.get(path) ?? 0, realPath });
      }
    }
    listings.set(absolute, listing);
  }
  for (const file of listing.files) {
    if (file.realPath && changed && file.stamp > 0 && !changed.has(file.path)) continue;
    const info = file.realPath ? stat(file.realPath) : ifAccessible(() => fileInfo(home, file.path));
    file.stamp = settledStamp(info, now);
  }
  return listing.files.concat(
    ...listing.folders.map((name) => filesUnder(home, `${folder}/${name}`, `${real}/${name}`, changed)),
  );
}

/**
 * Lists every task file, in no order. Given the paths that have `changed` since the last call, it stamps only those
 * again. Deny rules are applied to folders here, and to each file when it is opened, because checking thousands of
 * paths would cost more than listing them.
 */
export function listTaskFiles(home: Home, changed?: Set<string>): ListedFile[] {
  const isLink = (path: string): boolean => ifPresent(() => Deno.lstatSync(`${home.root}/${path}`))?.isSymlink ?? false;
  const touched = new Set([...changed ?? []].map(projectOf));
  const isLinked = isLink(LAYOUT.projects);
  return ([] as ListedFile[]).concat(
    ...projectNames(home).map((project) => {
      const folder = taskFolder(project, false);
      const absolute = `${home.root}/${folder}`;
      const known = changed && !touched.has(project) && reusableProjects.get(absolute);
      if (known) return known;
      const real = isLinked || isLink(folder) ? ifAccessible(() => locate(home, folder, "read")) : absolute;
      const isReplaced = changed?.has(`${LAYOUT.projects}/${project}`);
      const files = real ? filesUnder(home, folder, real, isReplaced ? undefined : changed) : [];
      const isReusable = real === absolute && files.every(({ realPath, stamp }) => realPath && stamp > 0);
      reusableProjects.set(absolute, isReusable ? files : undefined);
      return files;
    }),
  );
}

/** Reads a file without checking the policy. Use it only for a file that `readText` has already read at this stamp. */
export function readUnchecked(home: Home, { path, realPath }: ListedFile): string {
  return (realPath ? ifPresent(() => Deno.readTextFileSync(realPath)) : readText(home, path)) ?? "";
}
