/**
 * A hook's request that the server finish its work. It is a file that holds the time of the oldest open request. The
 * file stays when it is emptied, and then says that this home has needed the server before.
 * @module
 */
import { readJson, writeCache } from "./derived_files.ts";
import { stat } from "./disk.ts";
import type { Home } from "./home.ts";
import { LAYOUT } from "./layout.ts";

const REQUEST = `${LAYOUT.cache}/left-for-server.json`;

/** When the oldest open request was made, in milliseconds. */
export function workLeftSince(home: Home): number | undefined {
  return Number(readJson<{ since?: number }>(home, REQUEST)?.since) || undefined;
}

/** Whether a hook has ever left work in this home. */
export function hasNeededServer(home: Home): boolean {
  return stat(`${home.root}/${REQUEST}`) !== undefined;
}

/** Asks the server to capture what is missing, and to check every task and lesson. */
export function leaveToServer(home: Home): void {
  if (!workLeftSince(home)) writeCache(home, REQUEST, { since: Date.now() });
}

/** Closes the open request. */
export function markLeftWorkDone(home: Home): void {
  writeCache(home, REQUEST, {});
}
