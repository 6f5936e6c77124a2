/** Gives a session's start the open tasks, without reading the thousands that are finished. @module */
import { leaveToServer } from "../../home/left_work.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { counted } from "../../home/text.ts";
import {
  type CheckedSet,
  dropWorkingSet,
  filesToRead,
  saveWorkingSet,
  splitByWatch,
  updateWorkingSet,
  type WorkingSet,
} from "../../home/working_set.ts";
import { awaitingNext } from "../repeats/unsettled.ts";
import { finishedDay, isFinished } from "../task.ts";
import { ascending } from "../views/urgency.ts";
import { currentFolders, isTaskFile, listedFolders } from "./task_files.ts";
import { loadTasks, readTasksAt, type TaskIndex } from "./task_index.ts";
import { TASK_SET, type TaskData, type TaskReader, taskSetKey, uncheckedTasksNote } from "./task_set.ts";

/** At least the tasks that are open or have yet to repeat. */
export interface OpenTasks extends Pick<TaskIndex, "tasks" | "unreadable" | "forDisplay"> {
  /** The working set that they now match, if one could be made. */
  set?: WorkingSet<TaskData>;
  /** For the model, what they may lack. */
  note: string;
}

function dataOf({ tasks, unreadable }: TaskData): TaskData {
  return { tasks: [...tasks.filter((task) => !isFinished(task)), ...awaitingNext(tasks)], unreadable };
}

async function checkAll({ home, now, isPreview }: TaskReader): Promise<OpenTasks> {
  const checkedAt = Date.now();
  const found = currentFolders(home);
  const key = taskSetKey(home, now.timeZoneId, found);
  const index = await loadTasks(home);
  const folders = listedFolders(home, found);
  const redact = await loadRedactor(home, "show");
  if (index.unread > 0 || index.hasSecretPath || await redact(folders.join("\n")) !== folders.join("\n")) {
    dropWorkingSet(home, TASK_SET);
    if (index.unread === 0) return { ...index, note: "" };
    if (!isPreview) leaveToServer(home);
    const files = counted(index.unread, "task file");
    return { ...index, note: `There was no time to read ${files}, so the list may lack some. Use \`task_query\`.` };
  }
  const data = dataOf(index);
  const needed = new Set([...data.tasks, ...data.unreadable].map(({ path }) => path));
  const finished = index.tasks.filter(({ path }) => !needed.has(path)).sort((a, b) =>
    ascending(finishedDay(b), finishedDay(a))
  );
  const [latest, unwatched] = splitByWatch(finished.map(({ path }) => path));
  const check = { key, checkedAt, folders, watched: [...needed, ...latest], unwatched, data };
  return { ...index, note: "", set: saveWorkingSet(home, TASK_SET, check) };
}

/** The open tasks. In a large home it reads only what has changed in `set`, and otherwise it checks every file. */
export async function openTasks(start: TaskReader, set: CheckedSet<TaskData> | undefined): Promise<OpenTasks> {
  const { home } = start;
  const counts = (path: string, entry: Deno.DirEntry): boolean =>
    entry.isDirectory || isTaskFile(`${home.root}/${path}`, entry);
  const paths = set && filesToRead(home, TASK_SET, set, counts);
  const changed = paths && await readTasksAt(home, paths);
  if (!changed || changed.hasSecretPath) return await checkAll(start);
  const isKept = ({ path }: { path: string }): boolean => !paths.includes(path);
  const data = dataOf({
    tasks: [...set.data!.tasks.filter(isKept), ...changed.tasks],
    unreadable: [...set.data!.unreadable.filter(isKept), ...changed.unreadable].sort((a, b) =>
      ascending(a.path, b.path)
    ),
  });
  const updated = set.isCurrent ? set : updateWorkingSet(home, TASK_SET, set, data);
  return { ...data, forDisplay: (task) => task, set: updated, note: uncheckedTasksNote(start, set) };
}
