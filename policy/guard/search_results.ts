/** Takes protected files out of what a host's own search tool found, so that the search itself need not be refused. @module */
import { resolve } from "path";
import type { GuardConfig } from "./call.ts";
import { joinToCwd } from "./paths/access.ts";
import { Protections } from "./paths/protections.ts";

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
