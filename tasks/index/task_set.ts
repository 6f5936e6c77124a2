/** The tasks' working set, as far as a start needs it when nothing has changed. `open_tasks.ts` has the rest. @module */
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { leaveToServer } from "../../home/left_work.ts";
import { rulesStamp } from "../../home/rules_stamp.ts";
import { counted } from "../../home/text.ts";
import { type CheckedSet, checkWorkingSet, lastFullCheck, type WorkingSet } from "../../home/working_set.ts";
import type { StartingSession } from "../../hosts/briefing.ts";
import { currentFolders, TASK_CACHE } from "./task_files.ts";
import type { TaskIndex } from "./task_index.ts";

/** The cache of the working set. */
export const TASK_SET = `${TASK_CACHE}/working-set.json`;

/** The tasks that are open or have yet to repeat, and the files that cannot be read. */
export type TaskData = Pick<TaskIndex, "tasks" | "unreadable">;

/** A session that is starting, or the server in its place. */
export type TaskReader = Pick<StartingSession, "home" | "now" | "isPreview">;

/** What the working set is valid for. */
export function taskSetKey(home: Home, zone: string, folders = currentFolders(home)): string {
  return fingerprint([rulesStamp(home), zone, ...folders.taskFolders.map(({ path }) => path)].join("\n"));
}

/** The working set, unless this start must check every task. */
export function checkTaskSet({ home, now, checksAll }: StartingSession): CheckedSet<TaskData> | undefined {
  return checksAll ? undefined : checkWorkingSet(home, TASK_SET, taskSetKey(home, now.timeZoneId));
}

/** For a briefing that was made from a working set, asks the server for a full check, and says what it may lack. */
export function uncheckedTasksNote({ home, now, isPreview }: TaskReader, set?: WorkingSet<TaskData>): string {
  if (!set?.unwatched) return "";
  if (!isPreview) leaveToServer(home);
  return `The files of ${counted(set.unwatched, "finished task")} were last checked at ${lastFullCheck(set, now)}. ` +
    "One that was reopened by hand since is not listed yet, but `today` and `task_query` have it.";
}
