/** What each of the last items changed, kept on this machine so that it can be taken back. @module */
import { listFiles, removeFile } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Change } from "../transaction.ts";

const FOLDER = `${LAYOUT.local}/undo`;

/** How many items can be undone. */
export const MAX_UNDO = 100;

/** The content of an undo file. */
export interface UndoData {
  item: string;
  changes: Change[];
}

/** The undo files, oldest first. */
export function undoPaths(home: Home): string[] {
  return listFiles(home, FOLDER, ".json");
}

/** The change that stores an item's undo data. */
export function undoChange(data: UndoData): Change {
  return { path: `${FOLDER}/${Date.now()}-${data.item}.json`, after: JSON.stringify(data) };
}

/** Drops the undo data of all but the last items. */
export function pruneUndo(home: Home): void {
  for (const path of undoPaths(home).slice(0, -MAX_UNDO)) removeFile(home, path);
}
