/** `kevin uninstall`: takes Kevin out of the hosts on this machine. Nothing that git tracks changes. @module */
import { dirname, join } from "path";
import { entries, ifPresent, isWithin, stat } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { stateFolder } from "../../home/places.ts";
import { WIRINGS } from "../../hosts/wirings.ts";
import { modelFolder } from "../../packs/meaning/model.ts";
import { isMachineSearchInstalled, planMachineSearchUninstall } from "../../packs/search/claude_code/install.ts";
import type { Terminal } from "../../policy/action.ts";
import { planUntrust } from "../folder_trust.ts";
import { commandLinks, findInstall, isInstall, linkTarget } from "../install.ts";
import { launchFolder, sandboxFolder } from "../launch/launch_folder.ts";
import { applyLinkPlan } from "../links/plan.ts";
import { describeLinkPlan, planRemoval } from "../links/refresh.ts";
import { applyPlan } from "../reconciler/apply.ts";
import { areMergesSet } from "../reconciler/git_merges.ts";
import { type Plan, planFile } from "../reconciler/plan.ts";
import { reconcile, removeObsolete } from "../reconciler/reconcile.ts";
import { describeSteps, type PlanStep, stepsOf } from "../reconciler/steps.ts";
import { planUnbinding } from "../servers/review.ts";

/** What was removed, or would be. */
export interface UninstallResult {
  steps: PlanStep[];
  /** Files and folders outside the home. */
  removed: string[];
  outcome: "applied" | "unchanged" | "dry-run" | "declined";
}

async function planUnwiring(root: string): Promise<Plan> {
  const plan: Plan = { root, changes: [], notes: [] };
  await removeObsolete(plan, [], LAYOUT.applied);
  for (const path of Object.values(WIRINGS).flatMap(({ blockFiles }) => blockFiles)) {
    await reconcile(plan, { kind: "block", path, text: "" }, LAYOUT.applied);
  }
  if (!areMergesSet(root, undefined)) plan.changes.push({ kind: "merges", path: ".git/config" });
  planFile(plan, LAYOUT.wiring, undefined);
  return plan;
}

function installPaths(): string[] {
  const folder = findInstall();
  if (!isInstall(folder)) return [];
  const links = commandLinks().map(([, link]) => link).filter((link) => isWithin(linkTarget(link) ?? "", folder));
  const models = [dirname(modelFolder())].filter(stat);
  return [...links, join(stateFolder(), "homes"), ...[sandboxFolder()].filter(stat), ...models, folder];
}

/** Shows the plan, asks, and removes the home's wiring and links, machine-wide search and, if wanted, the install. */
export async function uninstall(
  root: string | undefined,
  request: { install: boolean; isDryRun: boolean },
  terminal: Terminal,
): Promise<UninstallResult> {
  const plan = root === undefined ? undefined : await planUnwiring(root);
  const trust = root === undefined ? undefined : planUntrust(root);
  const servers = root === undefined ? undefined : planUnbinding(root);
  const search = isMachineSearchInstalled() ? planMachineSearchUninstall() : undefined;
  const links = await planRemoval(root, request.install);
  // The launch folder also holds the folders of nested homes, so only this home's own entries are removed.
  const flagFiles = root === undefined ? [] : entries(launchFolder(root))
    .filter(({ name }) => /\.flags(\.|$)|\.compiled$/.test(name)).map(({ name }) => join(launchFolder(root), name));
  const removed = [...flagFiles, ...servers?.paths ?? [], ...request.install ? installPaths() : []];
  const result = { steps: plan ? stepsOf(plan) : [], removed };
  const ownLines = [...trust?.lines ?? [], ...servers?.lines ?? []];
  if (result.steps.length + removed.length + ownLines.length === 0 && !search && !links) {
    return { ...result, outcome: "unchanged" };
  }
  terminal.say([
    ...plan ? [`Home ${root}`, ...describeSteps(result.steps), ...ownLines, ""] : [],
    ...links ? [...describeLinkPlan(links), ""] : [],
    ...removed.length > 0 || search
      ? ["This machine", ...removed.map((path) => `  remove  ${path}`), ...search?.lines ?? [], ""]
      : [],
    "Knowledge, tasks and secrets stay. Without its wiring, no host but Claude Code keeps the secrets from the agent.",
    ...request.install
      ? ["Any other home that uses this install stops working: run `kevin uninstall` there first."]
      : [],
  ].join("\n"));
  if (request.isDryRun) return { ...result, outcome: "dry-run" };
  if (!await terminal.confirm("Go ahead?")) return { ...result, outcome: "declined" };
  if (links) await applyLinkPlan(links);
  if (plan) await applyPlan(plan);
  for (const problem of [...await trust?.apply() ?? [], ...await servers?.apply() ?? []]) terminal.say(problem);
  search?.apply();
  for (const path of removed) ifPresent(() => Deno.removeSync(path, { recursive: true }));
  return { ...result, outcome: "applied" };
}
