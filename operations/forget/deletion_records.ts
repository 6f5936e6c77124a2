/**
 * Remembers which sessions and files were forgotten, and which lines went with them. Another clone may have compiled or
 * edited one meanwhile, and the repair after a merge then finishes the job. A record holds only fingerprints.
 * @module
 */
import { readIfText } from "../../home/derived_files.ts";
import { DRAFT_SUFFIX, isWithin } from "../../home/disk.ts";
import { removeFile, writeText } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { transact } from "../../knowledge/transaction.ts";
import type { DeletionPlan } from "./deletion_plan.ts";

/** The folder of these records. */
export const DELETION_RECORDS = `${LAYOUT.forgotten}/sources`;

/** Where the record is for the source with this `sourceKey`. */
export function deletionRecordPath(key: string): string {
  return `${DELETION_RECORDS}/${fingerprint(key)}.txt`;
}

/** The fingerprints of the lines that went with a source, or `undefined` when it has no record. */
export function deletedLines(home: Home, key: string): string[] | undefined {
  return readIfText(home, deletionRecordPath(key))?.split(/\s+/).filter(Boolean);
}

/** Records that a source is forgotten, and makes the changes that go with that. Call it inside `withKnowledgeLock`. */
export function applyDeletion(home: Home, { key, lines, changes }: DeletionPlan): void {
  const all = [...new Set([...deletedLines(home, key) ?? [], ...lines])].sort();
  writeText(home, deletionRecordPath(key), all.map((line) => `${line}\n`).join(""));
  // A draft that a killed writer left has its file's text too.
  for (const { path } of changes) if (!isWithin(path, LAYOUT.projects)) removeFile(home, path + DRAFT_SUFFIX);
  transact(home, changes);
}
