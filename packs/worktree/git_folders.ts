/** A checkout's `.git` folders, found and checked before git runs there. @module */
import { join, resolve } from "path";
import { entries, ifPresent, readFile, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { visiblePath } from "../../policy/granted_paths.ts";

/** The folders, in a `.git` folder, whose files git reads as text or writes. */
const USED = ["refs", "reftable", "logs", "worktrees", "info", "objects/info"];

function firstLink(path: string): string | undefined {
  const info = ifPresent(() => Deno.lstatSync(path));
  if (!info?.isDirectory) return info?.isSymlink ? path : undefined;
  return entries(path).filter(({ isFile }) => !isFile).map(({ name }) => firstLink(join(path, name))).find(Boolean);
}

/** Git follows a link to any file, past every deny, and quotes what it reads there in its output and its errors. */
function withoutLinks(folder: string | undefined): string | undefined {
  if (folder === undefined || !stat(folder)?.isDirectory) return undefined;
  const atTop = entries(folder).find(({ name, isSymlink }) => isSymlink && name !== "hooks");
  const link = atTop ? join(folder, atTop.name) : USED.map((name) => firstLink(join(folder, name))).find(Boolean);
  if (link) throw new KevinError(`Git would read or write through the link ${link}. Remove that link.`);
  return folder;
}

function follow(from: string, path: string | undefined): string | undefined {
  return path === undefined || path.includes("\0") ? undefined : visiblePath(resolve(from, path.trimEnd()));
}

/** The real paths of a checkout's own `.git` folder and of the one that all worktrees share, if the server can see them. */
export function gitFolders(checkout: string): { own: string; common: string } | undefined {
  const entry = visiblePath(join(checkout, ".git"));
  const own = withoutLinks(
    entry && stat(entry)?.isFile ? follow(checkout, /^gitdir: (.+)/.exec(readFile(entry) ?? "")?.[1]) : entry,
  );
  const shared = own && readFile(join(own, "commondir"));
  const common = own && shared ? withoutLinks(follow(own, shared)) : own;
  return own && common ? { own, common } : undefined;
}
