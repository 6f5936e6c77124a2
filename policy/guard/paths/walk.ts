import { basename } from "path";
import { isWithin } from "../../../home/disk.ts";
import type { Access } from "../../../home/home.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { prefilterFor } from "../../path_rule.ts";
import type { CallCheck } from "../call_check.ts";
import { GUARD_LIMITS } from "../limits.ts";
import { UNKNOWN } from "../unknown.ts";
import { childPath, type EntryKind } from "./disk_view.ts";
import type { Protection, Protections } from "./protections.ts";

/** A protected path below a folder. */
interface ProtectedEntry {
  /** The path relative to the folder, with no leading `./`. */
  relative: string;
  kind: EntryKind;
  protection: Protection;
}

/** How a program walks a folder. */
export interface WalkOptions {
  followsLinks?: boolean;
  /** Whether the program is certain to skip every hidden name. */
  skipsHidden?: boolean;
  /** Whether the program may enter a folder, given by its relative path. */
  enters(relative: string): boolean;
  /** The patterns by which the program selects files. */
  namePatterns: string[];
}

/**
 * Whether a folder holds dependencies, git's data or system files. The guard does not search those for protected
 * patterns.
 */
export function isSkippedFolder(folder: string): boolean {
  return /\/(node_modules|\.git)$|^\/(usr\/(s?bin|lib\w*|share|include)|System|nix\/store|snap)$/.test(folder);
}

/**
 * Returns the names to assume in a protected folder that is not listed. In the secret store these are Kevin's own
 * files, plus an unknown name unless the walk started at or above the home.
 */
function assumedNames(protections: Protections, folder: string, root: string): string[] {
  if (folder !== protections.store) return [UNKNOWN];
  const own = [basename(LAYOUT.keys), basename(LAYOUT.account)];
  return isWithin(protections.home, root) ? own : [...own, UNKNOWN];
}

/** Returns one path that a pattern matches. */
function examplePath(pattern: string): string {
  return pattern.replace(/\[(.).*?\]|\\(.)/g, "$1$2").replaceAll("**", UNKNOWN).replace(/[*?]/g, "x");
}

/**
 * Returns the paths to assume in the unscanned part of a folder: a match for each protected pattern, and for each
 * pattern by which the program selects files.
 */
function assumedPaths(root: string, patterns: Protection[], namePatterns: string[]): string[] {
  const anywhere = (pattern: string): string => childPath(root, `${UNKNOWN}/${basename(examplePath(pattern))}`);
  const matches = patterns.flatMap(({ base, glob = "" }) => {
    const paths = [anywhere(glob), childPath(root, examplePath(glob)), childPath(base, examplePath(glob))];
    // A name with no dot may be a folder's.
    return basename(glob).includes(".") ? paths : [...paths, ...paths.map((path) => childPath(path, UNKNOWN))];
  });
  return [...new Set([...matches, ...namePatterns.map(anywhere)])].filter((path) => isWithin(path, root));
}

/**
 * Yields the protected paths below a real folder: first those that a rule names exactly, then those found by walking.
 */
export function* protectedBelow(
  check: CallCheck,
  root: string,
  access: Access,
  walk: WalkOptions,
): Generator<ProtectedEntry> {
  const { protections, disk, budget } = check;
  const patterns = protections.all(access).filter(({ base, glob, kind }) =>
    // A project's instructions and settings are protected from being written, but may be moved or removed with the project.
    glob !== undefined && kind !== "instructions" && kind !== "policy" &&
    (isWithin(root, base) || isWithin(base, root)) &&
    !(walk.skipsHidden && basename(glob).startsWith("."))
  );
  const mayMatch = prefilterFor(patterns);
  const queue: [real: string, relative: string][] = [];
  const seen = new Set<string>();
  const relativeOf = (path: string): string => path.slice(childPath(root, "").length);
  const below = (relative: string, name: string): string => relative ? `${relative}/${name}` : name;
  let names = 0;

  function* visit(path: string, relative: string, kind: EntryKind): Generator<ProtectedEntry> {
    const real = kind === "link" && walk.followsLinks ? disk.real(path) : path;
    const protection = protections.find(path, access) ?? (real === path ? undefined : protections.find(real, access));
    const reached = real === path ? kind : disk.kind(real) ?? "file";
    if (protection) yield { relative, kind: reached, protection };
    if (reached === "folder") yield* enter(real, relative, protection);
  }
  function* enter(folder: string, relative: string, protection?: Protection): Generator<ProtectedEntry> {
    if (seen.has(folder) || isSkippedFolder(folder)) return;
    seen.add(folder);
    if (!protection) return void ((patterns.length > 0 || walk.followsLinks) && queue.push([folder, relative]));
    if (!disk.isUnreadable(folder) && names <= GUARD_LIMITS.names) return yield* list(folder, relative, true);
    for (const name of assumedNames(protections, folder, root)) {
      yield { relative: below(relative, name), kind: "file", protection };
    }
  }
  function* list(folder: string, relative: string, checksEveryName: boolean): Generator<ProtectedEntry> {
    if (relative && !walk.enters(relative)) return;
    const listing = disk.list(folder);
    names += listing.size;
    budget.spend(1 + (listing.size >> 4));
    for (const [name, kind] of listing) {
      const path = childPath(folder, name);
      const needsCheck = checksEveryName || kind === "link" || mayMatch.test(path);
      if (needsCheck) yield* visit(path, below(relative, name), kind);
      else if (kind === "folder") yield* enter(path, below(relative, name));
    }
  }

  const named = protections.all(access).filter(({ glob }) => glob === undefined).map(({ base }) => base);
  for (const path of new Set([...named, protections.home])) {
    const kind = path !== root && isWithin(path, root) && (path === protections.store ? "folder" : disk.kind(path));
    if (kind) yield* visit(path, relativeOf(path), kind);
  }
  yield* enter(root, "", protections.find(root, access));
  for (const [folder, relative] of queue) {
    if (names > GUARD_LIMITS.names) {
      check.hitNameLimit = true;
      for (const path of assumedPaths(root, patterns, walk.namePatterns)) yield* visit(path, relativeOf(path), "file");
      return;
    }
    // A folder outside the root was reached through a link. Its exactly named paths were not visited above, so every
    // name in it is checked.
    yield* list(folder, relative, !isWithin(folder, root));
  }
}
