import { parseObject } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { mergeSettings } from "../../home/merge/settings.ts";
import type { SettingsFile } from "../../policy/settings.ts";
import { type Plan, plannedText } from "./plan.ts";
import { mergeRecordPath, readHistory } from "./records.ts";

/** Both settings files as the user wrote them, without the entries that wiring added to the local one. */
export function userSettings(
  root: string,
  plan: Plan = { root, changes: [], notes: [] },
): [SettingsFile, SettingsFile] {
  const read = (source: string): SettingsFile => {
    const text = plannedText(plan, source) ?? "";
    return { source, text, value: parseObject(text, source) };
  };
  const local = read(LAYOUT.localSettings);
  const history = readHistory(plan, mergeRecordPath(LAYOUT.applied, local.source));
  return [read(LAYOUT.settings), { ...local, value: mergeSettings(local.value, {}, history, local.source).value }];
}
