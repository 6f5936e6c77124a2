import { basename } from "path";
import { isWithin } from "../../../home/disk.ts";
import type { Access } from "../../../home/home.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { sieveFor } from "../../path_rule.ts";
import type { Inquiry } from "../inquiry.ts";
import { LIMITS } from "../limits.ts";
import { UNKNOWN } from "../unknown.ts";
import { child, type Kind } from "./disk_view.ts";
import type { Fence, Fences } from "./protected_paths.ts";

/** A protected path below a folder. */
export interface Found {
  /** From the folder, with no leading `./`. */
  relative: string;
  kind: Kind;
  fence: Fence;
}

/** What is known of the program that goes down into a folder. */
export interface Descent {
  followsLinks?: boolean;
  /** Whether it surely passes over every hidden name. */
  skipsHidden?: boolean;
  /** Whether it may go into a folder, given by its relative path. */
  enters(relative: string): boolean;
  /** The patterns by which it picks names. */
  picks: string[];
}

/** Folders of other people's files, in which no pattern is looked for. */
export function isUnwalked(folder: string): boolean {
  return /\/(node_modules|\.git)$|^\/(usr\/(s?bin|lib\w*|share|include)|System|nix\/store|snap)$/.test(folder);
}

/** The names to assume in a sealed folder. Kevin's own are the store's, unless a command aims at the store. */
function sealedNames(fences: Fences, folder: string, root: string): string[] {
  if (folder !== fences.store) return [UNKNOWN];
  const own = [basename(LAYOUT.keys), basename(LAYOUT.account)];
  return isWithin(fences.home, root) ? own : [...own, UNKNOWN];
}

/** A path that a pattern matches. */
function instanceOf(pattern: string): string {
  return pattern.replace(/\[(.).*?\]|\\(.)/g, "$1$2").replaceAll("**", UNKNOWN).replace(/[*?]/g, "x");
}

/** What the part of a tree that is past the limit is taken to hold: a match for each pattern, and what is picked. */
function assumedPaths(root: string, patterns: Fence[], picks: string[]): string[] {
  const anywhere = (pattern: string): string => child(root, `${UNKNOWN}/${basename(instanceOf(pattern))}`);
  const matches = patterns.flatMap(({ base, glob = "" }) => {
    const paths = [anywhere(glob), child(root, instanceOf(glob)), child(base, instanceOf(glob))];
    // A name with no dot may be a folder's.
    return basename(glob).includes(".") ? paths : [...paths, ...paths.map((path) => child(path, UNKNOWN))];
  });
  return [...new Set([...matches, ...picks.map(anywhere)])].filter((path) => isWithin(path, root));
}

/** The protected paths below a real folder: those that are named outright, then those that a walk finds. */
export function* protectedBelow(inquiry: Inquiry, root: string, access: Access, descent: Descent): Generator<Found> {
  const { fences, fences: { disk }, budget } = inquiry;
  const patterns = fences.all(access).filter(({ base, glob }) =>
    glob !== undefined && (isWithin(root, base) || isWithin(base, root)) &&
    !(descent.skipsHidden && basename(glob).startsWith("."))
  );
  const mayMatch = sieveFor(patterns);
  const queue: [real: string, relative: string][] = [];
  const seen = new Set<string>();
  const relativeOf = (path: string): string => path.slice(child(root, "").length);
  let names = 0;

  function* visit(path: string, relative: string, kind: Kind): Generator<Found> {
    const real = kind === "link" && descent.followsLinks ? disk.real(path) : path;
    const fence = fences.at(path, access) ?? (real === path ? undefined : fences.at(real, access));
    const reached = real === path ? kind : disk.kind(real) ?? "file";
    if (fence) yield { relative, kind: reached, fence };
    if (reached === "folder") yield* enter(real, relative, fence);
  }
  function* enter(folder: string, relative: string, fence?: Fence): Generator<Found> {
    if (seen.has(folder) || isUnwalked(folder)) return;
    seen.add(folder);
    if (!fence) return void ((patterns.length > 0 || descent.followsLinks) && queue.push([folder, relative]));
    if (!disk.isSealed(folder) && names <= LIMITS.names) return yield* list(folder, relative, true);
    for (const name of sealedNames(fences, folder, root)) {
      yield { relative: relative ? `${relative}/${name}` : name, kind: "file", fence };
    }
  }
  function* list(folder: string, relative: string, triesAll: boolean): Generator<Found> {
    if (relative && !descent.enters(relative)) return;
    const listing = disk.list(folder);
    names += listing.size;
    budget.spend(1 + (listing.size >> 4));
    for (const [name, kind] of listing) {
      const path = child(folder, name);
      const isSuspect = triesAll || kind === "link" || mayMatch.test(path);
      if (isSuspect) yield* visit(path, relative ? `${relative}/${name}` : name, kind);
      else if (kind === "folder") yield* enter(path, relative ? `${relative}/${name}` : name);
    }
  }

  const named = fences.all(access).filter(({ glob }) => glob === undefined).map(({ base }) => base);
  for (const path of new Set([...named, fences.home])) {
    const kind = path !== root && isWithin(path, root) && (path === fences.store ? "folder" : disk.kind(path));
    if (kind) yield* visit(path, relativeOf(path), kind);
  }
  yield* enter(root, "", fences.at(root, access));
  for (const [folder, relative] of queue) {
    if (names > LIMITS.names) {
      inquiry.hasAssumed = true;
      for (const path of assumedPaths(root, patterns, descent.picks)) yield* visit(path, relativeOf(path), "file");
      return;
    }
    // Only a link leads out of the root, and the named paths out there have not been visited.
    yield* list(folder, relative, !isWithin(folder, root));
  }
}
