/**
 * All access to a home's files. Deno compares permission paths as text, so a link or a `..` would slip past its
 * flags: here every path is resolved first, and judged by where it really leads.
 *
 * Paths are relative to the home's root, with `/`.
 * @module
 */
import { dirname, join, relative, resolve } from "path";
import { decode, entries, ifPresent, isWithin, realPath, replaceFile, stat } from "./disk.ts";
import { KevinError, RefusedPath } from "./error.ts";
import type { Access, Home } from "./home.ts";
import { CONTENT_FOLDERS, LAYOUT, STATE_FOLDERS } from "./layout.ts";

/** The largest file that is read whole. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024;

const WRITABLE = [...CONTENT_FOLDERS, ...STATE_FOLDERS];

/**
 * The real, absolute path for this access, or a `RefusedPath`. A read stays in the home and out of the secret store.
 * A write stays in the content or state folder that `path` names. Neither passes a deny rule of the user's.
 */
export function locate(home: Home, path: string, access: Access): string {
  if (path.includes("\0") || path.split("/").includes("..")) {
    throw new RefusedPath(path, access, "a path in the home has no `..` or NUL in it");
  }
  const written = resolve(home.root, path);
  const area = access === "read" ? "." : WRITABLE.find((folder) => isWithin(written, join(home.root, folder)));
  if (area === undefined) throw new RefusedPath(path, access, `it is outside ${CONTENT_FOLDERS.join("/, ")}/`);
  const real = resolveLinks(written);
  if (real === undefined || !isWithin(real, join(home.root, area))) {
    throw new RefusedPath(path, access, `it leads outside ${area === "." ? "the home" : `${area}/`}`);
  }
  if (isWithin(real, join(home.root, LAYOUT.secrets))) throw new RefusedPath(path, access, "it is in the secret store");
  // Rules that keep the agent from Kevin's state, or from editing the record of sessions, are not meant for Kevin.
  const own = access === "write" ? [...STATE_FOLDERS, LAYOUT.sessions] : STATE_FOLDERS;
  if (own.some((folder) => [written, real].every((p) => isWithin(p, join(home.root, folder))))) return real;
  const rule = home.denial(real, access) ?? (real === written ? undefined : home.denial(written, access));
  if (rule) throw new RefusedPath(path, access, `the rule ${rule} denies it`);
  return real;
}

function resolveLinks(path: string): string | undefined {
  try {
    return realPath(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable || error instanceof Deno.errors.FilesystemLoop) return undefined;
    throw error;
  }
}

/** What is at a path, or `undefined`. */
export function fileInfo(home: Home, path: string): Deno.FileInfo | undefined {
  return stat(locate(home, path, "read"));
}

/** A file's text, or `undefined` when it does not exist. A byte order mark and CRLF stay as they are. */
export function readText(home: Home, path: string): string | undefined {
  const real = locate(home, path, "read");
  const info = stat(real);
  if (!info) return undefined;
  if (!info.isFile) throw new RefusedPath(path, "read", "it is not a file");
  if (info.size > MAX_FILE_BYTES) throw new RefusedPath(path, "read", `it is over ${MAX_FILE_BYTES >> 20} MiB`);
  const bytes = ifPresent(() => Deno.readFileSync(real));
  return bytes && decode(bytes, path);
}

/** Creates or replaces a file, whole or not at all. */
export function writeText(home: Home, path: string, text: string): void {
  replaceFile(locate(home, path, "write"), text);
}

/** Removes a file, if it exists. A link is removed itself, and its target stays. */
export function removeFile(home: Home, path: string): void {
  locate(home, path, "write");
  ifPresent(() => Deno.removeSync(resolve(home.root, path)));
}

/** Moves a file or folder to a name that is free. */
export function move(home: Home, from: string, to: string): void {
  const [source, target] = [locate(home, from, "write"), locate(home, to, "write")];
  if (stat(target)) throw new KevinError(`Cannot move ${from} to ${to}: that name is taken.`);
  Deno.mkdirSync(dirname(target), { recursive: true });
  Deno.renameSync(source, target);
}

/** Opens a file for reading and writing, creating it and its folder if needed. */
export function openForUpdate(home: Home, path: string, options: Deno.OpenOptions = {}): Deno.FsFile {
  const real = locate(home, path, "write");
  Deno.mkdirSync(dirname(real), { recursive: true });
  return Deno.openSync(real, { read: true, write: true, create: true, ...options });
}

/**
 * The files under a folder, at any depth, that end in `suffix` and may be read, in name order. Hidden names and
 * links to folders are passed over.
 */
export function listFiles(home: Home, folder: string, suffix = ".md"): string[] {
  const found: string[] = [];
  const visit = (real: string, shown: string): void => {
    for (const { name, isDirectory, isFile } of entries(real)) {
      if (name.startsWith(".")) continue;
      const [child, path] = [`${real}/${name}`, `${shown}/${name}`];
      if (isDirectory) {
        if (!home.denial(child, "read")) visit(child, path);
      } else if (name.endsWith(suffix) && (isFile ? !home.denial(child, "read") : isReadableFile(home, path))) {
        found.push(path);
      }
    }
  };
  visit(locate(home, folder, "read"), relative(home.root, resolve(home.root, folder)));
  return found;
}

function isReadableFile(home: Home, path: string): boolean {
  try {
    return fileInfo(home, path)?.isFile ?? false;
  } catch (error) {
    if (error instanceof RefusedPath) return false;
    throw error;
  }
}
