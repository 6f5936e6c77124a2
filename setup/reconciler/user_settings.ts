import { LAYOUT } from "../../home/layout.ts";
import { mergeSettings } from "../../home/merge/settings.ts";
import { parseObject } from "../../home/json.ts";
import type { Settings } from "../../policy/settings.ts";
import { type Plan, planned } from "./plan.ts";
import { historyAt, recordPath } from "./records.ts";

/** Both settings files as the user wrote them: without what wiring repeats in the local one. */
export function userSettings(root: string, plan: Plan = { root, changes: [], notes: [] }): [Settings, Settings] {
  const read = (source: string): Settings => {
    const text = planned(plan, source) ?? "";
    return { source, text, value: parseObject(text, source) };
  };
  const local = read(LAYOUT.localSettings);
  const history = historyAt(plan, recordPath(LAYOUT.applied, local.source));
  return [read(LAYOUT.settings), { ...local, value: mergeSettings(local.value, {}, history, local.source).value }];
}
