import { dirname, join } from "path";
import { realPath, stat } from "../../../home/disk.ts";
import { LAYOUT } from "../../../home/layout.ts";

/** The real folders that hold a path, itself first. A word of a command may be no possible path, and then has none. */
function foldersOf(path: string): string[] {
  try {
    const folders = [realPath(path)];
    while (folders.at(-1) !== "/") folders.push(dirname(folders.at(-1)!));
    return folders;
  } catch (error) {
    if (error instanceof TypeError || /os error/.test(String(error))) return [];
    throw error;
  }
}

function holds(folder: string, name: string): boolean {
  try {
    return stat(join(folder, name)) !== undefined;
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) return false;
    throw error;
  }
}

/** The real roots of the git repositories and worktrees that hold any of these absolute paths, outermost first. */
export function repositoriesOf(paths: string[]): string[] {
  return [...new Set(paths.flatMap(foldersOf))].filter((folder) => holds(folder, ".git")).sort();
}

/** Whether a folder is a home, whose manual is for its own agent alone. */
export function isHome(folder: string): boolean {
  return holds(folder, LAYOUT.marker);
}
