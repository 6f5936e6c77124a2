/**
 * A server runs outside the sandbox with its keys, so code of its that the agent can edit is hashed when the user binds
 * it, and checked before each start.
 * @module
 */
import { basename, dirname, isAbsolute, join, relative, resolve } from "path";
import { entries, ifAccessible, isWithin, realPath, stat } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { CONTENT_FOLDERS } from "../home/layout.ts";
import { foldersOf, readLinks } from "../home/links.ts";
import type { Policy } from "../policy/policy.ts";
import { digestOf } from "./entries.ts";

const SCRIPT = /\.([cm]?[jt]sx?|py[cwz]?|pth|rb|sh|bash|zsh|php|pl|lua|go|rs|java|jar|cs|dll|node|so|dylib|wasm)$/;
/** The files that tell a runtime or a package manager which code to load. */
const PROJECT_FILES = "package.json deno.json deno.jsonc pyproject.toml uv.toml bunfig.toml .npmrc Gemfile go.mod"
  .split(" ");
const MAX_FILES = 50_000;

const infoOf = (path: string): Deno.FileInfo | undefined => ifAccessible(() => stat(path));

const isProject = (folder: string): boolean => PROJECT_FILES.some((name) => infoOf(join(folder, name)));

/** The texts in some words that may be paths: each word, and each part of `--file=a.js`, `a:b` or `node a.js`. */
function pathsIn(words: string[]): string[] {
  return [...new Set(words.flatMap((word) => [word, ...word.split(/[\s=:;&|"']+/)]))].filter(Boolean);
}

/** Whether a command with these words needs to start in the home. */
export function needsHome(root: string, words: string[]): boolean {
  const isInHome = (path: string): boolean =>
    /^\.\.?(\/|$)/.test(path) || (!isAbsolute(path) && [path, `${path}.py`].some((name) => infoOf(join(root, name))));
  return pathsIn(words).some(isInHome) || isProject(root);
}

/** Whether a file is code, and not data that a server may change as it runs. */
export function isCode(path: string): boolean {
  const info = infoOf(path);
  const isProgram = (info?.mode ?? 0) & 0o111 && !/\.\w+$/.test(path);
  return info?.isFile === true && (SCRIPT.test(path) || PROJECT_FILES.includes(basename(path)) || !!isProgram);
}

/** The code files at or under a path, through links. In the home, the agent's own work is not among them. */
function codeFiles(root: string, start: string): string[] {
  if (!infoOf(start)?.isDirectory) return [start];
  const [files, folders, seen] = [[] as string[], [start], new Set<string>()];
  for (const folder of folders) {
    if (seen.has(realPath(folder))) continue;
    seen.add(realPath(folder));
    for (const { name } of ifAccessible(() => entries(folder)) ?? []) {
      const path = join(folder, name);
      const isHomesOwn = folder === root && (CONTENT_FOLDERS.includes(name) || /^\.(?!venv$)/.test(name));
      if (isCode(path)) files.push(path);
      else if (name !== ".git" && !isHomesOwn && infoOf(path)?.isDirectory) folders.push(path);
    }
    if (files.length + folders.length > MAX_FILES) {
      throw new KevinError(
        `The agent can edit ${start}, which has too many files to check. Move the server out of it.`,
      );
    }
  }
  return files;
}

/** A hash of the code at a path, which may be relative to the home. */
export function codeDigest(root: string, path: string): string {
  const start = resolve(root, path);
  return digestOf(
    codeFiles(root, start).values().flatMap((
      file,
    ) => [relative(start, file), ifAccessible(() => Deno.readFileSync(file)) ?? ""]),
  );
}

/** The folder from which a script loads its modules: its project's, if that lies below `limit`, or else its own. */
function projectOf(script: string, limit: string): string {
  for (let folder = dirname(script); folder !== limit && isWithin(folder, limit); folder = dirname(folder)) {
    if (isProject(folder)) return folder;
  }
  return dirname(script);
}

/** What a command may load just because it starts in the home. A path counts even while it is missing. */
function loadedFromHome(home: string, words: string[]): string[] {
  if (isProject(home) || pathsIn(words).includes("-m")) return [home];
  return [...PROJECT_FILES, "node_modules", ".venv"].map((name) => join(home, name));
}

/** Hashes the code that the agent can edit and that a command's words name. `runsInHome` is as `needsHome` said. */
export function pinCode(policy: Policy, words: string[], runsInHome: boolean): Record<string, string> {
  const { home } = policy;
  const granted = policy.paths.filter(({ decision, access }) => decision === "allow" && access === "write");
  const temporary = ["/tmp", Deno.env.get("TMPDIR") || "/tmp"].map(realPath);
  const editable = [
    ...[home, ...policy.extraDirectories, ...granted.map(({ base }) => base)],
    ...readLinks().flatMap(foldersOf),
    ...temporary,
  ];
  const pinned = pathsIn(words).filter((path) => runsInHome || isAbsolute(path)).flatMap((word) => {
    const named = resolve(home, word);
    const isScript = isCode(named) || (word === words[0] && infoOf(named)?.isFile);
    if (!isScript && (named === home || !isProject(named))) return [];
    const real = realPath(named);
    const limit = editable.find((folder) => isWithin(real, folder));
    // The path is hashed as it is written too, since the agent could aim a link in it elsewhere.
    if (!limit) return editable.some((folder) => isWithin(named, folder)) ? [named] : [];
    const folder = isScript ? projectOf(real, limit) : real;
    return temporary.includes(folder) || (folder !== home && isWithin(home, folder)) ? [named] : [named, folder];
  });
  return Object.fromEntries(
    [...new Set([...pinned, ...runsInHome ? loadedFromHome(home, words) : []])].map((path) => [
      isWithin(path, home) ? relative(home, path) || "." : path,
      codeDigest(home, path),
    ]),
  );
}
