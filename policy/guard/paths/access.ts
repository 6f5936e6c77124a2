/** Judges one use of one path. @module */
import { resolve } from "path";
import { isWithin } from "../../../home/disk.ts";
import { CONTENT_FOLDERS } from "../../../home/layout.ts";
import { shellWord } from "../../../home/text.ts";
import type { Inquiry } from "../inquiry.ts";
import { isKnown, UNKNOWN } from "../unknown.ts";
import { escaped } from "../wildcard.ts";
import { child } from "./disk_view.ts";
import type { Fence } from "./protected_paths.ts";
import { expandGlob } from "./globs.ts";
import { descentOf, type Reach } from "./reach.ts";
import { largeTreeReason, pathReason, shown } from "./reasons.ts";
import { protectedBelow } from "./walk.ts";

/**
 * What a program does with a path. `scan` reads all below it and `alter` changes all below it. `remove` takes away the
 * name and all below it, and leaves a link's target alone. `rename` is a `remove` after which all is still in the home,
 * where a rule for a name at any depth goes on protecting it.
 */
export type Use = "read" | "write" | "scan" | "alter" | "remove" | "rename";

/** Who uses a path, and from where. */
export interface Actor {
  inquiry: Inquiry;
  program: string;
  cwd: string;
}

const DEVICES = /^\/dev\/(null|zero|tty|u?random|std(in|out|err)|fd\/\d+)$/;

/** A path as typed, made absolute but not yet normalised, since `..` may follow a link. */
export function absolute(cwd: string, path: string): string {
  const full = path.startsWith("/") ? path : path.startsWith(UNKNOWN) ? `/${path}` : child(cwd, path);
  return full.replace(/^\/proc\/(self|thread-self|\uFFFF)\/cwd(?=\/|$)/, () => cwd);
}

/** Where a path as typed really leads. */
export function realOf({ inquiry, cwd }: Actor, path: string): string {
  return inquiry.fences.disk.real(absolute(cwd, path));
}

/** What a path with unknown parts is likely to be: in this folder, under the home, or a name that starts the same. */
function guesses({ inquiry, cwd }: Actor, path: string, full: string): string[] {
  const tail = /\uFFFF\/([^\uFFFF]+\uFFFF?)$/.exec(full.slice(-4096))?.[1];
  const { home, userHome } = inquiry.setting.policy;
  const underHomes = tail === undefined ? [] : [home, userHome].map((folder) => child(folder, tail));
  if (/\/\uFFFF/.test(full)) return path.startsWith(UNKNOWN) ? [child(cwd, path), ...underHomes] : underHomes;
  return [full.replaceAll(UNKNOWN, ""), ...expandGlob(inquiry, escaped(full).replaceAll(UNKNOWN, "*"), cwd)];
}

function refuseMisplaced({ inquiry, program, cwd }: Actor, path: string): void {
  const { disk, home } = inquiry.fences;
  const folder = path.replace(/^(\.\/+)+/, "").split("/", 1)[0]!;
  if (!CONTENT_FOLDERS.includes(folder) || !isKnown(cwd)) return;
  const here = disk.real(cwd);
  if (isWithin(here, home) || disk.kind(child(here, folder))) return;
  const reason = `The shell is in ${shown(cwd)}, outside the home, and there is no ${folder}/ there. ` +
    `Write to ${shown(shellWord(resolve(home, path)))} instead. For a new ${folder}/ here, give its absolute path.`;
  inquiry.object({ decision: "deny", reason, rule: "write outside the home", program });
}

/** Objects if this use of a path, as typed, reaches something protected. */
export function judgeAccess(actor: Actor, use: Use, path: string, reach: Reach = {}): void {
  const { inquiry, program, cwd } = actor;
  const { fences, budget } = inquiry;
  if (path === "" || DEVICES.test(path)) return;
  const access = use === "read" || use === "scan" ? "read" : "write";
  const object = (fence: Fence, hit: string, below?: string): void => {
    const reason = inquiry.hasAssumed && !isKnown(hit)
      ? largeTreeReason(program, fence)
      : pathReason({ program, use, fence, home: fences.home, path: hit, below });
    inquiry.object({ decision: fence.decision, reason, rule: fence.rule, program });
  };
  const full = budget.scan(absolute(cwd, path));
  const real = fences.disk.real(full, use !== "remove" && use !== "rename");
  const others = isKnown(full) ? [] : guesses(actor, path, full).map((guess) => fences.disk.real(guess));
  for (const name of new Set([real, real === full ? real : resolve(full), ...others])) {
    const fence = fences.at(name, access) ?? (use === "write" ? fences.ofGit(name) : undefined);
    if (fence) object(fence, name);
  }
  if (use === "write") return refuseMisplaced(actor, path);
  if (use === "read" || (real !== "/" && fences.disk.kind(real) !== "folder")) return;
  const descent = descentOf(fences.disk, real, path, reach);
  for (const { relative, kind, fence } of protectedBelow(inquiry, real, access, descent)) {
    if (use === "scan" && kind !== "file") continue;
    if (use === "rename" && fence.glob?.startsWith("**/") && isWithin(fences.home, fence.base)) continue;
    budget.spend();
    if (descent.reaches(relative)) object(fence, child(real, relative), real);
  }
}
