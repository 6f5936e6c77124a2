/** Where task files are: `projects/<project>/tasks/<id>-<slug>.md`, and finished ones in `tasks/archive/`. @module */
import { entries, ifPresent, stat } from "../disk.ts";
import { fileInfo, locate, RefusedPath } from "../files.ts";
import type { Home } from "../home.ts";
import { LAYOUT } from "../layout.ts";

/** The folder for a project's open or finished tasks. */
export function taskFolder(project: string, isArchive: boolean): string {
  return `${LAYOUT.projects}/${project}/tasks${isArchive ? "/archive" : ""}`;
}

/** The project that a task file is in. */
export function projectOf(path: string): string {
  return path.split("/", 2)[1]!;
}

function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof RefusedPath) return undefined;
    throw error;
  }
}

/** The names of the projects' folders. */
export function projectNames(home: Home): string[] {
  const root = locate(home, LAYOUT.projects, "read");
  return entries(root)
    .filter(({ name, isDirectory }) => isDirectory && !name.startsWith(".") && !home.denial(`${root}/${name}`, "read"))
    .map(({ name }) => name);
}

/** Text that changes whenever a file does. The change time catches an editor that puts the old date back. */
export function versionOf(info: Deno.FileInfo | undefined): string {
  return info ? `${info.size}.${(info.ctime ?? info.mtime)?.getTime()}` : "";
}

/**
 * Calls `visit` for each task file, in no order, with the means to get its version. It opens none of them, and leaves
 * the policy's say on a single file to whoever does: judging thousands of paths would cost more than the walk.
 */
export function eachTaskFile(home: Home, visit: (path: string, version: () => string) => void): void {
  const walk = (folder: string): void => {
    const real = unlessRefused(() => locate(home, folder, "read"));
    for (const { name, isDirectory, isFile } of real && ifPresent(() => Deno.readDirSync(real)) || []) {
      if (name.startsWith(".") || name === "README.md") continue;
      const path = `${folder}/${name}`;
      if (isDirectory) walk(path);
      else if (name.endsWith(".md") || name.endsWith(".MD")) {
        visit(path, () => versionOf(isFile ? stat(`${real}/${name}`) : unlessRefused(() => fileInfo(home, path))));
      }
    }
  };
  for (const project of projectNames(home)) walk(taskFolder(project, false));
}
