/** Tells the user when a forgotten string was taken out of new text, which may have been about something else. @module */
import { ifAccessible, stat } from "../disk.ts";
import { removeFile, writeText } from "../files.ts";
import type { Home } from "../home.ts";
import { LAYOUT } from "../layout.ts";

/** This file exists until the user has been told. A hook has nobody to tell, so the next banner does it. */
const UNTOLD = `${LAYOUT.local}/blocked-untold`;

let count = 0;

/** How many texts this process has altered. A caller compares it before and after its work. */
export function blockedCount(): number {
  return count;
}

/** Records that a text was altered. */
export function noteBlocked(home: Home): void {
  count++;
  if (!stat(`${home.root}/${UNTOLD}`)) ifAccessible(() => writeText(home, UNTOLD, ""));
}

/** Whether a text was altered, and the user has not been told. */
export function hasUntoldBlock(home: Home): boolean {
  return stat(`${home.root}/${UNTOLD}`) !== undefined;
}

/** The notice that `what` was altered. Taking it counts as telling the user. */
export function takeBlockedNotice(home: Home, what: string): string {
  ifAccessible(() => removeFile(home, UNTOLD));
  return `${what} had a string that was forgotten earlier, and has [forgotten] in its place. ` +
    "To allow that string again, run `kevin forget --lift` in a terminal.";
}
