import type { Action } from "../policy/action.ts";
import { recallActions } from "../recall/actions.ts";
import { hasEnabledPacks } from "./enabled.ts";
import { loadPack } from "./load.ts";

/** Recall's commands and tools, in which an enabled pack can have a say. */
export const RECALL_ACTIONS: Action[] = recallActions(async ({ policy }) => {
  if (!hasEnabledPacks(policy)) return undefined;
  const pack = (await import("./mod.ts")).enabledPacks(policy).find(({ ranksRecall }) => ranksRecall);
  return pack && (await loadPack(pack.name)).recall;
});
