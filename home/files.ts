/**
 * All access to a home's files. Deno compares permission paths as text, so a link or a `..` would slip past its
 * flags: here every path is resolved first, and judged by where it really leads.
 *
 * Paths are relative to the home's root, with `/`.
 * @module
 */
import { dirname, relative, resolve } from "path";
import { decode, entries, ifAccessible, ifPresent, isWithin, realPath, replaceFile, stat } from "./disk.ts";
import { KevinError, RefusedPath } from "./error.ts";
import type { Access, Home } from "./home.ts";
import { CONTENT_FOLDERS, LAYOUT, STATE_FOLDERS } from "./layout.ts";

/** The largest file that is read whole. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024;

const PLAIN_PATH = /^\.?[\w-][\w.-]*(?:\/[\w-][\w.-]*)*$/;
const WRITABLE = [...CONTENT_FOLDERS, ...STATE_FOLDERS];

/**
 * Resolves a path to its real, absolute form, or throws a `RefusedPath`. A read must stay in the home and out of the
 * secret store. A write must stay in the content or state folder that `path` names. The user's deny rules apply to
 * both.
 */
export function locate(home: Home, path: string, access: Access): string {
  if (path.includes("\0") || path.split("/").includes("..")) {
    throw new RefusedPath(path, access, "a path in the home has no `..` or NUL in it");
  }
  // `resolve` is slow, and a plain relative path does not need it.
  const unresolved = PLAIN_PATH.test(path) ? `${home.root}/${path}` : resolve(home.root, path);
  const isIn = (absolute: string, folder: string): boolean => isWithin(absolute, `${home.root}/${folder}`);
  const area = access === "read" ? "." : WRITABLE.find((folder) => isIn(unresolved, folder));
  if (area === undefined) throw new RefusedPath(path, access, `it is outside ${CONTENT_FOLDERS.join("/, ")}/`);
  const real = resolveLinks(unresolved);
  if (real === undefined || !(area === "." ? isWithin(real, home.root) : isIn(real, area))) {
    throw new RefusedPath(path, access, `it leads outside ${area === "." ? "the home" : `${area}/`}`);
  }
  if (isIn(real, LAYOUT.secrets)) throw new RefusedPath(path, access, "it is in the secret store");
  // Deny rules keep the agent out of Kevin's state and stop it from editing sessions. Kevin's own code is exempt.
  const exempt = access === "write" ? [...STATE_FOLDERS, LAYOUT.sessions] : STATE_FOLDERS;
  if (exempt.some((folder) => isIn(unresolved, folder) && isIn(real, folder))) return real;
  const rule = home.denial(real, access) ?? (real === unresolved ? undefined : home.denial(unresolved, access));
  if (rule) throw new RefusedPath(path, access, `the rule ${rule} denies it`);
  return real;
}

/** Gives `undefined` for a link that loops or leads outside Deno's flags. Other errors keep their own message. */
function resolveLinks(path: string): string | undefined {
  try {
    return realPath(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable || error instanceof Deno.errors.FilesystemLoop) return undefined;
    throw error;
  }
}

/** The file information for a path, or `undefined` when it does not exist. */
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

/** Creates or replaces a file atomically. */
export function writeText(home: Home, path: string, text: string): void {
  replaceFile(locate(home, path, "write"), text);
}

/** Removes a file, if it exists. A link is removed itself, and its target stays. */
export function removeFile(home: Home, path: string): void {
  locate(home, path, "write");
  ifPresent(() => Deno.removeSync(resolve(home.root, path)));
}

/** Moves a file or folder. It throws if the target exists. */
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
 * Lists the readable files under a folder, at any depth, whose names end in `suffix`, in name order. It skips hidden
 * names and links to folders. A folder that the system does not let it list is an error, unless `onUnreadable` takes it.
 */
export function listFiles(
  home: Home,
  folder: string,
  suffix = ".md",
  onUnreadable?: (folder: string) => void,
): string[] {
  const found: string[] = [];
  const linksToFile = (path: string): boolean => ifAccessible(() => fileInfo(home, path))?.isFile ?? false;
  const visit = (real: string, shown: string): void => {
    const listed = onUnreadable ? ifAccessible(() => entries(real)) : entries(real);
    if (!listed) onUnreadable?.(shown);
    for (const { name, isDirectory, isFile } of listed ?? []) {
      if (name.startsWith(".")) continue;
      const [child, path] = [`${real}/${name}`, `${shown}/${name}`];
      if (isDirectory) {
        if (!home.denial(child, "read")) visit(child, path);
      } else if (name.endsWith(suffix) && (isFile ? !home.denial(child, "read") : linksToFile(path))) {
        found.push(path);
      }
    }
  };
  visit(locate(home, folder, "read"), relative(home.root, resolve(home.root, folder)));
  return found;
}
