/**
 * Remembers the rules (see `rulesStamp`) under which `reports/index.md`, the dashboard and the calendar were last
 * written. They stay on disk for days, so none may outlast a new secret, forgotten string or deny rule.
 * @module
 */
import { basename } from "path";
import { readJson, writeCache } from "../../home/derived_files.ts";
import { ifAccessible } from "../../home/disk.ts";
import { fileInfo } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { rulesStamp } from "../../home/rules_stamp.ts";
import { TASK_CACHE } from "../index/task_files.ts";

function recordPath(path: string): string {
  return `${TASK_CACHE}/${basename(path)}.json`;
}

/** Records that the file at `path` was written under `rules`, which the caller took before it read anything. */
export function recordRules(home: Home, path: string, rules: string): void {
  writeCache(home, recordPath(path), { rules });
}

/** Whether the file at `path` exists, and is not known to have been written under the current rules. */
export function predatesRules(home: Home, path: string): boolean {
  return ifAccessible(() => fileInfo(home, path)) !== undefined &&
    readJson<{ rules?: string }>(home, recordPath(path))?.rules !== rulesStamp(home);
}
