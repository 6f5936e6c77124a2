import type { Policy } from "../policy/policy.ts";
import { isEnabled } from "./enabled.ts";
import { github } from "./github/manifest.ts";
import { http } from "./http/manifest.ts";
import type { Pack } from "./pack.ts";
import { search } from "./search/manifest.ts";
import { worktree } from "./worktree/manifest.ts";

/** Every pack. Each has a folder of its name here, which holds its `manifest.ts` and `actions.ts`. */
export const PACKS: readonly Pack[] = [github, http, worktree, search];

/** The packs that a policy enables. */
export function enabledPacks(policy: Policy): Pack[] {
  return PACKS.filter((pack) => isEnabled(policy, pack.name));
}
