/** The manuals of repositories that the agent works in: their `CLAUDE.md` or `AGENTS.md`. @module */
import { basename, dirname, join, resolve } from "path";
import { ifAccessible, isFileError, isWithin, readFile, realPath, stat } from "../../../home/disk.ts";
import { KevinError, messageOf } from "../../../home/error.ts";
import type { Home } from "../../../home/home.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { typedPath, userHome } from "../../../home/places.ts";
import { loadRedactor } from "../../../home/redaction/mod.ts";
import { clip, fenced } from "../../../home/text.ts";
import { shellPaths } from "./shell_paths.ts";

/** The most characters of a manual that are attached. */
export const MAX_MANUAL_CHARACTERS = 32_000;

const MAX_MANUAL_BYTES = 16 * 1024 * 1024;

/** The file names of a manual, in order of preference. */
const MANUAL_NAMES = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"];

/** A manual with its real path and the text for the model, or with the reason that it is left out. */
type Manual = { path: string; real: string; text: string } | { path: string; problem: string };

/** The repositories that were touched, with or without a manual, and their manuals. */
export interface Manuals {
  repositories: string[];
  manuals: Manual[];
}

/** What a tool call touches. Relative paths start at `cwd`. */
interface CallTargets {
  paths: string[];
  command?: string;
  cwd?: string;
}

/** A path's real path and each folder above it. A shell word may not be a valid path, and then the list is empty. */
function realPathAndParents(path: string): string[] {
  const real = ifAccessible(() => realPath(path));
  if (real === undefined) return [];
  const paths = [real];
  while (paths.at(-1) !== "/") paths.push(dirname(paths.at(-1)!));
  return paths;
}

function hasEntry(folder: string, name: string): boolean {
  return ifAccessible(() => stat(join(folder, name))) !== undefined;
}

/** The real roots of the git repositories and worktrees that hold any of these absolute paths, outermost first. */
function repositoriesOf(paths: string[]): string[] {
  return [...new Set(paths.flatMap(realPathAndParents))].filter((folder) => hasEntry(folder, ".git")).sort();
}

/** A manual's whole text, or `undefined` when there is none. Throws when the file must not be read. */
function readManual(home: Home, repository: string, path: string): string | undefined {
  const info = stat(path);
  if (!info?.isFile) return undefined;
  const real = realPath(path);
  const rule = home.denial(real, "read") ?? home.denial(path, "read");
  if (rule) throw new KevinError(`The rule ${rule} denies it.`);
  // A cloned repository could link its manual to any file of the user's.
  const leavesRepository = !isWithin(real, repository) && !MANUAL_NAMES.includes(basename(real));
  if (leavesRepository || isWithin(real, join(home.root, LAYOUT.secrets))) {
    throw new KevinError("It is a link to a file outside the repository.");
  }
  if (info.size > MAX_MANUAL_BYTES) throw new KevinError(`It is over ${MAX_MANUAL_BYTES >> 20} MiB.`);
  return readFile(real, basename(path))?.replace(/\r\n?/g, "\n").trim();
}

async function attachment(home: Home, repository: string, path: string, whole: string): Promise<string> {
  const redact = await loadRedactor(home, "show");
  // Much more is redacted than is kept, so that a secret which crosses the cut is still recognised.
  const text = await redact(whole.slice(0, 8 * MAX_MANUAL_CHARACTERS));
  const isCut = Math.max(text.length, whole.length / 8) > MAX_MANUAL_CHARACTERS;
  const note = `${path}. Follow it for work in ${repository}. Your own manual and the user come first.` +
    (isCut ? " This is only its start: read the file for the rest." : "");
  return fenced("repository-manual", clip(text, MAX_MANUAL_CHARACTERS), note);
}

async function manualsOf(home: Home, repository: string): Promise<Manual[]> {
  const found: Manual[] = [];
  let preferred = "";
  for (const name of MANUAL_NAMES) {
    // After the first manual, another is included only if the first names it, as `CLAUDE.md` often names `AGENTS.md`.
    if (preferred && !preferred.includes(name)) continue;
    const path = join(repository, name);
    try {
      const text = readManual(home, repository, path);
      if (!text) continue;
      preferred ||= text;
      found.push({ path, real: realPath(path), text: await attachment(home, repository, path, text) });
    } catch (error) {
      if (!(error instanceof KevinError) && !isFileError(error)) throw error;
      found.push({ path, problem: messageOf(error) });
    }
  }
  return found;
}

/**
 * The manuals of the repositories that a call touches. Homes are skipped, because a home's manual is only for its own
 * agent. So is the user's home directory, which may be a repository of dotfiles.
 */
export async function findManuals(home: Home, { paths, command, cwd = "." }: CallTargets): Promise<Manuals> {
  const base = typedPath(cwd);
  const named = paths.map((path) => path.startsWith("~/") ? typedPath(path) : resolve(base, path));
  const touched = command === undefined ? named : [...named, ...shellPaths(command, base, userHome())];
  const repositories = repositoriesOf(touched.length > 0 || command !== undefined ? touched : [base]);
  const others = repositories.filter((folder) => !hasEntry(folder, LAYOUT.marker) && folder !== realPath(userHome()));
  return { repositories, manuals: (await Promise.all(others.map((folder) => manualsOf(home, folder)))).flat() };
}
