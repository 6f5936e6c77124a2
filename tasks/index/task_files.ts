/** Lists task files, which are at `projects/<project>/tasks/<id>-<slug>.md`, or in `tasks/archive/` once finished. @module */
import { isConflictCopy } from "../../home/conflict_copy.ts";
import { ifAccessible, ifPresent, isWithin, stat } from "../../home/disk.ts";
import { isDocument, isReadme, wrongFormat } from "../../home/documents.ts";
import { fileStamp, isSettled } from "../../home/file_stamp.ts";
import { fileInfo, readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { findProjectFolders, type ProjectFolders } from "./project_folders.ts";

/** The folder of the caches that are made from tasks and reports. */
export const TASK_CACHE = `${LAYOUT.cache}/tasks`;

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
/** The files in each folder of tasks, if all have settled and none is a link. The watcher misses a change to a link's target. */
const reusableFolders = new Map<string, ListedFile[] | undefined>();
/** The result of the last walk of `projects/`. */
let lastWalk: { root: string; folders: ProjectFolders } | undefined;

/** Whether a file in a folder of tasks is one, or was probably meant as one. `path` is absolute. */
export function isTaskFile(path: string, { name, isFile }: Deno.DirEntry): boolean {
  return (isDocument(name) || (isFile && !!wrongFormat(name))) && !isReadme(name) && !isConflictCopy(path);
}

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
    for (const entry of ifPresent(() => Deno.readDirSync(real)) ?? []) {
      const { name, isDirectory, isFile } = entry;
      if (name[0] === ".") continue;
      if (isDirectory) listing.folders.push(name);
      else if (isTaskFile(`${real}/${name}`, entry)) {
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

/** The projects' folders. Given the paths that have `changed`, it walks them again only if one is outside the tasks. */
export function currentFolders(home: Home, changed?: Set<string>): ProjectFolders {
  const last = lastWalk?.root === home.root && !lastWalk.folders.hasLinks ? lastWalk.folders : undefined;
  const isHarmless = (path: string): boolean =>
    !isWithin(path, LAYOUT.projects) || path === LAYOUT.taskSummary ||
    last!.taskFolders.some((folder) => path.startsWith(`${folder.path}/`));
  const folders = last && changed?.values().every(isHarmless) ? last : findProjectFolders(home);
  lastWalk = { root: home.root, folders };
  return folders;
}

/**
 * Lists every task file, in no order. Given the paths that have `changed` since the last call, it stamps only those
 * again. Deny rules are applied to folders here, and to each file when it is opened, because checking thousands of
 * paths would cost more than listing them.
 */
export function listTaskFiles(home: Home, { taskFolders }: ProjectFolders, changed?: Set<string>): ListedFile[] {
  const paths = [...changed ?? []];
  return ([] as ListedFile[]).concat(
    ...taskFolders.map(({ path: folder, real }) => {
      const absolute = `${home.root}/${folder}`;
      const isWatched = changed && isWithin(folder, LAYOUT.projects) && !paths.some((path) => isWithin(folder, path));
      const known = isWatched && !paths.some((path) => isWithin(path, folder)) && reusableFolders.get(absolute);
      if (known) return known;
      const files = filesUnder(home, folder, real, isWatched ? changed : undefined);
      const isReusable = real === absolute && files.every(({ realPath, stamp }) => realPath && stamp > 0);
      reusableFolders.set(absolute, isReusable ? files : undefined);
      return files;
    }),
  );
}

/** The readable folders of tasks and those below them, as `listTaskFiles` last found them. */
export function listedFolders(home: Home, { taskFolders }: ProjectFolders): string[] {
  const under = (folder: string): string[] => {
    const listing = home.denial(`${home.root}/${folder}`, "read") ? undefined : listings.get(`${home.root}/${folder}`);
    return listing ? [folder, ...listing.folders.flatMap((name) => under(`${folder}/${name}`))] : [];
  };
  return taskFolders.flatMap(({ path }) => under(path));
}

/** Reads a file without checking the policy. Use it only for a file that `readText` has already read at this stamp. */
export function readUnchecked(home: Home, { path, realPath }: ListedFile): string {
  return (realPath ? ifPresent(() => Deno.readTextFileSync(realPath)) : readText(home, path)) ?? "";
}
