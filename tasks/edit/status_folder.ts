import { basename, extname } from "path";
import { ifAccessible } from "../../home/disk.ts";
import { documentName } from "../../home/documents.ts";
import { fileInfo, locate, move } from "../../home/files.ts";
import { placeOf, taskFolder } from "../index/project_folders.ts";
import { isFinished, type Task } from "../task.ts";
import type { WriteContext } from "./lock.ts";

/** Moves a task's file to the folder for its project and status, unless it is there already. Returns its path. */
export function moveToStatusFolder({ home, written }: WriteContext, task: Task): string {
  const { project, isArchived } = placeOf(task.path)!;
  if (project === task.project && isArchived === isFinished(task)) return task.path;
  // A project that is linked from outside `projects/` can only be read.
  if (!ifAccessible(() => locate(home, task.path, "write"))) return task.path;
  const folder = taskFolder(home, task.project, isFinished(task));
  let path = `${folder}/${basename(task.path)}`;
  for (let copy = 2; fileInfo(home, path); copy++) {
    path = `${folder}/${documentName(task.path)}-${copy}${extname(path)}`;
  }
  move(home, task.path, path);
  written.push(task.path, path);
  return path;
}
