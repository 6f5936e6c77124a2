/** Which files a recursive program reaches, given its options. @module */
import { basename, dirname } from "path";
import { braceAlternatives } from "../braces.ts";
import { isKnown } from "../unknown.ts";
import { wildcard } from "../wildcard.ts";
import { child, type DiskView } from "./disk_view.ts";
import type { Descent } from "./walk.ts";

/** What limits a recursive read. With nothing set it reaches everything but what links lead to. */
export interface Reach {
  followsLinks?: boolean;
  skipsHidden?: boolean;
  /** Whether it passes over what git ignores. */
  skipsIgnored?: boolean;
  /** Patterns for the only files that it reads. */
  only?: string[];
  /** Whether a name that `only` matches is read even when hidden or ignored, as in ripgrep. */
  onlyOverrides?: boolean;
  /** Patterns for files and folders that it passes over. */
  except?: string[];
  /** Patterns for files, but not folders, that it passes over; and the reverse. */
  exceptFiles?: string[];
  exceptFolders?: string[];
  maxDepth?: number;
}

/** A test for a pattern of gitignore's kind, on a relative path: one without a slash is for a name at any depth. */
function pathPattern(pattern: string): (relative: string) => boolean {
  const bare = pattern.replace(/\/$/, "").replace(/^(\*\*\/)+(?=[^/]*$)/, "");
  const [, before, braces, after] = /^([^{]*)(\{[^{}]*\})(.*)$/s.exec(bare) ?? [];
  const spelled = braces ? braceAlternatives(braces).map((choice) => before + choice + after) : [bare];
  const tests = spelled.map((one) => wildcard(one.replace(/^\.?\//, "").replaceAll("**/", "*")));
  const hasFolder = bare.includes("/");
  return (relative) =>
    tests.some((fits) => hasFolder ? fits(relative) || fits(`./${relative}`) : fits(basename(relative)));
}

/** A test for whether git ignores a path, which reads each `.gitignore` once. */
function ignoring(disk: DiskView): (path: string) => boolean {
  const files = new Map<string, { isNegated: boolean; fits(relative: string): boolean }[]>();
  return (path) => {
    const top = disk.nearest(dirname(path), ".git");
    for (let folder = dirname(path); top !== undefined; folder = dirname(folder)) {
      if (!files.has(folder)) {
        const lines = disk.text(child(folder, ".gitignore")).split("\n").map((line) => line.trim());
        files.set(
          folder,
          lines.filter((line) => /^[^#]/.test(line)).map((line) => ({
            isNegated: line.startsWith("!"),
            fits: pathPattern(line.replace(/^!/, "")),
          })),
        );
      }
      const relative = path.slice(child(folder, "").length);
      const last = files.get(folder)!.findLast(({ fits }) => fits(relative));
      if (last) return !last.isNegated;
      if (folder === top) break;
    }
    return false;
  };
}

/** Ignored folders are looked for this near the root, where builds put them. Deeper, it is quicker to walk them. */
const PRUNED_DEPTH = 2;

/** How a program goes down from the real folder `root`, typed as `typed`, with a test for each file that it reaches. */
export function descentOf(
  disk: DiskView,
  root: string,
  typed: string,
  reach: Reach,
): Descent & { reaches(relative: string): boolean } {
  const anyOf = (patterns: string[] = []): (relative: string) => boolean => {
    const tests = patterns.map(pathPattern);
    return (relative) => tests.some((fits) => fits(relative) || fits(`${typed.replace(/\/$/, "")}/${relative}`));
  };
  const except = (more: string[] = []): string[] => [...reach.except ?? [], ...more].filter(isKnown);
  const { only = [], maxDepth = Infinity } = reach;
  const [isWanted, skipsFile, skipsFolder] = [
    anyOf(only),
    anyOf(except(reach.exceptFiles)),
    anyOf(except(reach.exceptFolders)),
  ];
  const isIgnored = ignoring(disk);
  const takes = (step: string, isFile: boolean, readsIgnores = true): boolean => {
    if ((isFile ? skipsFile : skipsFolder)(step)) return false;
    if (reach.onlyOverrides && isWanted(step)) return true;
    return !(reach.skipsHidden && basename(step).startsWith(".")) &&
      !(reach.skipsIgnored && readsIgnores && isIgnored(child(root, step)));
  };
  return {
    followsLinks: reach.followsLinks,
    skipsHidden: reach.skipsHidden && !reach.onlyOverrides,
    picks: only,
    enters(relative): boolean {
      const depth = relative.split("/").length;
      return depth < maxDepth && takes(relative, false, depth <= PRUNED_DEPTH);
    },
    reaches(relative): boolean {
      const names = relative.split("/");
      if (names.length > maxDepth) return false;
      const isTold = isKnown(only.some((pattern) => pattern.includes("/")) ? relative : names.at(-1)!);
      if (only.length > 0 && isTold && !isWanted(relative)) return false;
      return names.every((_, index) => takes(names.slice(0, index + 1).join("/"), index === names.length - 1));
    },
  };
}
