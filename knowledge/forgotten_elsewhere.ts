/** A forgetting reaches another clone through git, which leaves that clone's undo data and leases as they were. @module */
import { readIfText } from "../home/derived_files.ts";
import { listFiles, removeFile, writeText } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { endLease, readLeases } from "./compile/leases.ts";
import { undoPaths } from "./compile/undo_data.ts";

/** The records of forgetting that this machine has acted on, one a line. */
export const SEEN = `${LAYOUT.local}/forgotten-seen`;

function records(home: Home): string[] {
  return listFiles(home, `${LAYOUT.records}/forgotten`, ".txt");
}

/** Whether something has been forgotten that this machine has not acted on. */
export function wasForgottenElsewhere(home: Home): boolean {
  const seen = new Set(readIfText(home, SEEN)?.split("\n"));
  return records(home).some((path) => !seen.has(path));
}

/** Notes that this machine has acted on all that is forgotten. Call it inside `withKnowledge`. */
export function noteForgotten(home: Home): void {
  writeText(home, SEEN, records(home).join("\n"));
}

/** Drops all undo data and leases, since a record does not say which of them hold the text. */
export function dropLocalCopies(home: Home): void {
  for (const path of undoPaths(home)) removeFile(home, path);
  for (const { item } of readLeases(home)) endLease(home, item);
  noteForgotten(home);
}
