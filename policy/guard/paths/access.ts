/** Checks one use of one path against the protected paths. @module */
import { resolve } from "path";
import { isWithin } from "../../../home/disk.ts";
import { CONTENT_FOLDERS } from "../../../home/layout.ts";
import { shellWord } from "../../../home/text.ts";
import type { CallCheck } from "../call_check.ts";
import { isKnown, UNKNOWN } from "../unknown.ts";
import { escapeWildcards } from "../wildcard.ts";
import { childPath, type EntryKind } from "./disk_view.ts";
import { expandGlob } from "./globs.ts";
import type { Protection } from "./protections.ts";
import { askAdvice, forReason, largeTreeReason, pathReason } from "./reasons.ts";
import { type ScanOptions, walkOptionsFor } from "./scan_options.ts";
import { protectedBelow } from "./walk.ts";

/**
 * What a program does with a path. `scan` reads everything below it, and `alter` changes everything below it. `remove`
 * deletes it and everything below it, but not a link's target. `rename` moves it within the home, where a rule for a
 * name at any depth still protects it.
 */
export type PathUse = "read" | "write" | "scan" | "alter" | "remove" | "rename";

/** The program that accesses a path, and its working directory. */
export interface Accessor {
  check: CallCheck;
  program: string;
  cwd: string;
}

const DEVICES = /^\/dev\/(null|zero|tty|u?random|std(in|out|err)|fd\/\d+)$/;

/** Makes a path absolute without normalising it, because a `..` may come after a link. */
export function joinToCwd(cwd: string, path: string): string {
  const full = path.startsWith("/") ? path : path.startsWith(UNKNOWN) ? `/${path}` : childPath(cwd, path);
  return full.replace(/^\/proc\/(self|thread-self|\uFFFF)\/cwd(?=\/|$)/, () => cwd);
}

/** Returns the real path of a path as typed. */
export function realPathOf({ check, cwd }: Accessor, path: string): string {
  return check.disk.real(joinToCwd(cwd, path));
}

/** Returns the kind of entry at a path as typed, after following links. */
export function entryKindOf(accessor: Accessor, path: string): EntryKind | undefined {
  return accessor.check.disk.kind(realPathOf(accessor, path));
}

/**
 * Guesses what a path with unknown parts may be: the known end under the working directory, the home or the user's
 * home, or an existing name that matches.
 */
function likelyPaths({ check, cwd }: Accessor, path: string, full: string): string[] {
  const tail = /\uFFFF\/([^\uFFFF]+\uFFFF?)$/.exec(full.slice(-4096))?.[1];
  const { home, userHome } = check.config.policy;
  const underHomes = tail === undefined ? [] : [home, userHome].map((folder) => childPath(folder, tail));
  if (/\/\uFFFF/.test(full)) return path.startsWith(UNKNOWN) ? [childPath(cwd, path), ...underHomes] : underHomes;
  return [full.replaceAll(UNKNOWN, ""), ...expandGlob(check, escapeWildcards(full).replaceAll(UNKNOWN, "*"), cwd)];
}

function refuseMisplacedWrite({ check, program, cwd }: Accessor, path: string): void {
  const { disk, home } = check;
  const folder = path.replace(/^(\.\/+)+/, "").split("/", 1)[0]!;
  if (!CONTENT_FOLDERS.includes(folder) || !isKnown(cwd)) return;
  const here = disk.real(cwd);
  if (isWithin(here, home) || disk.kind(childPath(here, folder))) return;
  const reason = `The shell is in ${forReason(cwd)}, outside the home, and there is no ${folder}/ there. ` +
    `Write to ${forReason(shellWord(resolve(home, path)))} instead. For a new ${folder}/ here, give its absolute path.`;
  check.raise({ decision: "deny", reason, rule: "write outside the home", program });
}

/** Raises an objection if this use of a path, as typed, reaches a protected path. */
export function judgeAccess(accessor: Accessor, use: PathUse, path: string, scanOptions: ScanOptions = {}): void {
  const { check, program, cwd } = accessor;
  const { protections, disk, home, budget } = check;
  if (path === "" || DEVICES.test(path)) return;
  const access = use === "read" || use === "scan" ? "read" : "write";
  const raise = (protection: Protection, hit: string, below?: string): void => {
    const isAskedWrite = protection.decision === "ask" && access === "write";
    const limit = isAskedWrite ? check.config.sandbox?.limitOn(hit) : undefined;
    // A host that cannot ask for the guard asks by itself about such a command, but cannot apply such a patch.
    if (limit ? limit === "read" && check.isShell : isAskedWrite && check.hasAskPrefix) return;
    const reason = check.hitNameLimit && !isKnown(hit)
      ? largeTreeReason(program, protection)
      : pathReason({ program, use, protection, home, path: hit, below });
    check.raise(
      { decision: protection.decision, reason, rule: protection.rule, program },
      isAskedWrite ? askAdvice(check.config.advice, limit) : undefined,
    );
  };
  const full = budget.scan(joinToCwd(cwd, path));
  const real = disk.real(full, use !== "remove" && use !== "rename");
  const others = isKnown(full) ? [] : likelyPaths(accessor, path, full).map((guess) => disk.real(guess));
  for (const name of new Set([real, real === full ? real : resolve(full), ...others])) {
    const protection = protections.find(name, access) ?? (use === "write" ? protections.findGitFile(name) : undefined);
    if (protection) raise(protection, name);
  }
  if (use === "write") return refuseMisplacedWrite(accessor, path);
  if (use === "read" || (real !== "/" && disk.kind(real) !== "folder")) return;
  const walk = walkOptionsFor(disk, real, path, scanOptions);
  for (const { relative, kind, protection } of protectedBelow(check, real, access, walk)) {
    if (use === "scan" && kind !== "file") continue;
    if (use === "rename" && protection.glob?.startsWith("**/") && isWithin(home, protection.base)) continue;
    budget.spend();
    if (walk.reaches(relative)) raise(protection, childPath(real, relative), real);
  }
}
