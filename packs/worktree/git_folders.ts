/** Finds a checkout's git folders and checks them for links before git runs there. @module */
import { join, resolve } from "path";
import { entries, ifPresent, readFile, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { accessibleRealPath } from "../../policy/granted_paths.ts";

/** The subfolders of `.git` whose files git writes, or reads as text. */
const CHECKED_FOLDERS = ["refs", "reftable", "logs", "worktrees", "info", "objects/info"];

function firstLink(path: string): string | undefined {
  const info = ifPresent(() => Deno.lstatSync(path));
  if (!info?.isDirectory) return info?.isSymlink ? path : undefined;
  return entries(path).filter(({ isFile }) => !isFile).map(({ name }) => firstLink(join(path, name))).find(Boolean);
}

/** Git would follow a link to any file, even a denied one, and quote its text in output and errors. */
function requireNoLinks(folder: string | undefined): string | undefined {
  if (folder === undefined || !stat(folder)?.isDirectory) return undefined;
  const atTop = entries(folder).find(({ name, isSymlink }) => isSymlink && name !== "hooks");
  const link = atTop
    ? join(folder, atTop.name)
    : CHECKED_FOLDERS.map((name) => firstLink(join(folder, name))).find(Boolean);
  if (link) throw new KevinError(`Git would read or write through the link ${link}. Remove that link.`);
  return folder;
}

function resolvePointer(from: string, path: string | undefined): string | undefined {
  return path === undefined || path.includes("\0") ? undefined : accessibleRealPath(resolve(from, path.trimEnd()));
}

/** The real paths of a checkout's own git folder and of the shared one, if the server can see both. */
export function gitFolders(checkout: string): { own: string; common: string } | undefined {
  const entry = accessibleRealPath(join(checkout, ".git"));
  const own = requireNoLinks(
    entry && stat(entry)?.isFile ? resolvePointer(checkout, /^gitdir: (.+)/.exec(readFile(entry) ?? "")?.[1]) : entry,
  );
  const shared = own && readFile(join(own, "commondir"));
  const common = own && shared ? requireNoLinks(resolvePointer(own, shared)) : own;
  return own && common ? { own, common } : undefined;
}
