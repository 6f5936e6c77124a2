import { basename } from "path";
import { isWithin } from "../../../home/disk.ts";
import type { Access } from "../../../home/home.ts";
import { LAYOUT } from "../../../home/layout.ts";
import type { Budget } from "../limits.ts";
import { UNKNOWN } from "../unknown.ts";
import { child, type Kind } from "./disk_view.ts";
import type { Fence, Fences } from "./fences.ts";

/** A protected path below a folder. */
export interface Found {
  /** From the folder, with no leading `./`. */
  relative: string;
  kind: Kind;
  fence: Fence;
}

/** How many names one walk looks at, nearest first, for paths that only a pattern protects. */
const MAX_WALKED = 20_000;

/** Folders of other people's files, too large to walk. */
export const UNWALKED: ReadonlySet<string> = new Set(["node_modules", ".git"]);

/** The names to assume in a sealed folder. Kevin's own are the store's, unless a command aims at the store. */
function sealedNames(fences: Fences, folder: string, root: string): string[] {
  if (folder !== fences.store) return [UNKNOWN];
  const own = [basename(LAYOUT.keys), basename(LAYOUT.account)];
  return isWithin(fences.home, root) ? own : [...own, UNKNOWN];
}

/** The protected paths below a real folder: those that are named outright, then those that a walk finds. */
export function* protectedBelow(
  { fences, budget }: { fences: Fences; budget: Budget },
  root: string,
  access: Access,
  followsLinks: boolean,
): Generator<Found> {
  const { disk } = fences;
  const queue: [real: string, relative: string][] = [];
  const seen = new Set<string>();
  function* visit(path: string, relative: string, kind: Kind): Generator<Found> {
    const real = kind === "link" && followsLinks ? disk.real(path) : path;
    const fence = fences.at(path, access) ?? (real === path ? undefined : fences.at(real, access));
    const reached = real === path ? kind : disk.kind(real) ?? "file";
    if (fence) yield { relative, kind: reached, fence };
    if (reached === "folder") yield* enter(real, relative);
  }
  function* enter(folder: string, relative: string): Generator<Found> {
    if (seen.has(folder)) return;
    seen.add(folder);
    const fence = disk.isSealed(folder) && fences.at(folder, access);
    if (!fence) return void (UNWALKED.has(basename(folder)) || queue.push([folder, relative]));
    for (const name of sealedNames(fences, folder, root)) {
      yield { relative: relative ? `${relative}/${name}` : name, kind: "file", fence };
    }
  }
  const named = fences.all(access).filter(({ glob }) => glob === undefined).map(({ base }) => base);
  for (const path of new Set([...named, fences.home])) {
    const kind = path !== root && isWithin(path, root) && (path === fences.store ? "folder" : disk.kind(path));
    if (kind) yield* visit(path, path.slice(child(root, "").length), kind);
  }
  yield* enter(root, "");
  let walked = 0;
  for (const [folder, relative] of queue) {
    const listing = disk.list(folder);
    budget.spend(1 + (listing.size >> 4));
    for (const [name, kind] of listing) {
      if (++walked > MAX_WALKED) return;
      yield* visit(child(folder, name), relative ? `${relative}/${name}` : name, kind);
    }
  }
}
