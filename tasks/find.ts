/** Finds the task that a person or the agent names. @module */
import { KevinError } from "../home/error.ts";
import { readText } from "../home/files.ts";
import { idInName, referredId } from "./ids.ts";
import { parseTask, type TaskFile } from "./parse.ts";
import { describeUnreadable, type Task } from "./task.ts";
import { clip } from "../home/text.ts";
import type { GovernedHome } from "../policy/open_home.ts";
import type { TaskIndex } from "./task_index.ts";

/** The one task with this id, in any case and with or without its zeros, or at this path. */
export function findTask({ tasks, unreadable }: TaskIndex, name: string): Task {
  const id = referredId(name.trim()).toLowerCase();
  const unpadded = (text: string): string => text.replace(/-0+(?=\d)/, "-");
  let found = tasks.filter((task) => task.id === id || task.path === name);
  if (found.length === 0) found = tasks.filter((task) => unpadded(task.id) === unpadded(id));
  if (found.length === 1) return found[0]!;
  if (found.length > 1) {
    throw new KevinError(
      `${found.length} tasks have the id ${id}: ${found.map(({ path }) => path).sort().slice(0, 5).join(", ")}. ` +
        "Give the path in place of the id, or run `kevin doctor --fix` to renumber them.",
    );
  }
  const broken = unreadable.find(({ path }) => path === name || unpadded(idInName(path) ?? "") === unpadded(id));
  if (broken) throw new KevinError(`Cannot read ${describeUnreadable(broken)}. Fix the file; it was not changed.`);
  throw new KevinError(`No task has the id "${clip(name, 80)}". \`kevin task query\` and \`task_query\` list them.`);
}

/** A task's file as it is on disk now, not redacted. */
export function openTask(home: GovernedHome, index: TaskIndex, name: string): TaskFile & { text: string } {
  const { id, path } = findTask(index, name);
  const text = readText(home, path);
  const file = text === undefined ? undefined : { ...parseTask(text, path), text };
  if (file?.task.id !== id) throw new KevinError(`${path} changed while it was being read. Try again.`);
  return file;
}
