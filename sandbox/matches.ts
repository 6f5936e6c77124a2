/** Finds the files that the rules' globs match now, since a sandbox takes only literal paths. @module */
import { basename } from "path";
import { ifAccessible, isWithin, replaceFile, textOrEmpty } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { LAYOUT } from "../home/layout.ts";
import { DOT_ENV } from "../policy/built_in_rules.ts";
import { covers, type PathPattern } from "../policy/path_rule.ts";
import { sandboxFolder } from "../setup/launch/launch_folder.ts";
import type { Survey } from "./survey.ts";

/** A private key may lie in a folder of `~/.ssh`, so a pattern with exceptions is searched this deep. */
const EXCEPTION_DEPTH = 3;

/** A folder that its owner has closed. `find` cannot see into it, and a command could open it again. */
const CLOSED_FOLDER = ["-type", "d", "!", "-perm", "-500"];

/** Tests for a folder of dependencies, or one with hundreds of subfolders or, by its size, thousands of names. */
const LARGE_FOLDERS = [["-name", "node_modules"], ["-name", "site-packages"], ["-links", "+300"], ["-size", "+64"]];

function depthOf({ glob, except }: PathPattern): number {
  return glob!.includes("**") ? Infinity : except ? EXCEPTION_DEPTH : glob!.split("/").length;
}

function isPythonEnvironment(survey: Survey, path: string): boolean {
  return ["pyvenv.cfg", "bin/activate"].some((name) => survey.look(`${path}/${name}`).kind === "file");
}

const anyOf = (tests: string[][]): string[] => ["(", ...tests.flatMap((test) => ["-o", ...test]).slice(1), ")"];

/** Whether a pattern for a name cannot match what Kevin keeps in the folder of sessions, which no command can write. */
const missesSessions = (name: string): boolean => /^\.|\.(?!md$)\w+$/i.test(name);

/** The paths at any depth under some folders that pass a test of `find`, apart from those in the `skipped` folders. */
function findAtAnyDepth(survey: Survey, folders: string[], test: string[], skipped: string[]): string[] {
  const isSkipped = skipped.flatMap((path) =>
    folders.filter((folder) => isWithin(path, folder))
      .map((folder) => ["-path", `${folder}/.${path.slice(folder.length)}`.replace(/[*?[\\]/g, "\\$&")])
  );
  const isTree = ["-type", "d", ...anyOf([...isSkipped, ...LARGE_FOLDERS])];
  const found = survey.find(folders, ["-mindepth", "1", ...anyOf([test, isTree]), "-prune"])
    .filter((path) => !skipped.includes(path));
  const trees = found.filter((path) => ifAccessible(() => Deno.lstatSync(path))?.isDirectory);
  return trees.length === 0 ? found : [...found, ...survey.findInLargeTrees(trees, test)];
}

/** The paths whose names could match, the closed folders, and some others. */
function candidates(survey: Survey, patterns: PathPattern[], home: string): string[] {
  return [...Map.groupBy(patterns, depthOf)].flatMap(([depth, group]) => {
    const bases = [...new Set(group.map(({ base }) => base))].filter((base) => survey.look(base).kind === "folder");
    if (bases.length === 0) return [];
    // `find` spends most of its time on comparing names, so names with one start are compared once.
    const names = [...new Set(group.map(({ glob }) => basename(glob!).replace(/^\.env.*/s, ".env*")))];
    const test = anyOf([...names.map((name) => ["-iname", name]), CLOSED_FOLDER]);
    if (depth < Infinity) return survey.find(bases, ["-maxdepth", String(depth), ...test]);
    const outermost = bases.filter((base) =>
      !bases.some((other) => other !== base && isWithin(base, other) && survey.look(base).real === base)
    );
    const skipped = [".git", ...names.every(missesSessions) ? [LAYOUT.sessions] : []];
    return findAtAnyDepth(survey, outermost, test, skipped.map((path) => `${home}/${path}`));
  });
}

/**
 * Returns a function that gives the paths for any of these patterns. The disk is searched once for all of them. What
 * was found before is looked for again, since a background job can close a folder just while `find` passes.
 */
export function matchFinder(
  survey: Survey,
  patterns: PathPattern[],
  home: string,
): (patterns: PathPattern[]) => string[] {
  const globs = patterns.filter(({ glob }) => glob !== undefined);
  if (globs.length === 0) return (wanted) => wanted.map(({ base }) => base);
  const record = `${sandboxFolder()}${home}/found.paths`;
  const earlier = textOrEmpty(record).split("\0").filter(Boolean);
  const found = new Set([...candidates(survey, globs, home), ...earlier]);
  const isClosed = (path: string): boolean => {
    const info = ifAccessible(() => Deno.lstatSync(path));
    return info?.isDirectory === true && (info.mode! & 0o500) !== 0o500;
  };
  const exists = (path: string): boolean => {
    if (survey.look(path).kind !== "missing") return true;
    if (!path.includes("\uFFFD")) return false;
    throw new KevinError(`The sandbox cannot protect ${path}, as that path is not UTF-8. Ask the user to rename it.`);
  };
  const present = [...found].filter(exists);
  replaceFile(record, present.join("\0"));
  const closed = new Set(present.filter((path) => survey.look(path).kind === "folder" && isClosed(path)));
  return (wanted) =>
    wanted.flatMap((pattern): string[] => {
      const { base, glob } = pattern;
      if (glob === undefined) return [base];
      const isMatch = (path: string): boolean =>
        closed.has(path) ? path !== base && isWithin(path, base) : covers(pattern, path) &&
          !(glob === DOT_ENV && isPythonEnvironment(survey, path));
      return present.filter(isMatch);
    });
}
