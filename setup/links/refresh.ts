/** Keeps the links in step with `kevin init`, `upgrade` and `uninstall`. @module */
import { join } from "path";
import { isWithin, stat } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { checkoutOf, foldersOf, readLinks } from "../../home/links.ts";
import { recordTightening } from "../launch/tightening.ts";
import { otherStores } from "../reconciler/other_stores.ts";
import { describeSteps } from "../reconciler/steps.ts";
import { readWiringState } from "../wiring_state.ts";
import { readEdits } from "./edits.ts";
import { changesAnything, type LinkPlan, planAndApply, planLinks } from "./plan.ts";
import type { HomeWiring } from "./wiring.ts";

/**
 * Plans to rewire the links for a home's new wiring, or gives `undefined` if nothing would change. A home that was
 * moved keeps its links, and a copy gets none.
 */
export async function planRefresh(root: string, wiring: HomeWiring): Promise<LinkPlan | undefined> {
  const before = readWiringState(root)?.home;
  const old = before !== undefined && !stat(join(before, LAYOUT.marker)) ? before : undefined;
  const links = readLinks().map((link) => link.home === old ? { ...link, home: root } : link);
  if (!links.some(({ home }) => home === root)) return undefined;
  const plan = await planLinks(links, { home: { ...wiring, root } });
  return changesAnything(plan) ? plan : undefined;
}

/** Rewires those of a home's linked folders that do not hide every store, such as a worktree that git's hook missed. */
export async function tightenLinks(root: string): Promise<void> {
  const links = readLinks().filter(({ home, usesSandbox }) => home === root && usesSandbox);
  if (links.length === 0) return;
  const [edits, stores] = [Object.entries(readEdits()), [join(root, LAYOUT.secrets), ...otherStores(root)]];
  const hidesAll = (folder: string): boolean =>
    edits.some(([path, { written }]) => isWithin(path, folder) && stores.every((store) => written.includes(store)));
  const within = links.flatMap((link) => foldersOf(link.repository ? { ...link, folder: checkoutOf(link)! } : link))
    .filter((folder) => stat(folder) && !hidesAll(folder));
  if (within.length === 0) return;
  if (changesAnything(await planAndApply(() => planLinks(readLinks(), { within })))) recordTightening(root);
}

/** Plans to remove a home's links, or with `isForAll` every link. Gives `undefined` if there is none. */
export async function planRemoval(root: string | undefined, isForAll: boolean): Promise<LinkPlan | undefined> {
  const links = readLinks();
  const kept = links.filter(({ home }) => !isForAll && home !== root);
  return kept.length < links.length ? await planLinks(kept) : undefined;
}

/** Describes such a plan for the terminal. */
export function describeLinkPlan({ links, steps, problems }: LinkPlan): string[] {
  const removed = readLinks().filter(({ folder }) => !links.some((link) => link.folder === folder));
  return [
    "Linked folders",
    ...removed.map(({ folder }) => `  unlink  ${folder}`),
    ...describeSteps(steps),
    ...problems.map((problem) => `  Note: ${problem}`),
  ];
}
