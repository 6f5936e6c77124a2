/** Compares each desired item with what the home has, and plans the difference. @module */
import { join } from "path";
import { stat } from "../../home/disk.ts";
import { type JsonObject, parseObject } from "../../home/json.ts";
import { canonicalJson } from "../../home/merge/entries.ts";
import { editJsonText } from "../../home/merge/json_text.ts";
import { mergeSettings } from "../../home/merge/settings.ts";
import { appendOnce, mergeTemplate, withBlock } from "../../home/merge/text.ts";
import { editToml, parseToml } from "../../home/merge/toml_text.ts";
import { counted } from "../../home/text.ts";
import type { DesiredItem } from "../../hosts/wiring.ts";
import { SETTINGS_FILES } from "../../policy/settings.ts";
import { policyDigest } from "../wiring_state.ts";
import { isSafeToFollow, type Plan, planFile, plannedText } from "./plan.ts";
import { mergeRecordPath, NEXT_SUFFIX, OWN_SUFFIX, readHistory, recordedFiles } from "./records.ts";

type ItemOfKind<Kind> = Extract<DesiredItem, { kind: Kind }>;

/** A JSON or TOML file's settings once the plan so far is applied. */
export function plannedSettings(plan: Plan, path: string): JsonObject {
  return (path.endsWith(".toml") ? parseToml : parseObject)(plannedText(plan, path) ?? "", path);
}

/** The `policyDigest` of the settings once the plan so far is applied. */
export function plannedDigest(plan: Plan): Promise<string> {
  return policyDigest(SETTINGS_FILES.map((source) => ({ source, value: plannedSettings(plan, source) })));
}

function recordText(value: JsonObject): string | undefined {
  return Object.keys(value).length === 0 ? undefined : `${JSON.stringify(value, null, 2)}\n`;
}

async function reconcileSettings(plan: Plan, desired: ItemOfKind<"settings">, store: string): Promise<void> {
  const { path } = desired;
  const record = mergeRecordPath(store, path, desired.part);
  const [text, actual, history] = [plannedText(plan, path), plannedSettings(plan, path), readHistory(plan, record)];
  // A missing file is written afresh. Deleting it does not mean that the user declined each of its defaults.
  const merged = mergeSettings(
    actual,
    desired,
    text === undefined ? { applied: {}, interrupted: {}, own: {} } : history,
    path,
  );
  const planRecord = (file: string, was: JsonObject, value: JsonObject): void => {
    if (canonicalJson(was) !== canonicalJson(value)) planFile(plan, file, recordText(value));
  };
  planRecord(record + OWN_SUFFIX, history.own, merged.own);
  if (canonicalJson(merged.value) !== canonicalJson(actual)) {
    planFile(plan, record + NEXT_SUFFIX, recordText(merged.applied));
    const edited = path.endsWith(".toml")
      ? await editToml(text ?? "", merged.value, path)
      : editJsonText(text ?? "", merged.value);
    planFile(plan, path, /^\s*(\{\s*\})?\s*$/.test(edited) ? undefined : edited);
  }
  planRecord(record, history.applied, merged.applied);
  planFile(plan, record + NEXT_SUFFIX, undefined);
  for (const entry of merged.overridden) {
    plan.notes.push(`${path}: ${entry.path.join(".")} is set from the policy, in place of the value that was there.`);
  }
}

function reconcileTemplate(plan: Plan, { path, text, whenFound }: ItemOfKind<"template">, store: string): void {
  const record = mergeRecordPath(store, path);
  const [actual, base] = [plannedText(plan, path), plannedText(plan, record)];
  if (actual === undefined || actual === text) planFile(plan, path, text);
  else if (base !== undefined) {
    const merged = mergeTemplate(actual, base, text);
    planFile(plan, path, merged.text);
    if (merged.conflicts > 0) {
      plan.notes.push(
        `${path}: kept your text in ${
          counted(merged.conflicts, "place")
        } that Kevin changed too. Its version is ${record}.`,
      );
    }
  } else if (whenFound === "append") planFile(plan, path, appendOnce(actual, text));
  else return;
  if (base?.replaceAll("\r\n", "\n") !== text) planFile(plan, record, text);
}

/** Plans the changes for one desired item. `store` is the folder that holds its record. */
export async function reconcile(plan: Plan, desired: DesiredItem, store: string): Promise<void> {
  const { path } = desired;
  if (!isSafeToFollow(plan.root, path)) {
    plan.notes.push(`${path} is a link to a place that Kevin does not write. It was left as it is.`);
    return;
  }
  switch (desired.kind) {
    case "folder": {
      const info = stat(join(plan.root, path));
      if (!info || (desired.mode !== undefined && (info.mode! & 0o777) !== desired.mode)) plan.changes.push(desired);
      return;
    }
    case "starter":
      if (!stat(join(plan.root, path))) planFile(plan, path, desired.text, desired.mode);
      return;
    case "block":
      return planFile(plan, path, withBlock(plannedText(plan, path) ?? "", desired.text) || undefined);
    case "template":
      return reconcileTemplate(plan, desired, store);
    case "settings":
      return await reconcileSettings(plan, desired, store);
  }
}

/** Plans to remove what `store` has a record of but is no longer desired. A template that the user edited stays. */
export async function removeObsolete(plan: Plan, desired: DesiredItem[], store: string): Promise<void> {
  for (const { path, part } of recordedFiles(plan.root, store)) {
    if (desired.some((item) => item.path === path && (item.kind === "settings" ? item.part : undefined) === part)) {
      continue;
    }
    const record = mergeRecordPath(store, path, part);
    if (/\.(json|toml)$/.test(path)) await reconcile(plan, { kind: "settings", path, part }, store);
    else {
      if (isSafeToFollow(plan.root, path) && plannedText(plan, path) === plannedText(plan, record)) {
        planFile(plan, path, undefined);
      }
      planFile(plan, record, undefined);
    }
  }
}
