/** Compares one wanted thing with what the home has, and plans the difference. @module */
import { join } from "path";
import { stat } from "../../home/disk.ts";
import { type JsonObject, parseObject } from "../../home/json.ts";
import { canonical } from "../../home/merge/entries.ts";
import { editJson } from "../../home/merge/json_text.ts";
import { mergeSettings } from "../../home/merge/settings.ts";
import { appendOnce, mergeTemplate, withBlock } from "../../home/merge/text.ts";
import { editToml, parseToml } from "../../home/merge/toml_text.ts";
import { counted } from "../../home/text.ts";
import type { Wanted } from "../../hosts/wiring.ts";
import { isSafeToFollow, type Plan, planFile, planned } from "./plan.ts";
import { historyAt, NEXT, OWN, recorded, recordPath } from "./records.ts";

type Of<Kind> = Extract<Wanted, { kind: Kind }>;

/** A JSON or TOML file's settings once the plan so far is applied. */
export function plannedSettings(plan: Plan, path: string): JsonObject {
  return (path.endsWith(".toml") ? parseToml : parseObject)(planned(plan, path) ?? "", path);
}

function asRecord(value: JsonObject): string | undefined {
  return Object.keys(value).length === 0 ? undefined : `${JSON.stringify(value, null, 2)}\n`;
}

async function settings(plan: Plan, wanted: Of<"settings">, store: string): Promise<void> {
  const { path } = wanted;
  const record = recordPath(store, path, wanted.part);
  const [text, actual, history] = [planned(plan, path), plannedSettings(plan, path), historyAt(plan, record)];
  // A file that is gone is written afresh: its defaults were not declined one by one.
  const merged = mergeSettings(
    actual,
    wanted,
    text === undefined ? { applied: {}, interrupted: {}, own: {} } : history,
    path,
  );
  const keep = (file: string, was: JsonObject, value: JsonObject): void => {
    if (canonical(was) !== canonical(value)) planFile(plan, file, asRecord(value));
  };
  keep(record + OWN, history.own, merged.own);
  if (canonical(merged.value) !== canonical(actual)) {
    planFile(plan, record + NEXT, asRecord(merged.applied));
    const edited = path.endsWith(".toml")
      ? await editToml(text ?? "", merged.value, path)
      : editJson(text ?? "", merged.value);
    planFile(plan, path, /^\s*(\{\s*\})?\s*$/.test(edited) ? undefined : edited);
  }
  keep(record, history.applied, merged.applied);
  planFile(plan, record + NEXT, undefined);
  for (const entry of merged.overridden) {
    plan.notes.push(`${path}: ${entry.path.join(".")} is set from the policy, in place of the value that was there.`);
  }
}

function template(plan: Plan, { path, text, whenFound }: Of<"template">, store: string): void {
  const record = recordPath(store, path);
  const [actual, base] = [planned(plan, path), planned(plan, record)];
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

/** Plans one wanted thing. `store` is the folder of its record. */
export async function reconcile(plan: Plan, wanted: Wanted, store: string): Promise<void> {
  const { path } = wanted;
  if (!isSafeToFollow(plan.root, path)) {
    plan.notes.push(`${path} is a link to a place that Kevin does not write. It was left as it is.`);
    return;
  }
  switch (wanted.kind) {
    case "folder": {
      const info = stat(join(plan.root, path));
      if (!info || (wanted.mode !== undefined && (info.mode! & 0o777) !== wanted.mode)) plan.changes.push(wanted);
      return;
    }
    case "starter":
      if (!stat(join(plan.root, path))) planFile(plan, path, wanted.text, wanted.mode);
      return;
    case "block":
      return planFile(plan, path, withBlock(planned(plan, path) ?? "", wanted.text) || undefined);
    case "template":
      return template(plan, wanted, store);
    case "settings":
      return await settings(plan, wanted, store);
  }
}

/** Plans to take back what a store has on record and is no longer wanted. A template that the user edited stays. */
export async function retire(plan: Plan, wanted: Wanted[], store: string): Promise<void> {
  for (const { path, part } of recorded(plan.root, store)) {
    if (wanted.some((item) => item.path === path && (item.kind === "settings" ? item.part : undefined) === part)) {
      continue;
    }
    const record = recordPath(store, path, part);
    if (/\.(json|toml)$/.test(path)) await reconcile(plan, { kind: "settings", path, part }, store);
    else {
      if (isSafeToFollow(plan.root, path) && planned(plan, path) === planned(plan, record)) {
        planFile(plan, path, undefined);
      }
      planFile(plan, record, undefined);
    }
  }
}
