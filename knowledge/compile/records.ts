/**
 * Records what has been compiled. Each item has a committed file of its own, so that two clones' progress merges
 * without conflicts. A record holds ids and fingerprints, and none of the material.
 * @module
 */
import { readJson } from "../../home/derived_files.ts";
import { listFiles } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";

const FOLDER = `${LAYOUT.records}/compiled`;

/** The part of one source that an item showed. */
export interface Coverage {
  /** The source's `sourceKey`. */
  key: string;
  path: string;
  /** A unit's id when all of it was shown, else `id:from:to:length`. */
  units: string[];
}

/** What an item wrote in one page, or in the memory index. */
export interface PageRecord {
  path: string;
  /** Whether the item made the page. */
  created: boolean;
  /** The keys of the sources that the change drew on. */
  from: string[];
  /** The `lineFingerprint` of each line that the item added, and of a title or summary that it set. */
  lines: string[];
  /** The time of the earliest material that the change drew on. */
  since?: string;
}

/** One compiled item. */
export interface CompileRecord {
  item: string;
  at: string;
  covered: Coverage[];
  pages: PageRecord[];
  /** Why nothing was worth keeping. */
  skipped?: string;
}

/** Where an item's record is. Ids start with the month, which keeps folders small. */
export function compileRecordPath(item: string): string {
  return `${FOLDER}/${item.slice(0, 6)}/${item}.json`;
}

/** The path of every record, oldest first. */
export function compileRecordPaths(home: Home): string[] {
  return listFiles(home, FOLDER, ".json");
}

/** The record in a file. A damaged record is ignored, so its material is offered again. */
export function readRecord(home: Home, path: string): CompileRecord | undefined {
  const record = readJson<CompileRecord>(home, path);
  return Array.isArray(record?.covered) && Array.isArray(record.pages) ? record : undefined;
}

export function formatRecord(record: CompileRecord): string {
  return `${JSON.stringify(record)}\n`;
}
