import { isObject, type JsonObject } from "../../home/json.ts";
import { editJson } from "../../home/merge/json_text.ts";
import { SETTINGS_FILES } from "../../policy/settings.ts";
import { applyPlan } from "../setup/apply.ts";
import { type Plan, planFile, planned } from "../setup/plan.ts";
import { planHome } from "../setup/plan_home.ts";
import { plannedSettings } from "../setup/reconcile.ts";

/** Changes the settings files as the user would by hand, then brings the hosts' wiring in line. */
export async function editSettings(root: string, edit: (settings: JsonObject, path: string) => void): Promise<void> {
  const plan: Plan = { root, changes: [], notes: [] };
  for (const path of SETTINGS_FILES) {
    const settings = plannedSettings(plan, path);
    const before = JSON.stringify(settings);
    edit(settings, path);
    if (JSON.stringify(settings) !== before) planFile(plan, path, editJson(planned(plan, path) ?? "", settings));
  }
  await applyPlan(plan);
  await applyPlan(await planHome(root));
}

/** Sets a variable in a settings file's `env`, or removes it. */
export function setVariable(settings: JsonObject, name: string, value: string | undefined): void {
  if (value !== undefined) settings.env = { ...isObject(settings.env) ? settings.env : {}, [name]: value };
  else if (isObject(settings.env)) delete settings.env[name];
}
