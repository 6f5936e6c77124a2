/** Keeps the links in step with `kevin init`, `upgrade` and `uninstall`. @module */
import { join } from "path";
import { stat } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { readLinks } from "../../home/links.ts";
import { describeSteps } from "../reconciler/steps.ts";
import { readWiringState } from "../wiring_state.ts";
import { changesAnything, type LinkPlan, planLinks } from "./plan.ts";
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
