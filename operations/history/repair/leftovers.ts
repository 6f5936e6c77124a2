/** The changes that the merge driver needs in other files. Git lets it write only one, so they wait for the repair. @module */
import { readJson } from "../../../home/derived_files.ts";
import { fileInfo, listFiles, removeFile, writeText } from "../../../home/files.ts";
import { fingerprint } from "../../../home/fingerprint.ts";
import { type Change, isInHistoryOf } from "../../../home/git/objects.ts";
import type { Repository } from "../../../home/git/repository.ts";
import { bareHome, type Home } from "../../../home/home.ts";
import { withContentLocks, writeChanges, writeExtras } from "../checkout.ts";
import type { Extra } from "../merge/merge_file.ts";
import { LEFTOVERS } from "../state.ts";

/** A merge that is still running has yet to move the branch. After this long, it is taken to have been given up. */
const RUNNING_MS = 60_000;

/** What one run of the driver left. */
export interface Leftover {
  /** The commit that is in the branch's history if the merge or rebase was finished. */
  needs?: string;
  changes: Change[];
  extras: Extra[];
}

export function leaveForRepair(home: Home, leftover: Leftover): void {
  if (leftover.changes.length + leftover.extras.length === 0) return;
  const text = JSON.stringify(leftover);
  writeText(home, `${LEFTOVERS}/${Date.now()}-${fingerprint(text)}.json`, text);
}

/** Applies the leftovers of every merge that was finished, oldest first. Says whether there were any. */
export async function applyLeftovers({ root }: Home, repository: Repository, tip: string): Promise<boolean> {
  const home = bareHome(root);
  const paths = listFiles(home, LEFTOVERS, "");
  for (const path of paths) {
    const leftover = readJson<Leftover>(home, path);
    if (leftover && (!leftover.needs || await isInHistoryOf(repository, leftover.needs, tip))) {
      await withContentLocks(home, async () => {
        await writeChanges(home, repository, leftover.changes);
        writeExtras(home, leftover.extras);
      });
    } else if (Date.now() - Number(fileInfo(home, path)?.mtime) < RUNNING_MS) continue;
    removeFile(home, path);
  }
  return paths.length > 0;
}
