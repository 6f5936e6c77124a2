/** Renumbers colliding tasks, with their mentions in the whole home. @module */
import { readIfText } from "../../../home/derived_files.ts";
import { isWithin } from "../../../home/disk.ts";
import { listDocuments } from "../../../home/documents.ts";
import { writeText } from "../../../home/files.ts";
import { CONTENT_FOLDERS, isDerived, LAYOUT } from "../../../home/layout.ts";
import { compileRecordPaths } from "../../../knowledge/compile/records.ts";
import { withKnowledgeLock } from "../../../knowledge/transaction.ts";
import type { HomeWithPolicy } from "../../../policy/open_home.ts";
import { findCollisions, renumberCollisions } from "../../../tasks/edit/repair.ts";
import { changedFingerprints, withFingerprints } from "../../forget/remove_text.ts";
import type { MergeNotice } from "../notices.ts";

/** Renumbers every task whose id another has, and gives a notice for each. Sessions stay as they were said. */
export async function renumberTasks(home: HomeWithPolicy): Promise<MergeNotice[]> {
  if ((await findCollisions(home)).length === 0) return [];
  return await withKnowledgeLock(home, async () => {
    const paths = CONTENT_FOLDERS.flatMap((folder) => listDocuments(home, folder))
      .filter((path) => !isWithin(path, LAYOUT.sessions) && !isDerived(path));
    // Compile records know notes and lines by fingerprint. Without the new ones, a note would be compiled again.
    const fingerprints = new Map<string, string>();
    const { renumbered, unsure } = await renumberCollisions(home, {
      paths,
      onRewrite: (path, before, after) =>
        changedFingerprints(path, before, after).forEach((pair) => fingerprints.set(...pair)),
    });
    for (const path of fingerprints.size > 0 ? compileRecordPaths(home) : []) {
      const before = readIfText(home, path) ?? "";
      if (withFingerprints(before, fingerprints) !== before) {
        writeText(home, path, withFingerprints(before, fingerprints));
      }
    }
    return [
      ...renumbered.map(({ from, to, path }) => ({
        path,
        says: `was ${from}, as was a task from another machine. It is now ${to}`,
      })),
      ...unsure.map(({ path, id }) => ({ path, says: `mentions ${id}, which two tasks had. Check which it means` })),
    ];
  });
}
