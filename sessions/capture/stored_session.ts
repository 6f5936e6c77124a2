/**
 * What a capture needs to know of a session's file. A long session has a cached outline, with which only the end of the
 * file is read. The outline holds no text, and is used only while the file is as the last capture left it.
 * @module
 */
import { readJson, writeCache } from "../../home/derived_files.ts";
import { fileStamp } from "../../home/file_stamp.ts";
import { fileInfo } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Block, BlockMarker } from "../format.ts";
import type { SessionLookup } from "../lookup.ts";
import { sessionKey } from "../names.ts";
import { parseBlocks, parseHeader } from "../parse.ts";
import { readLastBytes, readSessionText } from "../read.ts";
import { advanceTail, type SessionTail } from "./early_reply.ts";
import type { Transcript } from "./transcript.ts";

/** A shorter session is read whole. */
const MIN_OUTLINED_BYTES = 128 * 1024;
const FIRST_END_BYTES = 32 * 1024;
/** Searching the outline's ids this many times costs about as much as making a set of them. */
const MAX_SEARCHES = 32;

interface Outline {
  stamp: number;
  /** The id of every block, each between spaces. */
  ids: string;
  title?: BlockMarker;
  /** How many of the last blocks the next capture depends on. */
  needed: number;
}

/** What the home holds of one session. */
export interface StoredSession {
  id: string;
  key: string;
  /** The session's file. There is none until the session has a turn. */
  path?: string;
  /** Its blocks. With an outline, they are only those from the last prompt or the first early reply that matters. */
  blocks: Block[];
  outline?: Outline;
}

function outlinePath(key: string): string {
  return `${LAYOUT.cache}/sessions/outlines/${fingerprint(key)}.json`;
}

function readByOutline(home: Home, key: string, path: string): Pick<StoredSession, "blocks" | "outline"> | undefined {
  const info = fileInfo(home, path);
  if (!info || info.size < MIN_OUTLINED_BYTES) return undefined;
  const outline = readJson<Outline>(home, outlinePath(key));
  if (outline?.stamp !== fileStamp(info) || typeof outline.ids !== "string" || !(outline.needed > 0)) return undefined;
  for (let bytes = FIRST_END_BYTES; bytes < info.size; bytes *= 4) {
    const blocks = parseBlocks(readLastBytes(home, path, bytes));
    // The first of these may have lost its start.
    if (blocks.length > outline.needed) return { outline, blocks: blocks.slice(-outline.needed) };
  }
}

function readFile(home: Home, key: string, path: string): Omit<StoredSession, "id" | "key"> | undefined {
  const outlined = readByOutline(home, key, path);
  if (outlined) return { path, ...outlined };
  const text = readSessionText(home, path);
  if (text === undefined) return undefined;
  const blocks = parseBlocks(text);
  return { path: blocks.length > 0 || parseHeader(text, "") ? path : undefined, blocks };
}

/** Reads what the home holds of a session. `hint` is where its file was last time, which saves a search. */
export function readStoredSession(
  lookup: SessionLookup,
  { host, created, undoes }: Transcript,
  id: string,
  hint?: string,
): StoredSession {
  const key = sessionKey(host, id);
  const at = (path?: string): ReturnType<typeof readFile> => path ? readFile(lookup.home, key, path) : undefined;
  const found = at(hint?.endsWith(`-${key}.md`) ? hint : undefined) ??
    at(lookup.pathOf(key, hint || undoes ? undefined : created));
  return { id, key, blocks: [], ...found };
}

/** Every block of a session, however it was read. */
export function allBlocks(home: Home, { path, blocks, outline }: StoredSession): Block[] {
  return outline ? parseBlocks(readSessionText(home, path!) ?? "") : blocks;
}

/** The ids of a session's blocks, to which more can be added. */
export function storedIds({ blocks, outline }: StoredSession): { has(id: string): boolean; add(id: string): void } {
  const ids = new Set(blocks.map(({ mark }) => mark.id));
  let [outlined, searches] = [outline?.ids ?? "", 0];
  return {
    add: (id) => ids.add(id),
    has(id): boolean {
      if (outlined && ++searches > MAX_SEARCHES) {
        for (const one of outlined.trim().split(" ")) ids.add(one);
        outlined = "";
      }
      return ids.has(id) || outlined.includes(` ${id} `);
    },
  };
}

/** The marker of a session's latest title. */
export function lastTitle({ blocks, outline }: Pick<StoredSession, "blocks" | "outline">): BlockMarker | undefined {
  return blocks.findLast(({ mark }) => mark.named)?.mark ?? outline?.title;
}

/** The last block's cursor, unless a git merge or a second transcript has left a larger one before it. */
export function lastCursor(blocks: Block[]): string | undefined {
  const cursors = blocks.flatMap(({ mark }) => mark.read ?? []);
  const last = cursors.at(-1);
  return last && cursors.every((cursor) => parseInt(cursor) <= parseInt(last)) ? last : undefined;
}

/** The blocks from the last prompt on, or from an early reply that is still unconfirmed or was confirmed since. */
function neededBlocks(blocks: Block[]): Block[] {
  const tail: SessionTail = { pending: [] };
  for (const block of blocks) advanceTail(tail, block);
  const prompt = Math.max(0, blocks.findLastIndex(({ kind }) => kind === "user"));
  const early = new Set([
    ...tail.pending.map(({ id }) => id),
    ...blocks.slice(prompt).map(({ mark }) => mark.confirms),
  ]);
  return blocks.slice(blocks.findIndex(({ mark }, at) => at === prompt || early.has(mark.id)));
}

/** Caches the outline of a long session, to which these blocks have just been added. The caller holds the lock. */
export function writeOutline(home: Home, stored: StoredSession, added: Block[]): void {
  const info = stored.path ? fileInfo(home, stored.path) : undefined;
  if (!info || info.size < MIN_OUTLINED_BYTES || stored.outline?.stamp === fileStamp(info)) return;
  const blocks = [...stored.blocks, ...added];
  const needed = neededBlocks(blocks);
  // Cursors that are out of order show only in the whole file.
  if (!lastCursor(blocks) || !lastCursor(needed)) return;
  const ids = (stored.outline?.ids ?? " ") +
    (stored.outline ? added : blocks).map(({ mark }) => `${mark.id} `).join("");
  const title = lastTitle({ ...stored, blocks });
  writeCache(home, outlinePath(stored.key), { stamp: fileStamp(info), ids, title, needed: needed.length });
}
