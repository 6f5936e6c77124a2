/** Merges two clones' versions of one task: by field, by checklist item and by note. @module */
import { basename, dirname } from "path";
import { isDocument, isReadme } from "../../home/documents.ts";
import { knownFields } from "../../home/fields.ts";
import { parseLeniently } from "../../home/frontmatter.ts";
import { likeness } from "../../home/merge/alignment.ts";
import { markdownText, mergeMarkdown } from "../../home/merge/markdown.ts";
import { agreed, type Decisions, type Divergence } from "../../home/merge/sides.ts";
import { withNote } from "../format/body.ts";
import { idInName } from "../format/ids.ts";
import { parseTask } from "../format/parse.ts";
import { placeOf } from "../index/project_folders.ts";
import { twinBase } from "../repeats/twin_base.ts";
import { isFinished } from "../task.ts";

const NOTE_TIME = /^- \*\*(\d{4}-\d\d-\d\d(?: \d\d:\d\d)?)/;

/** How a renumbered task's note starts, before its old id. */
export const RENUMBERED_FROM = "Renumbered from";

/** Whether a path is that of a task's file. */
export function isTaskPath(path: string): boolean {
  return placeOf(path) !== undefined && isDocument(path) && !isReadme(path);
}

/** A body's lines, where a note is one unit with its indented lines. */
function unitsOf(body: string): string[] {
  return body === "" ? [] : body.replace(/\n$/, "").match(/^- \*\*\d.*(?:\n+ {2}.*)*|^.*/gm) ?? [];
}

/** Puts the notes that the two sides added in order of time. The older ones stay as they are. */
function withNotesInOrder(units: string[], base: string): string[] {
  const isNew = (unit: string): boolean => NOTE_TIME.test(unit) && !base.includes(unit.split("** ", 1)[0]! + "** ");
  const timeOf = (note: string): string => NOTE_TIME.exec(note)![1]!;
  const notes = units.filter(isNew).sort((a, b) => Number(timeOf(a) > timeOf(b)) - Number(timeOf(a) < timeOf(b)));
  return units.map((unit) => isNew(unit) ? notes.shift()! : unit);
}

/** Merges a task. What loses a dispute goes into a note, which is then that dispute's `replaced` line. */
export async function mergeTask(given: Divergence): Promise<Decisions & { text: string }> {
  const divergence = { ...given, base: given.base || twinBase(given) || "" };
  const merged = await mergeMarkdown(divergence, unitsOf);
  let text = markdownText({ ...merged, lines: withNotesInOrder(merged.lines, divergence.base) });
  const disputes = [...merged.fieldDisputes, ...merged.disputes].map(({ stands, replaced, day }) => {
    const note = `Replaced by a later change on another machine: ~~${replaced.replace(/^- (?:\[.\] )?/, "")}~~`;
    text = withNote(text, `${day} merge`, note);
    return { stands, replaced: `- **${day} merge** ${note}`, day };
  });
  return { text, disputes, spared: merged.spared, lookalikes: [] };
}

/** The folder for a merged task that the two sides have in different ones. `paths` are the base's and the sides'. */
export function mergedFolder(paths: [string, string, string], text: string): string {
  const places = paths.map((path) => placeOf(path)!);
  const { task, fields } = parseTask(text, paths[2]);
  const { project, status } = knownFields(fields);
  const [folders, archived] = [places.map(({ folder }) => folder), places.map(({ isArchived }) => isArchived)];
  const folder = agreed(...folders as typeof paths)?.value ?? folders[places[1]!.project === project ? 1 : 2]!;
  const isArchived = status ? isFinished(task) : agreed(...archived as [boolean, boolean, boolean])!.value;
  const fitting = places.findLastIndex((place) => place.folder === folder && place.isArchived === isArchived);
  return fitting >= 0 ? dirname(paths[fitting]!) : `${folder}${isArchived ? "/archive" : ""}`;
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
  return a && b ? a === b : likeness(was!.title, is!.title) >= 0.5 || is!.title.includes("[forgotten]");
}
