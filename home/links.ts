/**
 * The folders that are linked to a home on this machine. The record is in Kevin's state folder, where neither the agent
 * nor a cloned repository can write. `bin/kevin` reads it too, and matches folders by the same rules.
 * @module
 */
import { dirname, isAbsolute, join, resolve } from "path";
import { entries, ifAccessible, isWithin, readFile, realPath, stat } from "./disk.ts";

/** A folder that is joined to a home. Paths are real and absolute. */
export interface Link {
  folder: string;
  home: string;
  /** The name of the project that its sessions, tasks and lessons belong to. */
  project: string;
  /** Its git repository, if it is in one: the folder that all worktrees share, and its own path in each checkout. */
  repository?: { gitFolder: string; subfolder: string };
  /** When it was linked, in milliseconds. Earlier sessions are stored only if the user imports them. */
  since: number;
  /** Whether the hosts' sandboxes are to hide the home's secret store from scripts there. */
  usesSandbox: boolean;
}

/** Stands for an absent field, because the shell's `read` skips an empty one. */
const ABSENT = "-";

/** The path of the record, which has one link a line. A program that `bin/kevin` did not start has none. */
export function linksFile(): string | undefined {
  const state = Deno.env.get("KEVIN_STATE");
  return state && isAbsolute(state) ? `${state}/links` : undefined;
}

/** The links of every home. */
export function readLinks(): Link[] {
  const file = linksFile();
  return ((file && ifAccessible(() => readFile(file))) ?? "").split("\n").flatMap((line) => {
    const [folder, home, project, gitFolder, subfolder, since, sandbox] = line.split("\t");
    if (!folder || !home || !project || !gitFolder || !subfolder) return [];
    const repository = gitFolder === ABSENT ? undefined : { gitFolder, subfolder };
    return [{ folder, home, project, repository, since: Number(since) || 0, usesSandbox: sandbox !== ABSENT }];
  });
}

/** The text of the record. */
export function linksText(links: Link[]): string {
  return links.map(({ folder, home, project, repository, since, usesSandbox }) => {
    const git = [repository?.gitFolder ?? ABSENT, repository?.subfolder ?? ABSENT];
    return `${[folder, home, project, ...git, since, usesSandbox ? "sandbox" : ABSENT].join("\t")}\n`;
  }).join("");
}

/**
 * The roots of a repository's worktrees. They come from the repository's own list, so a folder whose `.git` file merely
 * claims to be one is not among them.
 */
export function worktreesOf(gitFolder: string): string[] {
  return (ifAccessible(() => entries(`${gitFolder}/worktrees`)) ?? []).flatMap(({ name }) => {
    const entry = `${gitFolder}/worktrees/${name}`;
    const pointer = ifAccessible(() => readFile(`${entry}/gitdir`))?.trim();
    if (!pointer) return [];
    const root = dirname(resolve(entry, pointer));
    // Git keeps the entry of a deleted worktree, and another repository may since have been cloned to that path.
    return ifAccessible(() => Deno.statSync(`${root}/.git`))?.isDirectory ? [] : [root];
  });
}

/** Whether a folder is the root of a git checkout. In a worktree or a submodule, `.git` is a file. */
export function isCheckout(folder: string): boolean {
  return !!ifAccessible(() => stat(join(folder, ".git/HEAD"))) ||
    !!ifAccessible(() => stat(join(folder, ".git")))?.isFile;
}

/** The root of the checkout that a link was made in. */
export function checkoutOf({ folder, repository }: Pick<Link, "folder" | "repository">): string | undefined {
  return repository && (repository.subfolder === "." ? folder : folder.slice(0, -repository.subfolder.length - 1));
}

/** A linked folder, and the same folder in each of its repository's worktrees. */
export function foldersOf({ folder, repository }: Link): string[] {
  const copies = repository ? worktreesOf(repository.gitFolder).map((root) => join(root, repository.subfolder)) : [];
  return [...new Set([folder, ...copies])];
}

/** Makes a function that gives the link of any absolute path. Where links are nested, the innermost one wins. */
export function linkFinder(links: Link[] = readLinks()): (path: string) => Link | undefined {
  const folders = links.flatMap((link) => foldersOf(link).map((folder) => ({ folder, link })))
    .sort((a, b) => b.folder.length - a.folder.length);
  return (path) => {
    if (folders.length === 0 || !isAbsolute(path)) return undefined;
    const real = ifAccessible(() => realPath(path)) ?? resolve(path);
    return folders.find(({ folder }) => isWithin(real, folder))?.link;
  };
}

/** The link that covers an absolute path: it is in a linked folder, or in a worktree of one. */
export function linkOf(path: string): Link | undefined {
  return linkFinder()(path);
}
