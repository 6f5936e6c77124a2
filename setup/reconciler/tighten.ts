/** Carries new denies into the wiring unasked. Whatever would loosen it waits for `kevin init`. @module */
import { join } from "path";
import type { JsonObject } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { VERSION } from "../../home/version.ts";
import { hostFiles } from "../../hosts/mod.ts";
import { WIRINGS } from "../../hosts/wirings.ts";
import { recordTightening } from "../launch/tightening.ts";
import { readWiringState } from "../wiring_state.ts";
import { applyPlan } from "./apply.ts";
import { type Plan, planFile } from "./plan.ts";
import { plannedDigest, reconcile } from "./reconcile.ts";
import { mergeRecordPath, readHistory } from "./records.ts";
import { wiringInput } from "./wiring_input.ts";

/** Adds the restrictions that the wiring of the home at `root` lacks. Wiring for another path or version is left alone. */
export async function tightenWiring(root: string): Promise<void> {
  const state = readWiringState(root);
  if (state?.home !== root || state.version !== VERSION) return;
  const plan: Plan = { root, changes: [], notes: [] };
  const input = wiringInput(plan, [], state.kevin, state.searchPath);
  // The hosts' folders come from this process's variables, which the doctor points at folders that it then removes.
  // So only the sign-ins that exist are added, and none that is a pattern.
  const absent = hostFiles().signIns.filter((path) => !input.exists(path));
  input.policy.paths = input.policy.paths.filter(({ base, glob = "" }) => !absent.includes(join(base, glob)));
  const applied = (path: string): JsonObject => readHistory(plan, mergeRecordPath(LAYOUT.applied, path)).applied;
  const wasCurrent = state.policy === await plannedDigest(plan);
  for (const item of state.hosts.flatMap((host) => WIRINGS[host]?.tightenedItems(input, applied) ?? [])) {
    await reconcile(plan, item, LAYOUT.applied);
  }
  const addsRestrictions = plan.changes.length > 0;
  // Kevin's own additions to the local settings must not look like an edit of the user's.
  const policy = wasCurrent ? await plannedDigest(plan) : state.policy;
  planFile(plan, LAYOUT.wiring, `${JSON.stringify({ ...state, policy, found: input.found }, null, 2)}\n`);
  await applyPlan(plan);
  if (addsRestrictions) recordTightening(root);
}
