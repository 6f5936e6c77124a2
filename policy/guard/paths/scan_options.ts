/** Works out which files a recursive program reads, given its options. @module */
import { basename, dirname } from "path";
import { braceAlternatives } from "../braces.ts";
import { isKnown } from "../unknown.ts";
import { wildcardMatcher } from "../wildcard.ts";
import { childPath, type DiskView } from "./disk_view.ts";
import type { WalkOptions } from "./walk.ts";

/** The options that limit a recursive read. By default it reads everything, and does not follow links. */
export interface ScanOptions {
  followsLinks?: boolean;
  skipsHidden?: boolean;
  /** Whether the program skips what git ignores. */
  skipsIgnored?: boolean;
  /** If given, the program reads only the files that match one of these patterns. */
  only?: string[];
  /** Whether a name that `only` matches is read even when hidden or ignored, as in ripgrep. */
  onlyOverrides?: boolean;
  /** Patterns for the files and folders that the program skips. */
  except?: string[];
  /** Patterns that skip only files, and patterns that skip only folders. */
  exceptFiles?: string[];
  exceptFolders?: string[];
  maxDepth?: number;
}

/**
 * Returns a test of relative paths against a gitignore-style pattern. One without a slash matches a name at any depth.
 */
function gitignoreMatcher(pattern: string): (relative: string) => boolean {
  const bare = pattern.replace(/\/$/, "").replace(/^(\*\*\/)+(?=[^/]*$)/, "");
  const [, before, braces, after] = /^([^{]*)(\{[^{}]*\})(.*)$/s.exec(bare) ?? [];
  const alternatives = braces ? braceAlternatives(braces).map((choice) => before + choice + after) : [bare];
  const tests = alternatives.map((one) => wildcardMatcher(one.replace(/^\.?\//, "").replaceAll("**/", "*")));
  const hasFolder = bare.includes("/");
  return (relative) =>
    tests.some((fits) => hasFolder ? fits(relative) || fits(`./${relative}`) : fits(basename(relative)));
}

/** Returns a test of whether git ignores a path. It reads each `.gitignore` once. */
function ignoredByGit(disk: DiskView): (path: string, isFile: boolean) => boolean {
  const files = new Map<string, { line: string; fits(relative: string): boolean }[]>();
  return (path, isFile) => {
    const top = disk.nearest(dirname(path), ".git");
    for (let folder = dirname(path); top !== undefined; folder = dirname(folder)) {
      if (!files.has(folder)) {
        const lines = disk.text(childPath(folder, ".gitignore")).split("\n").map((line) => line.trim());
        const patterns = lines.filter((line) => /^[^#]/.test(line))
          .map((line) => ({ line, fits: gitignoreMatcher(line.replace(/^!/, "")) }));
        files.set(folder, patterns);
      }
      const relative = path.slice(childPath(folder, "").length);
      const last = files.get(folder)!.findLast(({ line, fits }) => !(isFile && line.endsWith("/")) && fits(relative));
      if (last) return !last.line.startsWith("!");
      if (folder === top) break;
    }
    return false;
  };
}

/**
 * The walk skips git-ignored folders only down to this depth, where build output usually is. Deeper folders are quicker
 * to walk than to test.
 */
const PRUNED_DEPTH = 2;

/**
 * Converts a program's options into options for walking the real folder `root`, which the command wrote as `typed`.
 * `reaches` tells whether the program would read a given file.
 */
export function walkOptionsFor(
  disk: DiskView,
  root: string,
  typed: string,
  scanOptions: ScanOptions,
): WalkOptions & { reaches(relative: string): boolean } {
  const anyOf = (patterns: string[] = []): (relative: string) => boolean => {
    const tests = patterns.map(gitignoreMatcher);
    return (relative) => tests.some((fits) => fits(relative) || fits(`${typed.replace(/\/$/, "")}/${relative}`));
  };
  const except = (more: string[] = []): string[] => [...scanOptions.except ?? [], ...more].filter(isKnown);
  const { only = [], maxDepth = Infinity } = scanOptions;
  const isWanted = anyOf(only);
  const skipsFile = anyOf(except(scanOptions.exceptFiles));
  const skipsFolder = anyOf(except(scanOptions.exceptFolders));
  const isIgnored = ignoredByGit(disk);
  const takes = (step: string, isFile: boolean, readsIgnores = true): boolean => {
    if ((isFile ? skipsFile : skipsFolder)(step)) return false;
    if (scanOptions.onlyOverrides && isWanted(step)) return true;
    return !(scanOptions.skipsHidden && basename(step).startsWith(".")) &&
      !(scanOptions.skipsIgnored && readsIgnores && isIgnored(childPath(root, step), isFile));
  };
  return {
    followsLinks: scanOptions.followsLinks,
    skipsHidden: scanOptions.skipsHidden && !scanOptions.onlyOverrides,
    namePatterns: only,
    enters(relative): boolean {
      const depth = relative.split("/").length;
      return depth < maxDepth && takes(relative, false, depth <= PRUNED_DEPTH);
    },
    reaches(relative): boolean {
      const names = relative.split("/");
      if (names.length > maxDepth) return false;
      const isNameKnown = isKnown(only.some((pattern) => pattern.includes("/")) ? relative : names.at(-1)!);
      if (only.length > 0 && isNameKnown && !isWanted(relative)) return false;
      return names.every((_, index) => takes(names.slice(0, index + 1).join("/"), index === names.length - 1));
    },
  };
}
