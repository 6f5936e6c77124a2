/**
 * Applies a `kevin forget` that was run in another clone. Git brings its records and its edits, but this machine's undo
 * data and leases are not in git and may still hold the text.
 * @module
 */
import { readIfText } from "../home/derived_files.ts";
import { listFiles, removeFile, writeText } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { PROPOSALS } from "./cache.ts";
import { endLease, readLeases } from "./compile/leases.ts";
import { undoPaths } from "./compile/undo_data.ts";

/** The file that lists, one a line, the forget records that this machine has applied. */
export const SEEN_FORGET_RECORDS = `${LAYOUT.local}/forgotten-seen`;

function forgetRecordPaths(home: Home): string[] {
  return listFiles(home, LAYOUT.forgotten, ".txt");
}

/** Whether there is a forget record that this machine has not applied. */
export function hasNewForgetRecords(home: Home): boolean {
  const seen = new Set(readIfText(home, SEEN_FORGET_RECORDS)?.split("\n"));
  return forgetRecordPaths(home).some((path) => !seen.has(path));
}

/** Marks every forget record as applied on this machine. Call it inside `withKnowledgeLock`. */
export function markForgetRecordsSeen(home: Home): void {
  writeText(home, SEEN_FORGET_RECORDS, forgetRecordPaths(home).join("\n"));
}

/** Drops all undo data, leases and proposed tasks, because a forget record does not say which of them hold the text. */
export function dropUndoDataAndLeases(home: Home): void {
  for (const path of [...undoPaths(home), ...listFiles(home, PROPOSALS, ".json")]) removeFile(home, path);
  for (const { item } of readLeases(home)) endLease(home, item);
  markForgetRecordsSeen(home);
}
