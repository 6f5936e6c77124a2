/**
 * Divides a long session's file into parts that can each be parsed alone, so that recall and compiling read only the
 * parts that they need. A part starts with a prompt, and no rewind, confirmed reply or merged duplicate ties it to
 * another part. The division depends on nothing but the file's bytes.
 * @module
 */
import { readAt, readTextAt } from "../home/bounded_read.ts";
import { readJson, writeCache } from "../home/derived_files.ts";
import { ifPresent } from "../home/disk.ts";
import { fileStamp, isSettled } from "../home/file_stamp.ts";
import { locate } from "../home/files.ts";
import { bytesFingerprint, fingerprint } from "../home/fingerprint.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { type Block, MARKER_PREFIX } from "./format.ts";
import { readHeader } from "./names.ts";
import { parseBlocks, turnsOf } from "./parse.ts";
import type { SessionHeader } from "./session.ts";

/** A session of more bytes than this is read in parts. */
export const LONG_SESSION_BYTES = 256 * 1024;
/** A part ends at the first place after this many bytes where it can. */
const PART_BYTES = 64 * 1024;
/** Holds offsets, hashes and ids, and no text. */
export const PARTS_CACHE = `${LAYOUT.cache}/parts`;

/** A range of a session's bytes. */
export interface SessionPart {
  start: number;
  end: number;
  hash: string;
  /** The index of its first turn in the whole session. */
  firstTurn: number;
}

/** A long session, as its parts. There is at least one. */
export interface LongSession {
  header: SessionHeader;
  parts: SessionPart[];
}

interface CachedPart extends SessionPart {
  /** The ids that its blocks name, and that of the prompt after it, with spaces between them. */
  ids: string;
}

/** The bytes up to the end of a marker's line. They are one block, unless the file was edited. */
interface Piece {
  start: number;
  blocks: Block[];
}

function piecesOf(bytes: Uint8Array): Piece[] {
  // Latin-1 has a character for each byte, so an index in this text is an offset in the bytes.
  const [raw, decoder] = [new TextDecoder("latin1").decode(bytes), new TextDecoder()];
  const pieces: Piece[] = [];
  for (let start = 0, end; start < raw.length; start = end) {
    const marker = raw.indexOf(`\n${MARKER_PREFIX}`, start);
    const lineEnd = marker < 0 ? -1 : raw.indexOf("\n", marker + 1);
    end = lineEnd < 0 ? raw.length : lineEnd;
    pieces.push({ start, blocks: parseBlocks(decoder.decode(bytes.subarray(start, end))) });
  }
  return pieces;
}

/** The ids through which `turnsOf` can tie a block to another. */
function idsIn({ kind, mark: { id, confirms, undone, restored } }: Block): string[] {
  const others = [confirms, undone, restored].flatMap((ids) => ids ? ids.split(",") : []);
  return kind === "mark" && others.length === 0 ? [] : [id, ...others];
}

/** The pieces that can start a part: prompts that nothing else names, and across which no id is shared. */
function possibleStarts(pieces: Piece[]): Piece[] {
  const named = pieces.map(({ blocks }) => blocks.flatMap(idsIn));
  const lastNamed = new Map(named.flatMap((ids, at) => ids.map((id) => [id, at])));
  let tiedUntil = 0;
  return pieces.filter(({ blocks: [first, ...more] }, at) => {
    const isFree = tiedUntil < at;
    for (const id of named[at]!) tiedUntil = Math.max(tiedUntil, lastNamed.get(id)!);
    // The work that follows an undone prompt belongs to the turn before it.
    return isFree && tiedUntil <= at && first?.kind === "user" && more.length === 0 && !first.mark.early;
  });
}

/** Divides the bytes that run from the start of a part to the end of the file. */
function divide(bytes: Uint8Array, pieces: Piece[], from: Pick<SessionPart, "start" | "firstTurn">): CachedPart[] {
  const [starts, groups] = [new Set(possibleStarts(pieces)), [[]] as Piece[][]];
  for (const piece of pieces) {
    if (starts.has(piece) && piece.start - groups.at(-1)![0]!.start >= PART_BYTES) groups.push([]);
    groups.at(-1)!.push(piece);
  }
  let { firstTurn } = from;
  return groups.map((group, at) => {
    const [blocks, next] = [group.flatMap(({ blocks }) => blocks), groups[at + 1]?.[0]];
    const [start, end] = [group[0]?.start ?? 0, next?.start ?? bytes.length];
    const part = {
      start: from.start + start,
      end: from.start + end,
      hash: bytesFingerprint(bytes.slice(start, end)),
      firstTurn,
      ids: [...blocks, ...next?.blocks ?? []].flatMap(idsIn).join(" "),
    };
    firstTurn += turnsOf(blocks).length;
    return part;
  });
}

/** How many of the first parts still have their bytes. Nothing cheaper than hashing them shows every edit by hand. */
function countUnchanged(file: Deno.FsFile, parts: SessionPart[]): number {
  const buffer = new Uint8Array(parts.reduce((most, { start, end }) => Math.max(most, end - start), 0));
  const changed = parts.findIndex(({ start, end, hash }) =>
    bytesFingerprint(readAt(file, start, buffer.subarray(0, end - start))) !== hash
  );
  return changed < 0 ? parts.length : changed;
}

/** Divides a file, keeping the parts of an earlier division as far as they still stand. */
function divideAgain(file: Deno.FsFile, size: number, before: CachedPart[]): CachedPart[] {
  // Where a part ends depends on what follows it, so the last unchanged one is divided again too.
  for (let kept = Math.max(0, countUnchanged(file, before) - 1);;) {
    const from = before[kept] ?? { start: 0, firstTurn: 0 };
    const bytes = readAt(file, from.start, new Uint8Array(Math.max(0, size - from.start)));
    const pieces = piecesOf(bytes);
    const named = new Set(pieces.slice(1).flatMap(({ blocks }) => blocks.flatMap(idsIn)));
    const tied = before.slice(0, kept).findIndex(({ ids }) => ids.split(" ").some((id) => named.has(id)));
    if (tied < 0) return [...before.slice(0, kept), ...divide(bytes, pieces, from)];
    kept = tied;
  }
}

/** A session in parts, or `undefined` when the file is short, missing or something else. */
export function longSession(home: Home, path: string): LongSession | undefined {
  const real = locate(home, path, "read");
  const info = ifPresent(() => Deno.statSync(real));
  const header = info?.isFile && info.size > LONG_SESSION_BYTES && readHeader(home, path);
  if (!header) return undefined;
  const stamp = isSettled(info.ctime) ? fileStamp(info) : 0;
  const cache = `${PARTS_CACHE}/${fingerprint(path)}.json`;
  const cached = readJson<{ stamp: number; parts: CachedPart[] }>(home, cache);
  if (cached?.stamp === fileStamp(info)) return { header, parts: cached.parts };
  using file = ifPresent(() => Deno.openSync(real));
  if (!file) return undefined;
  const parts = divideAgain(file, info.size, cached?.parts ?? []);
  writeCache(home, cache, { stamp, parts });
  return { header, parts };
}

/** The text of one part, for `parseBlocks`. It is empty if the file is gone. */
export function readPartText(home: Home, path: string, { start, end }: SessionPart): string {
  using file = ifPresent(() => Deno.openSync(locate(home, path, "read")));
  return file ? readTextAt(file, start, end - start) : "";
}
