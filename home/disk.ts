/** File access by absolute path, with no policy. Anything in a home goes through `files.ts`. @module */
import { basename, dirname, join, resolve } from "path";
import { OutOfTime, timeLeft } from "./deadline.ts";
import { KevinError, RefusedPath } from "./error.ts";

/** The suffix of the temporary file (the draft) that `replaceFile` writes and then renames. */
export const DRAFT_SUFFIX = ".kevin-draft";

/** Runs a file operation, giving `undefined` when its path does not exist. */
export function ifPresent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return undefined;
    throw error;
  }
}

/**
 * Runs a file operation, giving `undefined` when the system, Deno's flags or the policy refuse it for any reason, a
 * missing path included. Use it only where going on without the file is safe; elsewhere use `ifPresent`.
 */
export function ifAccessible<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (isFileError(error)) return undefined;
    throw error;
  }
}

/** Whether an error is a refusal of a file operation, and not a fault in Kevin or in the file's content. */
export function isFileError(error: unknown): boolean {
  if (error instanceof RefusedPath || error instanceof Deno.errors.NotCapable) return true;
  // A full or read-only disk has no error class of its own, and a NUL in a path is a TypeError with this code.
  return error instanceof Error &&
    (/\(os error \d+\)/.test(error.message) || ("code" in error && error.code === "EINVAL"));
}

/**
 * The mode of the empty folder or file that Kevin's sandbox puts at a missing path while a command must not create it.
 * Some lack the owner's permission to write.
 */
export const PLACEHOLDER_MODE = 0o1755;

/** Whether a path has only the sandbox's placeholder, and so counts as missing. */
function hasPlaceholder(path: string, info = ifAccessible(() => Deno.statSync(path))): boolean {
  return info !== undefined && (info.mode! & 0o1777 | 0o200) === PLACEHOLDER_MODE &&
    (info.isDirectory ? ifAccessible(() => entries(path))?.length : info.size) === 0;
}

/** The file information for a path, following links, or `undefined` when it does not exist. */
export function stat(path: string): Deno.FileInfo | undefined {
  const info = ifPresent(() => Deno.statSync(path));
  return info && !hasPlaceholder(path, info) ? info : undefined;
}

/** A folder's entries in name order. A missing folder has none. */
export function entries(folder: string): Deno.DirEntry[] {
  return (ifPresent(() => [...Deno.readDirSync(folder)]) ?? []).sort((a, b) => a.name < b.name ? -1 : 1);
}

/** Whether `path` is `folder` or lies under it, comparing text only. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** The folders that a relative path is in, outermost first: `a` and `a/b` for `a/b/c.md`. */
export function parentFolders(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Resolves the links in an absolute path, even when its last parts or a link's target do not exist yet. */
export function realPath(path: string): string {
  const real = ifPresent(() => Deno.realPathSync(path));
  if (real !== undefined) return real;
  const parent = realPath(dirname(path));
  const own = join(parent, basename(path));
  return ifPresent(() => Deno.lstatSync(own))?.isSymlink ? realPath(resolve(parent, Deno.readLinkSync(own))) : own;
}

const STRICT_DECODER = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Decodes UTF-8. A byte order mark is kept, so that an edit can write it back; `trim` and `\s` both match it. */
export function decode(bytes: Uint8Array, name: string): string {
  try {
    return STRICT_DECODER.decode(bytes);
  } catch {
    throw new KevinError(`Cannot read ${name}: it is not UTF-8 text. Save it as UTF-8 and try again.`);
  }
}

/** A file's text, or `undefined` when it does not exist. `name` is what errors call it. */
export function readFile(path: string, name: string = path): string | undefined {
  try {
    const bytes = ifPresent(() => Deno.readFileSync(path));
    return bytes && decode(bytes, name);
  } catch (error) {
    if (hasPlaceholder(path)) return undefined;
    throw error;
  }
}

/** A file's text, or `""` when it cannot be read. Unlike `readFile`, it replaces bytes that are not UTF-8. */
export function textOrEmpty(path: string): string {
  return ifAccessible(() => Deno.readTextFileSync(path)) ?? "";
}

/** Writes all of `data` at the file's position. */
export function writeAll(file: { writeSync(bytes: Uint8Array): number }, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
}

/**
 * Replaces a file atomically, creating its folder if needed. The file keeps its mode unless one is given. A link at
 * `path` would be replaced, so pass `realPath(path)` to write through it.
 */
export function replaceFile(path: string, data: string | Uint8Array, mode?: number): void {
  const draft = path + DRAFT_SUFFIX;
  if (hasPlaceholder(path)) ifPresent(() => Deno.removeSync(path));
  const finalMode = mode ?? stat(path)?.mode ?? undefined;
  using file = ifPresent(() => createLockedDraft(draft, finalMode)) ?? createDraftInNewFolder(draft, finalMode);
  try {
    writeAll(file, data);
    file.syncDataSync();
    if (finalMode !== undefined) Deno.chmodSync(draft, finalMode & 0o777);
    Deno.renameSync(draft, path);
  } catch (error) {
    Deno.removeSync(draft);
    throw error;
  }
}

function createDraftInNewFolder(draft: string, mode?: number): Deno.FsFile {
  Deno.mkdirSync(dirname(draft), { recursive: true });
  return createLockedDraft(draft, mode);
}

// A draft has a fixed name, so that Deno's flags can grant it and the next writer can remove one that a killed process
// left. A writer owns the draft while it holds the lock on the file that is at that path.
function createLockedDraft(draft: string, mode?: number): Deno.FsFile {
  while (true) {
    try {
      const file = Deno.openSync(draft, { write: true, createNew: true, mode });
      if (lockAndCheckPath(file, draft)) return file;
      file.close();
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
      ifPresent(() => removeAbandonedDraft(draft));
    }
  }
}

function removeAbandonedDraft(draft: string): void {
  if (!Deno.lstatSync(draft).isFile) return Deno.removeSync(draft);
  using file = Deno.openSync(draft);
  if (lockAndCheckPath(file, draft)) Deno.removeSync(draft);
}

function lockAndCheckPath(file: Deno.FsFile, name: string): boolean {
  // A writer that has been suspended keeps its lock, and a hook must not wait past its deadline.
  while (!file.tryLockSync(true)) {
    if (timeLeft() < 0) throw new OutOfTime(`Another Kevin process is busy with ${basename(name)}. Try again.`);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  }
  return ifPresent(() => Deno.lstatSync(name))?.ino === file.statSync().ino;
}
