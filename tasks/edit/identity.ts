/** Recognises a task's file after it has been closed, moved, renamed or renumbered. @module */
import { basename } from "path";
import { isDocument, isReadme } from "../../home/documents.ts";
import { parseLeniently } from "../../home/frontmatter.ts";
import { likeness } from "../../home/merge/alignment.ts";
import { FORGOTTEN } from "../../home/redaction/span.ts";
import { idInName } from "../format/ids.ts";
import { placeOf } from "../index/project_folders.ts";

/** How a renumbered task's note starts, before its old id. */
export const RENUMBERED_FROM = "Renumbered from";

/** Whether a path is that of a task's file. */
export function isTaskPath(path: string): boolean {
  return placeOf(path) !== undefined && isDocument(path) && !isReadme(path);
}

function suffixOf(path: string): string | undefined {
  return /-[\da-f]{4}(?=\.md$)/.exec(path)?.[0];
}

/**
 * The part of a task file's name that stays when it is closed, moved or renumbered. That is its `cloneSuffix` where it
 * has one, which also outlasts the renaming of a task whose title is forgotten.
 */
export function lastingName(path: string): string {
  return suffixOf(path) ?? basename(path).slice(idInName(path)?.length ?? 0);
}

/** Tells a task's file from every other in any commit, for as long as it keeps its id. */
export function taskFileKey(path: string): string {
  return (idInName(path) ?? "") + lastingName(path);
}

/**
 * Whether `newer` is the task that `older` was. Two tasks share most of their text, so likeness alone proves nothing,
 * and an id alone does not either: another clone may have given it out too.
 */
export function isSameTask(older: { path: string; text: string }, newer: { path: string; text: string }): boolean {
  const [was, is] = [older, newer].map(({ path, text }) => {
    const { fields } = parseLeniently(text, path);
    return {
      id: String(fields.id ?? idInName(path) ?? "").toLowerCase(),
      created: fields.created,
      title: `${fields.title ?? ""}`,
    };
  });
  if (basename(older.path) === basename(newer.path) && (!was!.id || was!.id === is!.id)) return true;
  if (!was!.id || was!.created !== is!.created) return false;
  if (was!.id !== is!.id) {
    return newer.text.includes(`${RENUMBERED_FROM} ${was!.id},`) && lastingName(older.path) === lastingName(newer.path);
  }
  // The file was renamed, by hand or because its title was forgotten. A new task has a new suffix.
  const [a, b] = [suffixOf(older.path), suffixOf(newer.path)];
  return a && b ? a === b : likeness(was!.title, is!.title) >= 0.5 || is!.title.includes(FORGOTTEN);
}
