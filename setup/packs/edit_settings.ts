import { editJsonText } from "../../home/merge/json_text.ts";
import type { SettingsEdit } from "../../packs/settings_edit.ts";
import type { Call } from "../../policy/action.ts";
import { SETTINGS_FILES } from "../../policy/settings.ts";
import { applyPlan } from "../reconciler/apply.ts";
import { type Plan, planFile, plannedText } from "../reconciler/plan.ts";
import { planHome } from "../reconciler/plan_home.ts";
import { plannedSettings } from "../reconciler/reconcile.ts";

/** Edits the settings files as the user would by hand, then regenerates the hosts' wiring. */
export async function editSettings({ home: { root }, tools }: Call, edits: SettingsEdit[]): Promise<void> {
  const plan: Plan = { root, changes: [], notes: [] };
  for (const path of SETTINGS_FILES) {
    const settings = plannedSettings(plan, path);
    const before = JSON.stringify(settings);
    for (const edit of edits) edit(settings, path);
    if (JSON.stringify(settings) !== before) {
      planFile(plan, path, editJsonText(plannedText(plan, path) ?? "", settings));
    }
  }
  await applyPlan(plan);
  await applyPlan(await planHome(root, { tools: await tools() }));
}
