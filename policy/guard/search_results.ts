/** Takes protected files out of what a host's own search tool found, so that the search itself need not be refused. @module */
import { resolve } from "path";
import type { GuardConfig } from "./call.ts";
import { CallCheck } from "./call_check.ts";
import { joinToCwd } from "./paths/access.ts";
import { Protections } from "./paths/protections.ts";
import { walkOptionsFor } from "./paths/scan_options.ts";
import { protectedBelow } from "./paths/walk.ts";

/** Whether a real path leads into a running process: its environment, its memory, or its open files and folders. */
export function isInProcess(path: string): boolean {
  return /^\/(proc\/(\d+|self|thread-self)|dev\/(fd|stdin))(\/|$)/.test(path);
}

/** Returns those of `paths` that may not be read, under their own names or where their links lead. */
export function protectedAmong(paths: string[], cwd: string, config: GuardConfig): Set<string> {
  const protections = new Protections(config);
  return new Set([...new Set(paths)].filter((path) => {
    const full = joinToCwd(cwd, path);
    return [protections.disk.real(full), resolve(full)].some((name) =>
      isInProcess(name) || protections.find(name, "read")
    );
  }));
}

/** The globs that name only endings, such as `*.md` and `*.{ts,tsx}`. Every search program reads them alike. */
const ENDINGS = /^(\*\*\/)?\*\.(\w+|\{\w+(,\w+)*\})$/;

/** Whether a search of a folder may open a protected file. The answer does not depend on what any file holds. */
export function mayFindProtected(folder: string, glob: string | undefined, config: GuardConfig): boolean {
  const check = new CallCheck(config);
  const { disk, protections } = check;
  const root = disk.real(folder);
  if (disk.kind(root) !== "folder") return false;
  const walk = walkOptionsFor(disk, root, folder, { only: ENDINGS.test(glob ?? "") ? [glob!] : [] });
  return protectedBelow(check, root, "read", walk).some(({ kind, relative, protection }) =>
    kind === "file" && walk.reaches(relative) && (protection.base !== protections.store || config.holdsKeys())
  );
}
