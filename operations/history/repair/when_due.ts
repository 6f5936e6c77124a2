/** Repairs the home before anything reads it, where git's hook has not. The repair's code loads only when it is due. @module */
import { ifAccessible } from "../../../home/disk.ts";
import { messageOf } from "../../../home/error.ts";
import { gitFolder, stoppedCommand } from "../../../home/git/state.ts";
import { bareHome } from "../../../home/home.ts";
import { isStoreVisible } from "../../../home/secrets.ts";
import type { HomeWithPolicy } from "../../../policy/open_home.ts";
import { isRepairDue } from "../state.ts";

/** A repair that fails must not stop the work that was asked for. The next banner reports it. */
async function tryRepair(home: HomeWithPolicy): Promise<void> {
  try {
    await (await import("./repair.ts")).repairHome(home);
  } catch (error) {
    await (await import("../../../sessions/hook_failures.ts")).reportFailure(home, "history repair", messageOf(error));
  }
}

function canRepair(root: string): boolean {
  const gitdir = gitFolder(root);
  // The agent's shell can write nothing, and a fresh clone has yet to be set up.
  return gitdir !== undefined && !stoppedCommand(gitdir) && isStoreVisible(bareHome(root));
}

/** Repairs the home if a pull has changed it. That is known from a few small files. */
export async function repairIfDue(root: string, open: () => HomeWithPolicy): Promise<void> {
  if (ifAccessible(() => isRepairDue(root) && canRepair(root))) await tryRepair(open());
}

/** Also looks for conflict copies, which arrive without git. */
export async function repairAtServerStart(home: HomeWithPolicy): Promise<void> {
  const { findCopies } = await import("./find_copies.ts");
  if (
    ifAccessible(() =>
      canRepair(home.root) && (isRepairDue(home.root) || findCopies(home).some(({ isMergeable }) => isMergeable))
    )
  ) {
    await tryRepair(home);
  }
}
