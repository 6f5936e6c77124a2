/**
 * Puts right what no merge of single files can: colliding ids, forgotten text that came back, and material that two
 * clones compiled. Every step can be repeated, and the record of the repair is written last.
 * @module
 */
import { writeText } from "../../../home/files.ts";
import { type Branch, withBranch } from "../../../home/git/branch.ts";
import { withRepository } from "../../../home/git/commit.ts";
import { changesBetween, isInHistoryOf } from "../../../home/git/objects.ts";
import type { Repository } from "../../../home/git/repository.ts";
import { currentTip, stoppedCommand } from "../../../home/git/state.ts";
import { stat } from "../../../home/disk.ts";
import { now } from "../../../home/identity.ts";
import { loadRedactor } from "../../../home/redaction/mod.ts";
import { dropRepeats } from "../../../knowledge/compile/repeats.ts";
import { refreshCatalogue } from "../../../knowledge/pages/catalogue.ts";
import type { HomeWithPolicy } from "../../../policy/open_home.ts";
import { withTaskLock } from "../../../tasks/edit/lock.ts";
import { finishCheckout } from "../checkout.ts";
import { type MergeNotice, writeNotice } from "../notices.ts";
import { CHECKOUT, isRepairDue, lastRepaired, REPAIRED } from "../state.ts";
import { mergeCopies } from "./copies.ts";
import { forgetAgain } from "./forgetting.ts";
import { applyLeftovers } from "./leftovers.ts";
import { renumberTasks } from "./renumber.ts";

/** Repairs the home, under the history's lock, and says what it did. `locked` is the branch, if the caller holds it. */
export async function repair(home: HomeWithPolicy, repository: Repository, locked?: Branch): Promise<string[]> {
  if (stat(`${home.root}/${CHECKOUT}`)) {
    const finish = (branch: Branch): Promise<void> => finishCheckout(home, repository, branch);
    await (locked ? finish(locked) : withBranch(home, repository, finish));
  }
  const tip = currentTip(repository.gitdir);
  const hasIncoming = tip !== undefined && isRepairDue(home.root);
  const [today, redact] = [now(home).toPlainDate().toString(), await loadRedactor(home, "show")];
  const done: string[] = [];
  const report = async (notices: MergeNotice[]): Promise<void> => {
    for (const notice of notices) {
      writeNotice(home, notice, today);
      done.push(await redact(`${notice.path} ${notice.says}.`));
    }
  };
  const hasLeftovers = hasIncoming && await applyLeftovers(home, repository, tip);
  const copies = await mergeCopies(home, repository);
  await report(copies);
  if (!hasIncoming && copies.length === 0) return done;
  const since = lastRepaired(home);
  const isKnown = tip && since && await isInHistoryOf(repository, since, tip).catch(() => false);
  const changed = isKnown ? (await changesBetween(repository, since, tip)).map(({ path }) => path) : undefined;
  const renumbered = await renumberTasks(home);
  await report(renumbered);
  if (await forgetAgain(home, changed, hasLeftovers || copies.length + renumbered.length > 0)) {
    done.push("Removed what another machine has forgotten.");
  }
  await report(await dropRepeats(home, changed));
  await refreshCatalogue(home);
  await withTaskLock(home, () => {});
  if (tip) writeText(home, REPAIRED, tip);
  return done;
}

/** Repairs the home, unless git has stopped in the middle of a merge. */
export function repairHome(home: HomeWithPolicy): Promise<string[]> {
  return withRepository(
    home,
    async (repository) => stoppedCommand(repository.gitdir) ? [] : await repair(home, repository),
  );
}
