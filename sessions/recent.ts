/** The paths of the sessions that started last, or were continued last. @module */
import { dirname } from "path";
import { readJson, writeCache } from "../home/derived_files.ts";
import { stat } from "../home/disk.ts";
import { fileStamp } from "../home/file_stamp.ts";
import { fingerprint } from "../home/fingerprint.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { rulesStamp } from "../home/rules_stamp.ts";
import { newestPaths } from "./read.ts";

/** This cache holds the result of `newestPaths`, and the key that it is valid for. */
const NEWEST = `${LAYOUT.cache}/sessions/newest.json`;

/** How many continued sessions are remembered, since one that started earlier may have ended later. */
const MAX_CONTINUED = 3;

/**
 * The cache that lists the files that were last appended to, in the whole home or for one project. A file's name says
 * only when its session started.
 */
function continuedCache(project?: string): string {
  return `${LAYOUT.cache}/sessions/continued${project ? `-${fingerprint(project)}` : ""}.json`;
}

/** The files that were last appended to. */
export function continuedPaths(home: Home, project?: string): string[] {
  return [readJson(home, continuedCache(project))].flat().map(String)
    .filter((path) => path.startsWith(`${LAYOUT.sessions}/`) && !home.denial(`${home.root}/${path}`, "read"));
}

/** Records that a session, which may have started long ago, has new turns, or new turns for a project. */
export function recordContinued(home: Home, path: string, project?: string): void {
  const paths = continuedPaths(home, project);
  if (paths[0] !== path) {
    writeCache(home, continuedCache(project), [...new Set([path, ...paths])].slice(0, MAX_CONTINUED));
  }
}

/** These paths, and those of older sessions that have lately been continued, in the whole home or for one project. */
export function withContinued(home: Home, paths: string[], project?: string): string[] {
  return [...new Set([...continuedPaths(home, project), ...paths])];
}

/** A list of paths depends on the folders that were listed to find them, and on the deny rules. */
function listingKey(home: Home, paths: string[]): string {
  const folders = [LAYOUT.sessions, ...new Set(paths.map(dirname))];
  return [rulesStamp(home), ...folders.map((folder) => fileStamp(stat(`${home.root}/${folder}`)))].join();
}

/** The paths of recent sessions. The folders, which may hold thousands of files, are listed only after a change. */
export function recentPaths(home: Home, count: number): string[] {
  const cached = readJson<{ paths?: string[]; key?: string }>(home, NEWEST);
  if (Array.isArray(cached?.paths) && cached.key === listingKey(home, cached.paths)) {
    return withContinued(home, cached.paths);
  }
  const paths = newestPaths(home, count);
  writeCache(home, NEWEST, { paths, key: listingKey(home, paths) });
  return withContinued(home, paths);
}
