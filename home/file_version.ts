/** Keeps an edit that was typed over one version of a file from overwriting a later version. @module */
import { KevinError } from "./error.ts";
import { fingerprint } from "./fingerprint.ts";

/** The error for an edit to a file that has changed since its editor read it. */
export class ChangedMeanwhile extends KevinError {
  constructor() {
    super("It was changed after you opened it, so nothing was saved.");
  }
}

/** The version of a file that has this text. */
export function fileVersion(text: string): string {
  return fingerprint(text);
}

/** Throws unless the text is the expected version, or none is expected. Call it under the writer's lock. */
export function requireVersion(text: string, expected: string | undefined): void {
  if (expected !== undefined && fileVersion(text) !== expected) throw new ChangedMeanwhile();
}
