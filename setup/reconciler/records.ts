/**
 * A record holds what the reconciler last applied to a file, and is the base of the next three-way merge. It is kept at
 * the file's own path under a store: `.state/base/` for committed files, `.state/applied/` for this machine's.
 * @module
 */
import { join } from "path";
import { DRAFT_SUFFIX, entries } from "../../home/disk.ts";
import { type JsonObject, parseObject } from "../../home/json.ts";
import type { MergeHistory } from "../../home/merge/settings.ts";
import { type Plan, plannedText } from "./plan.ts";

/** The suffix of the file that lists the entries which the user had written before Kevin wanted them. */
export const OWN_SUFFIX = ".own";

/** The suffix of the file that lists the entries being applied. It exists only while the settings are being written. */
export const NEXT_SUFFIX = ".next";

/** The path of a file's record. */
export function mergeRecordPath(store: string, path: string, part?: string): string {
  return `${store}/${path}${part ? `@${part}` : ""}`;
}

/** The files, and their parts, that have a record in a store. */
export function recordedFiles(root: string, store: string, folder = ""): { path: string; part?: string }[] {
  const names = entries(join(root, store, folder)).flatMap(({ name, isDirectory }) => {
    if (isDirectory) return recordedFiles(root, store, join(folder, name));
    const [file, part] = name.replace(/\.(own|next)$/, "").split("@");
    return name.endsWith(DRAFT_SUFFIX) || name === ".DS_Store" ? [] : [{ path: join(folder, file!), part }];
  });
  return names.filter((a, index) => names.findIndex((b) => a.path === b.path && a.part === b.part) === index);
}

/** Reads a settings file's record, and the two files beside it. */
export function readHistory(plan: Plan, record: string): MergeHistory {
  const read = (path: string): JsonObject => parseObject(plannedText(plan, path) ?? "", path);
  return { applied: read(record), interrupted: read(record + NEXT_SUFFIX), own: read(record + OWN_SUFFIX) };
}
