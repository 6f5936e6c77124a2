/** Git's index, which lists the tracked files and remembers how each looked on disk. @module */
import { GitIndexManager } from "isomorphic-git/managers";
import { FileSystem } from "isomorphic-git/models";
import { join } from "path";
import { stat } from "../disk.ts";
import { nodeStats, replaceGitFile } from "./file_system.ts";
import { filesIn, type Version } from "./objects.ts";
import type { Repository } from "./repository.ts";

/** Stands in the index for the id of a new file whose content has yet to be read. */
export const UNREAD = "0".repeat(40);

/** An entry as the library gives it. */
interface Entry extends Version {
  /** For a path in conflict, the base's, our and their versions, from 1 to 3. */
  stages: (Version | undefined)[];
  size: number;
  ino: number;
  mtimeSeconds: number;
  mtimeNanoseconds: number;
  ctimeSeconds: number;
  flags: { assumeValid: boolean; skipWorktree?: boolean; intentToAdd?: boolean };
}

/** The index, read into memory. */
export interface Index {
  /** The tracked files. One that is in conflict has the version that git left on disk, if it wrote no markers. */
  files(): Map<string, Version>;
  /** The paths that are in conflict. */
  unmerged: string[];
  /** Whether the user has told git not to look at this file on disk. */
  isFrozen(path: string): boolean;
  /** Whether the file is certainly as it was when it was last read. */
  isCurrent(path: string, info: Deno.FileInfo): boolean;
  /** Records a version, or removes the path. Without `info`, the file will be read the next time. */
  set(path: string, version: Version | undefined, info?: Deno.FileInfo): void;
  /** Writes the index, if it has changed. */
  write(): Promise<void>;
}

/** Reads the index. One that is missing, damaged or in a form that the library does not know is made from `head`. */
export async function readIndex(repository: Repository, head: string | undefined): Promise<Index> {
  const { gitdir, library } = repository;
  const [path, readAt] = [join(gitdir, "index"), new Date()];
  const fs = new FileSystem(library.fs) as never;
  const acquire = (gitdir: string) => GitIndexManager.acquire({ fs, gitdir, cache: {} }, (index) => index);
  const written = stat(path)?.mtime?.getTime();
  const isSplit = [...Deno.readDirSync(gitdir)].some(({ name }) => name.startsWith("sharedindex."));
  const found = written === undefined || isSplit ? undefined : await acquire(gitdir).catch(() => undefined);
  const index = found ?? await acquire(join(gitdir, "absent"));
  const entries: Map<string, Entry> = index.entriesMap;
  let isChanged = false;
  const set: Index["set"] = (filepath, version, info) => {
    isChanged = true;
    if (!version) return void entries.delete(filepath);
    index.insert({ filepath, oid: version.oid, stats: info && nodeStats(info) });
    entries.get(filepath)!.mode = version.mode;
  };
  if (!found) { for (const [path, version] of await filesIn(repository, head)) set(path, version); }
  return {
    files: () =>
      new Map([...entries].map(([path, entry]) => {
        const { oid, mode } = entry.stages[2] ?? entry.stages[3] ?? entry;
        return [path, { oid, mode }];
      })),
    unmerged: index.unmergedPaths,
    isFrozen: (path) => Boolean(entries.get(path)?.flags.assumeValid || entries.get(path)?.flags.skipWorktree),
    isCurrent(path, { size, ino, mtime, ctime }): boolean {
      const entry = entries.get(path);
      // A file that changed in the second in which the index was written may have changed again since.
      return entry !== undefined && !entry.flags.intentToAdd && entry.mtimeSeconds < Math.floor(written! / 1000) &&
        entry.size === size % 2 ** 32 && entry.ino === ino! % 2 ** 32 &&
        entry.mtimeSeconds * 1000 + Math.floor(entry.mtimeNanoseconds / 1e6) === mtime?.getTime() &&
        entry.ctimeSeconds === Math.floor(Number(ctime) / 1000);
    },
    set,
    // The index is dated from before any file was read, so that git too reads again whatever changed meanwhile.
    write: async () => isChanged ? replaceGitFile(gitdir, path, await index.toObject(), readAt) : undefined,
  };
}
