import type { Policy } from "../policy/policy.ts";
import { isEnabled } from "./enabled.ts";
import { githubPack } from "./github/manifest.ts";
import { historyPack } from "./history/manifest.ts";
import { httpPack } from "./http/manifest.ts";
import { meaningPack } from "./meaning/manifest.ts";
import type { Pack } from "./pack.ts";
import { searchPack } from "./search/manifest.ts";
import { worktreePack } from "./worktree/manifest.ts";

/** Every pack. Each has a folder here with the same name, which holds its `manifest.ts` and `actions.ts`. */
export const PACKS: readonly Pack[] = [githubPack, httpPack, worktreePack, searchPack, historyPack, meaningPack];

export function enabledPacks(policy: Policy): Pack[] {
  return PACKS.filter((pack) => isEnabled(policy, pack.name));
}
