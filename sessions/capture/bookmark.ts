/** What the capture hook last saw of a transcript. It is derived: the cursor that counts is in the session's file. @module */
import { readJson, writeCache } from "../../home/derived_files.ts";
import { stat } from "../../home/disk.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { fingerprint } from "../../home/fingerprint.ts";

/** A transcript and its session's file, as they were after a capture. */
export interface Bookmark {
  transcript: string;
  path?: string;
  session?: string;
  /** A hash of the reply that the hook was handed. */
  reply?: string;
}

/** What changes whenever a file or folder does. It is empty for a missing one. */
export function stampOf(path: string): string {
  const info = stat(path);
  return info ? `${info.mtime?.getTime()} ${info.size}` : "";
}

/** The value in a derived JSON file, or `undefined` when that is missing or torn. */
export function readDerived<T>(home: Home, name: string): Partial<T> | undefined {
  return readJson(home, `${LAYOUT.cache}/sessions/${name}.json`);
}

/** Writes a derived JSON file, if it can be written. */
export function writeDerived(home: Home, name: string, value: object): void {
  writeCache(home, `${LAYOUT.cache}/sessions/${name}.json`, value);
}

/** The name of a transcript's bookmark among the derived files. */
export function bookmarkName(transcript: string): string {
  return `bookmarks/${fingerprint(transcript)}`;
}

/** Whether a bookmark shows that a transcript with this stamp is all in a session's file that is still intact. */
export function isBookmarked(home: Home, bookmark: Partial<Bookmark> | undefined, stamp: string): boolean {
  return bookmark?.transcript === stamp &&
    (!bookmark.path || bookmark.session === stampOf(`${home.root}/${bookmark.path}`));
}
