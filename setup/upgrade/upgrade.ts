/** `kevin upgrade`: the user's install, machine-wide search and the linked folders, then the home. @module */
import { KevinError } from "../../home/error.ts";
import { kevinRoot } from "../../home/places.ts";
import { isMachineSearchInstalled, planMachineSearchInstall } from "../../packs/search/claude_code/install.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { applyInstall, describeInstall, findInstall, isInstall, planInstall } from "../install.ts";
import { applyLinkPlan } from "../links/plan.ts";
import { describeLinkPlan, planRefresh } from "../links/refresh.ts";
import { hideFromOtherHomes } from "../other_homes.ts";
import { planServers } from "../servers/review.ts";
import { readWiringState } from "../wiring_state.ts";
import { type HomeUpgrade, previewUpgrade, upgradeHome } from "./upgrade_home.ts";

/** What an upgrade did, or would do. */
export interface UpgradeResult {
  isDryRun: boolean;
  /** The changes outside the home, described for the terminal. */
  machine: string[];
  /** This is absent when the command is run outside a home. */
  home?: HomeUpgrade;
}

/** Brings everything on this machine, and the home at `root` if there is one, up to the running Kevin. */
export async function upgrade(
  root: string | undefined,
  tools: readonly ToolSummary[],
  isDryRun: boolean,
): Promise<UpgradeResult> {
  const install = isInstall(findInstall()) ? planInstall() : undefined;
  if (root === undefined && !install) {
    throw new KevinError("There is no home here and no install to upgrade. Run `kevin setup`.");
  }
  const isWiredToThis = root !== undefined && readWiringState(root)?.kevin === kevinRoot();
  const kevin = install && !isWiredToThis ? install.folder : kevinRoot();
  const preview = root === undefined ? undefined : await previewUpgrade(root, { tools, kevin, setsMerges: true });
  const search = isMachineSearchInstalled() ? planMachineSearchInstall(install?.folder ?? kevin) : undefined;
  const machine = [...install ? describeInstall(install) : [], ...search?.changes ? search.lines : []];
  const hosts = root === undefined ? [] : readWiringState(root)?.hosts ?? [];
  const links = root === undefined ? undefined : await planRefresh(root, { hosts, kevin });
  if (links) machine.push(...describeLinkPlan(links));
  const servers = root === undefined ? undefined : await planServers(root, { hosts, kevin, tools });
  machine.push(...servers?.lines ?? []);
  preview?.notes.push(...servers!.notes);
  if (isDryRun) return { isDryRun, machine, home: preview };
  if (install) await applyInstall(install);
  if (search?.changes) machine.push(...search.apply());
  if (links) await applyLinkPlan(links);
  if (root === undefined) return { isDryRun, machine };
  const home = await upgradeHome(root, { tools, kevin, setsMerges: true });
  home.notes.push(...servers!.notes, ...await servers!.apply());
  await hideFromOtherHomes(root);
  return { isDryRun, machine, home };
}
