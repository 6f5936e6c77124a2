/**
 * What the reconciler last applied to each file, kept under the file's own path in `.state/base/` when the file is
 * committed and in `.state/applied/` when it belongs to this machine. It is the base of the next three-way merge.
 * @module
 */
import { join } from "path";
import { DRAFT_SUFFIX, entries } from "../../home/disk.ts";
import { type JsonObject, parseObject } from "../../home/json.ts";
import type { History } from "../../home/merge/settings.ts";
import { type Plan, planned } from "./plan.ts";

/** Beside a settings record: the entries that the user had first. */
export const OWN = ".own";

/** Beside a settings record, while its file is being written: the entries that are going in. */
export const NEXT = ".next";

/** The path of a file's record. */
export function recordPath(store: string, path: string, part?: string): string {
  return `${store}/${path}${part ? `@${part}` : ""}`;
}

/** The files, and their parts, that have a record in a store. */
export function recorded(root: string, store: string, folder = ""): { path: string; part?: string }[] {
  const names = entries(join(root, store, folder)).flatMap(({ name, isDirectory }) => {
    if (isDirectory) return recorded(root, store, join(folder, name));
    const [file, part] = name.replace(/\.(own|next)$/, "").split("@");
    return name.endsWith(DRAFT_SUFFIX) || name === ".DS_Store" ? [] : [{ path: join(folder, file!), part }];
  });
  return names.filter((a, index) => names.findIndex((b) => a.path === b.path && a.part === b.part) === index);
}

/** A settings file's history. */
export function historyAt(plan: Plan, record: string): History {
  const read = (path: string): JsonObject => parseObject(planned(plan, path) ?? "", path);
  return { applied: read(record), interrupted: read(record + NEXT), own: read(record + OWN) };
}
