/** Which files a recursive program reaches, given its options. @module */
import { basename, dirname } from "path";
import { braceAlternatives } from "../braces.ts";
import { isKnown } from "../unknown.ts";
import { wildcard } from "../wildcard.ts";
import { child, type DiskView } from "./disk_view.ts";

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

function isIgnored(disk: DiskView, path: string): boolean {
  const top = disk.nearest(dirname(path), ".git");
  for (let folder = dirname(path); top !== undefined; folder = dirname(folder)) {
    const relative = path.slice(child(folder, "").length);
    const lines = disk.text(child(folder, ".gitignore")).split("\n").map((line) => line.trim());
    const last = lines.findLast((line) => /^[^#]/.test(line) && pathPattern(line.replace(/^!/, ""))(relative));
    if (last !== undefined) return !last.startsWith("!");
    if (folder === top) break;
  }
  return false;
}

/** A test for whether a program that starts at the real folder `root`, typed as `typed`, reaches a file below it. */
export function reaches(disk: DiskView, root: string, typed: string, reach: Reach): (relative: string) => boolean {
  const anyOf = (patterns: string[] = []): (relative: string) => boolean => {
    const tests = patterns.map(pathPattern);
    return (relative) => tests.some((fits) => fits(relative) || fits(`${typed.replace(/\/$/, "")}/${relative}`));
  };
  const except = (more: string[] = []): string[] => [...reach.except ?? [], ...more].filter(isKnown);
  const [isWanted, skipsFile, skipsFolder] = [reach.only, except(reach.exceptFiles), except(reach.exceptFolders)].map(
    anyOf,
  );
  return (relative) => {
    const names = relative.split("/");
    if (names.length > (reach.maxDepth ?? Infinity)) return false;
    if (reach.only?.length && isKnown(relative) && !isWanted!(relative)) return false;
    return names.every((name, index) => {
      const step = names.slice(0, index + 1).join("/");
      if ((index === names.length - 1 ? skipsFile : skipsFolder)!(step)) return false;
      if (reach.onlyOverrides && isWanted!(step)) return true;
      return !(reach.skipsHidden && name.startsWith(".")) &&
        !(reach.skipsIgnored && isIgnored(disk, child(root, step)));
    });
  };
}
