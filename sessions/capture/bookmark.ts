/**
 * A bookmark caches what the capture hook last saw of a transcript, so that an unchanged one is not read again. Losing
 * it loses nothing, because the cursor into the transcript is in the session's file.
 * @module
 */
import { readJson, writeCache } from "../../home/derived_files.ts";
import { stat } from "../../home/disk.ts";
import { fileStamp } from "../../home/file_stamp.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";

/** A transcript and its session's file, as they were after a capture. */
export interface Bookmark {
  transcriptStamp?: number;
  /** The session's file, relative to the home, if it has one. */
  path?: string;
  sessionStamp?: number;
  /** A hash of the reply that the host passed to the hook. */
  replyHash?: string;
}

function bookmarkPath(transcript: string): string {
  return `${LAYOUT.cache}/sessions/bookmarks/${fingerprint(transcript)}.json`;
}

/** The bookmark of the transcript at this path. It is empty when there is none. */
export function readBookmark(home: Home, transcript: string): Bookmark {
  return readJson(home, bookmarkPath(transcript)) ?? {};
}

/** Caches a transcript's bookmark, with the present stamp of the session's file. */
export function writeBookmark(home: Home, transcript: string, bookmark: Omit<Bookmark, "sessionStamp">): void {
  const sessionStamp = bookmark.path ? fileStamp(stat(`${home.root}/${bookmark.path}`)) : undefined;
  writeCache(home, bookmarkPath(transcript), { ...bookmark, sessionStamp });
}

/** Whether the transcript was captured when it had this stamp, and the session's file has not changed since. */
export function isBookmarkCurrent(home: Home, bookmark: Bookmark, transcriptStamp: number): boolean {
  return bookmark.transcriptStamp === transcriptStamp &&
    (!bookmark.path || bookmark.sessionStamp === fileStamp(stat(`${home.root}/${bookmark.path}`)));
}
