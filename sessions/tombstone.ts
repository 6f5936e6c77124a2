/** The record of a forgotten session. It has no text, only enough to recognise the session's turns. @module */
import { listFiles, readText, writeText } from "../home/files.ts";
import { fingerprint } from "../home/fingerprint.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";

/** A forgotten session. */
export interface Tombstone {
  /** Its `sessionKey`. */
  key: string;
  /** When it was forgotten, in milliseconds. No turn from before then is stored, even one that was never captured. */
  at: number;
  /** The ids of its blocks, which a fork would repeat. */
  ids: string[];
}

/** The home's forgotten sessions. */
export function readTombstones(home: Home): Tombstone[] {
  return listFiles(home, LAYOUT.forgottenSessions, ".txt").map((path) => {
    const [key = "", time = "", ...ids] = (readText(home, path) ?? "").trim().split(/\s+/);
    return { key, at: Date.parse(time), ids };
  });
}

/** Records a forgotten session. The file is named for its content, so two clones cannot conflict over it. */
export function writeTombstone(home: Home, { key, at, ids }: Tombstone): void {
  const record = `${[key, new Date(at).toISOString(), ...new Set(ids)].join("\n")}\n`;
  writeText(home, `${LAYOUT.forgottenSessions}/${key}-${fingerprint(record)}.txt`, record);
}
