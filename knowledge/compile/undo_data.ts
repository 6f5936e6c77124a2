/** Keeps the changes of the most recent items on this machine, so that they can be undone. @module */
import { listFiles, removeFile } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { FileChange } from "../transaction.ts";

const FOLDER = `${LAYOUT.local}/undo`;

/** How many items can be undone. */
export const MAX_UNDO = 100;

/** The content of an undo file. */
export interface UndoData {
  item: string;
  changes: FileChange[];
}

/** The undo files, oldest first. */
export function undoPaths(home: Home): string[] {
  return listFiles(home, FOLDER, ".json");
}

/** The change that stores an item's undo data. */
export function undoChange(data: UndoData): FileChange {
  return { path: `${FOLDER}/${Date.now()}-${data.item}.json`, after: JSON.stringify(data) };
}

/** Drops the undo data of all but the last `MAX_UNDO` items. */
export function pruneUndo(home: Home): void {
  for (const path of undoPaths(home).slice(0, -MAX_UNDO)) removeFile(home, path);
}
