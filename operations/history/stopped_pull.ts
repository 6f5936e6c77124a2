/** Undoes a pull that git stopped at a conflict, so that a sync can merge by Kevin's rules. The work done since is kept. @module */
import { stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { withRepository } from "../../home/git/commit.ts";
import { readIndex } from "../../home/git/index_file.ts";
import { type Change, isSame, readVersionText } from "../../home/git/objects.ts";
import type { Repository } from "../../home/git/repository.ts";
import { currentTip } from "../../home/git/state.ts";
import { stageAll } from "../../home/git/work_tree.ts";
import type { Home } from "../../home/home.ts";
import { abortCommand } from "../../packs/history/remote.ts";
import { withContentLocks } from "./checkout.ts";
import { isMachinePath } from "./incoming.ts";
import { leaveForRepair } from "./repair/leftovers.ts";

/** How the tracked files have changed since git stopped. A file that still has git's markers has no change to keep. */
async function editsSince(repository: Repository): Promise<Change[]> {
  const index = await readIndex(repository, currentTip(repository.gitdir));
  const [stopped, unmerged] = [index.files(), index.unmerged];
  const leftOut = await stageAll(repository, index, {
    refusal: (path) => isMachinePath(path) && stopped.has(path) ? "it is for this machine only" : undefined,
    accepts: (path) => stopped.has(path),
  });
  const lost = leftOut.find(({ path }) => stopped.has(path));
  if (lost) {
    throw new KevinError(`Kevin cannot keep ${lost.path} while it undoes the pull, so finish or abort it with git.`);
  }
  const files = index.files();
  const savedAt = (path: string): number => Number(stat(path)?.mtime ?? 0);
  const stoppedAt = Math.max(...["MERGE_HEAD", "REBASE_HEAD"].map((name) => savedAt(`${repository.gitdir}/${name}`)));
  const changes: Change[] = [];
  for (const [path, before] of stopped) {
    const after = files.get(path);
    if (isSame(before, after)) continue;
    if (unmerged.includes(path) && (!after || /^<{7} /m.test(await readVersionText(repository, after) ?? ""))) continue;
    // Where two clones renamed one file, git itself writes the merged text under both names, with no marker.
    if (unmerged.includes(path) && savedAt(`${repository.root}/${path}`) <= stoppedAt) continue;
    changes.push({ path, before, after });
  }
  return changes;
}

/** Aborts the stopped merge or rebase. The next repair puts back the edits that the abort removes. */
export function undoStoppedPull(home: Home, command: "merge" | "rebase"): Promise<void> {
  return withRepository(home, (repository) =>
    withContentLocks(home, async () => {
      leaveForRepair(home, { changes: await editsSince(repository), extras: [] });
      await abortCommand(repository, command);
    }));
}
