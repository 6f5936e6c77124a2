/** Finds the task that a person or the agent names. @module */
import { documentName } from "../../home/documents.ts";
import { KevinError } from "../../home/error.ts";
import { readText } from "../../home/files.ts";
import { timeZone } from "../../home/identity.ts";
import { clip } from "../../home/text.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { hasDerivedId, idInName, leadingId, referredId } from "../format/ids.ts";
import { parseTask, type TaskFile } from "../format/parse.ts";
import { describeUnreadable, isFinished, type Task } from "../task.ts";
import type { TaskIndex } from "./task_index.ts";

function unpadded(id: string): string {
  return id.replace(/-0+(?=\d)/, "-");
}

/** The tasks whose parent has this id. */
export function childrenOf(tasks: Task[], id: string): Task[] {
  return tasks.filter(({ parent }) => parent && unpadded(parent) === unpadded(id));
}

/** Finds the one task with this id, path or file name. An id's case and leading zeros do not matter. */
export function findTask({ tasks, unreadable, forDisplay }: TaskIndex, name: string): Task {
  const id = referredId(name.trim()).toLowerCase();
  let found = tasks.filter((task) => task.id === id || task.path === name);
  if (found.length === 0) found = tasks.filter((task) => unpadded(task.id) === unpadded(id));
  if (found.length === 0) {
    found = tasks.filter(({ path }) => documentName(path).toLowerCase() === id.replace(/^\[\[|\]\]$/g, ""));
  }
  if (found.length === 0) found = tasks.filter((task) => hasDerivedId(task) && leadingId(task.path) === id);
  // A file with no id may be written again under the name of one that is finished.
  const unfinished = found.filter((task) => !isFinished(task));
  if (unfinished.length === 1 && found.every(hasDerivedId)) return unfinished[0]!;
  if (found.length === 1) return found[0]!;
  if (found.length > 1) {
    throw new KevinError(
      `${found.length} tasks have the id ${id}: ${
        found.map((task) => forDisplay(task).path).sort().slice(0, 5).join(", ")
      }. ` +
        "Give the path in place of the id, or run `kevin doctor --fix` to renumber them.",
    );
  }
  const broken = unreadable.find(({ path }) =>
    path === name || documentName(path).toLowerCase() === id || unpadded(idInName(path) ?? "") === unpadded(id)
  );
  if (broken) throw new KevinError(`Cannot read ${describeUnreadable(broken)}. Fix the file; it was not changed.`);
  throw new KevinError(`No task has the id "${clip(name, 80)}". \`kevin task query\` and \`task_query\` list them.`);
}

/** Reads a task's file from disk, without redacting it. */
export function openTask(home: HomeWithPolicy, index: TaskIndex, name: string): TaskFile & { text: string } {
  const { id, path } = findTask(index, name);
  const text = readText(home, path);
  const file = text === undefined ? undefined : { ...parseTask(text, path, () => timeZone(home)), text };
  if (file?.task.id !== id) throw new KevinError(`${path} changed while it was being read. Try again.`);
  return file;
}
