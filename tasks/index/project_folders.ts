/** Finds the projects, and the folders that hold their tasks. @module */
import { entries, ifAccessible, isWithin, stat } from "../../home/disk.ts";
import { locate } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { slug } from "../../home/text.ts";

/** How deep below `projects/` a project can be. `clients/acme` has a depth of two. */
export const MAX_DEPTH = 3;
/** How many folders below that depth are looked in, for tasks to report. A project may hold a large tree of files. */
const MAX_DEEP_FOLDERS = 500;
const TASK_PATH = new RegExp(`^(${LAYOUT.projects}/(.+?)/tasks)/((?:archived?|done|completed|closed|finished)/)?`, "i");
/** A folder that was probably meant as `tasks`. Its files are reported. */
const NEARLY_TASKS = /\/ *(?:tasks?|to[- ]?dos?) *$/i;

/** A folder of tasks. */
export interface TaskFolder {
  /** Relative to the home, and spelled as it is on disk. */
  path: string;
  /** The absolute path, with links resolved. */
  real: string;
}

/** A home's projects and folders of tasks. */
export interface ProjectFolders {
  /** Each folder in `projects/`, and each one below that has a folder of tasks, by its path from there. */
  names: string[];
  /** It includes those that belong to no project, so that their files are reported. */
  taskFolders: TaskFolder[];
  /** Whether a link was followed. The watcher misses a change to a link's target. */
  hasLinks: boolean;
}

/** Where a task's file is: its project, that project's folder of tasks, and whether it is in the archive there. */
export function placeOf(path: string): { project: string; folder: string; isArchived: boolean } | undefined {
  const [, folder, project, archive] = TASK_PATH.exec(path) ?? [];
  if (!folder || project!.split("/").length > MAX_DEPTH) return undefined;
  return { project: project!, folder, isArchived: archive !== undefined };
}

function isTasks(name: string): boolean {
  return name.length === 5 && name.toLowerCase() === "tasks";
}

/** Walks `projects/`, down to the folders of tasks. It does not look for projects inside a git repository. */
export function findProjectFolders(home: Home): ProjectFolders {
  const root = locate(home, LAYOUT.projects, "read");
  const found: ProjectFolders = { names: [], taskFolders: [], hasLinks: root !== `${home.root}/${LAYOUT.projects}` };
  const visited = new Set([root]);
  const links: { path: string; depth: number }[] = [];
  let deepFolders = 0;
  const visit = (path: string, real: string, depth: number): void => {
    if (visited.has(real) || home.denial(real, "read")) return;
    visited.add(real);
    const name = path.slice(LAYOUT.projects.length + 1);
    if (depth > 1 && isTasks(path.slice(path.lastIndexOf("/") + 1))) {
      if (depth - 1 <= MAX_DEPTH) found.names.push(name.slice(0, name.lastIndexOf("/")));
      return void found.taskFolders.push({ path, real });
    }
    if (depth === 1) found.names.push(name);
    if (depth > MAX_DEPTH && ++deepFolders > MAX_DEEP_FOLDERS) return;
    const children = ifAccessible(() => [...Deno.readDirSync(real)]) ?? [];
    const holdsProjects = !children.some(({ name }) => name === ".git");
    const isMisplaced = depth === 1 ? isTasks(name) : depth <= MAX_DEPTH && NEARLY_TASKS.test(path);
    if (isMisplaced && !children.some(({ name }) => isTasks(name))) {
      return void found.taskFolders.push({ path, real });
    }
    enter(children.filter(({ name }) => holdsProjects || isTasks(name)), path, real, depth + 1);
  };
  const enter = (children: Deno.DirEntry[], path: string, real: string, depth: number): void => {
    for (const { name, isDirectory, isSymlink } of children) {
      if (name[0] === "." || name === "node_modules") continue;
      if (isDirectory) visit(`${path}/${name}`, `${real}/${name}`, depth);
      else if (isSymlink) links.push({ path: `${path}/${name}`, depth });
    }
  };
  enter(entries(root), LAYOUT.projects, root, 1);
  // Links come last, so that a folder with two names is listed once, under its own.
  for (const { path, depth } of links) {
    const real = ifAccessible(() => locate(home, path, "read"));
    if (!real || isWithin(root, real) || !ifAccessible(() => stat(real))?.isDirectory) continue;
    found.hasLinks = true;
    visit(path, real, depth);
  }
  for (const { name, isDirectory } of Deno.readDirSync(home.root)) {
    if (isDirectory && isTasks(name)) found.taskFolders.push({ path: name, real: `${home.root}/${name}` });
  }
  return { ...found, names: [...new Set(found.names)].sort() };
}

/** The names of the projects, in order. */
export function projectNames(home: Home): string[] {
  return findProjectFolders(home).names;
}

/** The projects that a typed name can mean: those with the same slug, or else those inside others that end in it. */
export function projectsNamed(names: string[], typed: string): string[] {
  const key = (name: string): string => name.split("/").map((part) => slug(part, part)).join("/");
  const same = names.filter((name) => key(name) === key(typed));
  return same.length > 0 ? same : names.filter((name) => key(name).endsWith(`/${key(typed)}`));
}

/** The folder for a project's open or finished tasks. One that exists keeps its capitals. */
export function taskFolder(home: Home, project: string, isArchive: boolean): string {
  const child = (folder: string, wanted: string): string => {
    const own = entries(locate(home, folder, "read")).findLast(({ name }) => name.toLowerCase() === wanted);
    return `${folder}/${own?.name ?? wanted}`;
  };
  const folder = child(`${LAYOUT.projects}/${project}`, "tasks");
  return isArchive ? child(folder, "archive") : folder;
}
