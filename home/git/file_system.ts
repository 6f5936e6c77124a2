/** The file system that the git library works through. @module */
import { dirname, join } from "path";
import { ifPresent, stat } from "../disk.ts";

/** Git ignores a file with this prefix among its objects, and `git gc` removes one that a killed process left. */
const DRAFT_PREFIX = "objects/tmp_kevin_";

/**
 * Replaces a file of the git folder atomically. The draft is not beside the file, where git would
 * take it for a branch or an object.
 */
export function replaceGitFile(gitdir: string, path: string, data: string | Uint8Array, modified?: Date): void {
  const draft = join(gitdir, DRAFT_PREFIX + crypto.randomUUID());
  try {
    Deno.writeFileSync(draft, typeof data === "string" ? new TextEncoder().encode(data) : data);
    if (modified) Deno.utimeSync(draft, modified, modified);
    if (!stat(dirname(path))) Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.renameSync(draft, path);
  } catch (error) {
    ifPresent(() => Deno.removeSync(draft));
    throw error;
  }
}

/** A file's information in the form that Node gives it, which the library expects. */
export function nodeStats(info: Deno.FileInfo): object {
  return {
    ...info,
    mtimeMs: info.mtime?.getTime() ?? 0,
    ctimeMs: info.ctime?.getTime() ?? 0,
    isFile: () => info.isFile,
    isDirectory: () => info.isDirectory,
    isSymbolicLink: () => info.isSymlink,
  };
}

/** Node's `fs.promises`, as far as the library uses it to read and write objects and the index. */
export function gitFileSystem(gitdir: string): { promises: Record<string, unknown> } {
  // The calls are synchronous underneath, which is several times quicker for many small files.
  const promised = <Args extends unknown[], T>(call: (...args: Args) => T) => (...args: Args): Promise<T> =>
    Promise.try(call, ...args) as Promise<T>;
  const unused = (): Promise<never> => Promise.reject(new Error("The git library has no need of this call."));
  return {
    promises: {
      readFile: promised((path: string, options?: string | { encoding?: string }) => {
        const isText = typeof options === "string" || options?.encoding;
        return isText ? Deno.readTextFileSync(path) : Deno.readFileSync(path);
      }),
      writeFile: promised((path: string, data: Uint8Array) => replaceGitFile(gitdir, path, data)),
      mkdir: promised((path: string) => Deno.mkdirSync(path, { recursive: true })),
      stat: promised((path: string) => nodeStats(Deno.statSync(path))),
      lstat: promised((path: string) => nodeStats(Deno.lstatSync(path))),
      readdir: promised((path: string) => [...Deno.readDirSync(path)].map(({ name }) => name)),
      rmdir: unused,
      unlink: unused,
      readlink: unused,
      symlink: unused,
    },
  };
}
