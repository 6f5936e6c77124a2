/** The paths that a home has had on this machine. The hosts file past sessions under those. @module */
import { readJson } from "./derived_files.ts";
import { ifAccessible, isWithin, replaceFile, stat } from "./disk.ts";
import { bareHome } from "./home.ts";
import { textIn, valueAt } from "./json_value.ts";
import { LAYOUT } from "./layout.ts";
import { isSameFile } from "./spellings.ts";

const RECORD = `${LAYOUT.local}/moves.json`;

/** A path that the home has left, and when that was noticed, in milliseconds. The path may have another use since. */
export interface Move {
  from: string;
  at: number;
  to: string;
  /** Where the home had last been wired. It may move again before it is wired anew. */
  wired: string;
}

/** The moves of the home at `root`. */
export function readMoves(root: string): Move[] {
  const moves = readJson<Move[]>(bareHome(root), RECORD);
  return Array.isArray(moves) ? moves.filter((move) => typeof move?.from === "string") : [];
}

/**
 * Records a move if the home is no longer where it was last seen. A copy has not moved, and must not get the original's
 * sessions, so the caller has to be able to look at the old path.
 */
export function recordMove(root: string): void {
  const wired = textIn(valueAt(readJson(bareHome(root), LAYOUT.wiring), "home"));
  const moves = readMoves(root);
  const last = moves.at(-1);
  const from = last && last.wired === wired ? last.to : wired;
  if (!from || from === root) return;
  ifAccessible(() => {
    // A link that was left at the old path still shows the marker.
    if (stat(`${from}/${LAYOUT.marker}`) && !isSameFile(from, root)) return;
    replaceFile(`${root}/${RECORD}`, `${JSON.stringify([...moves, { from, at: Date.now(), to: root, wired }])}\n`);
  });
}

/** Where a folder is now, if at `time` it was in the home under an earlier path. Any other folder stays as it is. */
export function afterMoves(folder: string, time: number, moves: Move[], root: string): string {
  const move = !isWithin(folder, root) && moves.find(({ from, at }) => time <= at && isWithin(folder, from));
  return move ? root + folder.slice(move.from.length) : folder;
}
