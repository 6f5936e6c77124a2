/** What this machine remembers of its merges. It loads no git library, because every command asks whether one is due. @module */
import { extname, join } from "path";
import { readIfText, readJson, writeDerived } from "../../home/derived_files.ts";
import { entries, stat } from "../../home/disk.ts";
import { removeFile, writeText } from "../../home/files.ts";
import type { Version } from "../../home/git/objects.ts";
import { currentTip, gitFolder, readReflog } from "../../home/git/state.ts";
import { bareHome, type Home, type Marker } from "../../home/home.ts";
import { FORMAT, LAYOUT } from "../../home/layout.ts";

const FOLDER = `${LAYOUT.local}/history`;

/** Names the commit that the work tree is being brought to. It exists only meanwhile, or after a kill. */
export const CHECKOUT = `${FOLDER}/checkout.json`;
/** What the merge driver has left for the repair to do, one file a step. */
export const LEFTOVERS = `${FOLDER}/leftovers`;
/** Holds the last commit that needs no repair. */
export const REPAIRED = `${FOLDER}/repaired`;
/** Exists while git fetches or pushes, and after a kill then. */
export const TRANSFERRING = `${FOLDER}/transferring`;
/** Holds the time of the last save that found nothing to commit. */
export const EMPTY_SAVE = `${FOLDER}/empty-save`;
/** Lists the notices of merges that a briefing on this machine has shown. */
export const SEEN_NOTICES = `${FOLDER}/seen-notices`;
const HELD = `${FOLDER}/held.json`;

/** Where the other version of a file goes when no rule can merge the two. */
export const CONFLICTS = "conflicts";

/** How the path of each such version of a file starts. Its name there is one that no host loads, and no reader lists. */
export function conflictPrefix(path: string): string {
  const name = path.slice(0, path.length - extname(path).length).replaceAll("/", "--").replace(/^\.+/, "");
  return `${CONFLICTS}/${[...name].slice(-60).join("")}.`;
}

/** The paths whose incoming change waits for the user, each with the version that this machine still has. */
export function readHeld(home: Home): Map<string, Version | undefined> {
  return new Map(
    Object.entries(readJson<Record<string, Version | null>>(home, HELD) ?? {}).map((
      [path, version],
    ) => [path, version ?? undefined]),
  );
}

export function writeHeld(home: Home, held: Map<string, Version | undefined>): void {
  if (held.size === 0) return removeFile(home, HELD);
  writeText(home, HELD, JSON.stringify(Object.fromEntries(held), (_, value) => value ?? null));
}

/** The last commit that needs no repair. */
export function lastRepaired(home: Home): string | undefined {
  return /^[\da-f]{40}$/.exec(readIfText(home, REPAIRED) ?? "")?.[0];
}

/** Whether the reflog shows only this clone's own commits from `since` to `tip`. */
function hasOnlyOwnCommits(gitdir: string, since: string | undefined, tip: string): boolean {
  let expected = tip;
  for (const { from, commit, action } of readReflog(gitdir, "HEAD").reverse()) {
    if (commit !== expected || !/^commit(?: \((?:initial|amend)\))?$/.test(action)) return false;
    if (from === since || /^0+$/.test(from)) return true;
    expected = from;
  }
  return false;
}

/** Whether another clone's work has come in since the last repair, or a sync was killed. */
export function isRepairDue(root: string): boolean {
  const [home, gitdir] = [bareHome(root), gitFolder(root)];
  const tip = gitdir && currentTip(gitdir);
  if (!tip) return false;
  const hasSteps = stat(join(root, CHECKOUT)) || entries(join(root, LEFTOVERS)).length > 0;
  const repaired = lastRepaired(home);
  if (!hasSteps && repaired === tip) return false;
  if (hasSteps || !hasOnlyOwnCommits(gitdir, repaired, tip)) return true;
  // Every command comes here first, and a home from a newer Kevin must stay untouched.
  if (Number(readJson<Marker>(home, LAYOUT.marker)?.format) <= FORMAT) writeDerived(home, REPAIRED, tip);
  return false;
}
