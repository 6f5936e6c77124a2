/** Merges two clones' versions of one task: by field, by checklist item and by note. @module */
import { dirname } from "path";
import { KevinError } from "../../home/error.ts";
import { knownFields } from "../../home/fields.ts";
import { markdownText, mergeMarkdown } from "../../home/merge/markdown.ts";
import { agreed, type Decisions, type Divergence } from "../../home/merge/sides.ts";
import { compareText } from "../../home/text.ts";
import { withNote } from "../format/body.ts";
import { parseTask } from "../format/parse.ts";
import { placeOf } from "../index/project_folders.ts";
import { twinBase } from "../repeats/twin_base.ts";
import { isFinished } from "../task.ts";

const NOTE_TIME = /^- \*\*(\d{4}-\d\d-\d\d(?: \d\d:\d\d)?)/;

/** A body's lines, where a note is one unit with its indented lines. */
function unitsOf(body: string): string[] {
  return body === "" ? [] : body.replace(/\n$/, "").match(/^- \*\*\d.*(?:\n+ {2}.*)*|^.*/gm) ?? [];
}

/** Puts the notes that the two sides added in order of time. The older ones stay as they are. */
function withNotesInOrder(units: string[], base: string): string[] {
  const isNew = (unit: string): boolean => NOTE_TIME.test(unit) && !base.includes(unit.split("** ", 1)[0]! + "** ");
  const timeOf = (note: string): string => NOTE_TIME.exec(note)![1]!;
  const notes = units.filter(isNew).sort((a, b) => compareText(timeOf(a), timeOf(b)));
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

/**
 * The folder for a merged task that the two sides have in different ones. `paths` are the base's and the sides'. It is
 * `undefined` if the task has a value that Kevin cannot read, since its status is then not known.
 */
export function mergedFolder(paths: [string, string, string], text: string): string | undefined {
  let file: ReturnType<typeof parseTask>;
  try {
    file = parseTask(text, paths[2]);
  } catch (error) {
    if (error instanceof KevinError) return undefined;
    throw error;
  }
  const { task, fields } = file;
  const places = paths.map((path) => placeOf(path)!);
  const { project, status } = knownFields(fields);
  const [folders, archived] = [places.map(({ folder }) => folder), places.map(({ isArchived }) => isArchived)];
  const folder = agreed(...folders as typeof paths)?.value ?? folders[places[1]!.project === project ? 1 : 2]!;
  const isArchived = status ? isFinished(task) : agreed(...archived as [boolean, boolean, boolean])!.value;
  const fitting = places.findLastIndex((place) => place.folder === folder && place.isArchived === isArchived);
  return fitting >= 0 ? dirname(paths[fitting]!) : `${folder}${isArchived ? "/archive" : ""}`;
}
