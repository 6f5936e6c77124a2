/** Finds the files that the rules' globs match now, since a sandbox takes only literal paths. @module */
import { basename } from "path";
import { isWithin, replaceFile, textOrEmpty } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { DOT_ENV } from "../policy/built_in_rules.ts";
import { covers, type PathPattern } from "../policy/path_rule.ts";
import { sandboxFolder } from "../setup/launch/launch_folder.ts";
import type { Survey } from "./survey.ts";

/** A private key may lie in a folder of `~/.ssh`, so a pattern with exceptions is searched this deep. */
const EXCEPTION_DEPTH = 3;

/** A folder that its owner has closed. `find` cannot see into it, and a command could open it again. */
const CLOSED_FOLDER = ["-type", "d", "!", "-perm", "-500"];

function depthOf({ glob, except }: PathPattern): number {
  return glob!.includes("**") ? Infinity : except ? EXCEPTION_DEPTH : glob!.split("/").length;
}

function isPythonEnvironment(survey: Survey, path: string): boolean {
  return ["pyvenv.cfg", "bin/activate"].some((name) => survey.look(`${path}/${name}`).kind === "file");
}

/** The paths whose names could match, and the closed folders. `skipped` is a folder that no command can write. */
function candidates(survey: Survey, patterns: PathPattern[], skipped: string): string[] {
  return [...Map.groupBy(patterns, depthOf)].flatMap(([depth, group]) => {
    const bases = [...new Set(group.map(({ base }) => base))].filter((base) => survey.look(base).kind === "folder");
    const folders = bases.filter((base) =>
      depth < Infinity ||
      !bases.some((other) => other !== base && isWithin(base, other) && survey.look(base).real === base)
    );
    // `find` spends most of its time on comparing names, so names with one start are compared once.
    const names = new Set(group.map(({ glob }) => basename(glob!).replace(/^\.env.*/s, ".env*")));
    const pruned = folders.filter((folder) => isWithin(skipped, folder))
      .map((folder) => `${folder}/.${skipped.slice(folder.length)}`.replace(/[*?[\\]/g, "\\$&"));
    return folders.length === 0 ? [] : survey.find(folders, [
      ...depth < Infinity ? ["-maxdepth", String(depth)] : [],
      ...["(", ...[...names].flatMap((name) => ["-iname", name, "-o"])],
      ...pruned.flatMap((path) => ["-type", "d", "-path", path, "-prune", "-o"]),
      ...[...CLOSED_FOLDER, ")"],
    ]).filter((path) => path !== skipped);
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
  const found = new Set([...candidates(survey, globs, `${home}/.git`), ...earlier]);
  const isClosed = (path: string): boolean => {
    const { isDirectory, mode } = Deno.lstatSync(path);
    return isDirectory && (mode! & 0o500) !== 0o500;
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
