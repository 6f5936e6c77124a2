/** Adds blocks to a session file. The caller holds the sessions' lock. @module */
import { readAt } from "../home/bounded_read.ts";
import { writeAll } from "../home/disk.ts";
import { openForUpdate, writeText } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { type Block, formatBlock, formatHeader, LINE_PREFIXES, MARKER_PREFIX } from "./format.ts";
import type { SessionHeader } from "./session.ts";

const BLOCK_STARTS = ["## User · ", "## Assistant · ", ...Object.values(LINE_PREFIXES), MARKER_PREFIX];
const WHOLE_MARKER = new RegExp(`\\n${MARKER_PREFIX}.* -->`);
const NEWLINE = 10;

/**
 * Counts the bytes at the end that belong to a block that a killed writer did not finish. Any other text after the last
 * marker is the user's own note, and is not counted.
 */
function incompleteBlockBytes(tail: Uint8Array): number {
  let incomplete = 0;
  for (let end = tail.length; end > 0;) {
    const start = tail.lastIndexOf(NEWLINE, end - 1) + 1;
    const line = new TextDecoder().decode(tail.subarray(start, Math.min(end, start + 256))).replace(
      /[\r\uFFFD\0]+$/,
      "",
    );
    if (line.startsWith(MARKER_PREFIX) && line.trimEnd().endsWith(" -->")) break;
    const isCut = (opening: string): boolean => end === tail.length && line !== "" && opening.startsWith(line);
    if (BLOCK_STARTS.some((opening) => line.startsWith(opening) || isCut(opening))) {
      incomplete = tail.length - start + 1;
    } else if (line !== "" && !line.startsWith(">")) break;
    end = start - 1;
  }
  return incomplete;
}

/** Truncates an incomplete last block, and returns whether the file then ends with a newline. */
function dropIncompleteBlock(file: Deno.FsFile): boolean {
  const { size } = file.statSync();
  for (let length = Math.min(size, 4096);; length = Math.min(size, length * 16)) {
    const tail = readAt(file, size - length, new Uint8Array(length));
    if (length < size && !WHOLE_MARKER.test(new TextDecoder().decode(tail))) continue;
    const incomplete = incompleteBlockBytes(tail);
    if (incomplete > 0) file.truncateSync(size - incomplete);
    return tail[length - incomplete - 1] === NEWLINE;
  }
}

/** Creates a session's file with its first blocks, atomically. */
export function createSession(home: Home, header: SessionHeader, blocks: Block[]): void {
  writeText(home, header.path, formatHeader(header) + blocks.map(formatBlock).join(""));
}

/** Appends blocks to a session's file, replacing an incomplete one. A capture's last append is synced to disk. */
export function appendBlocks(home: Home, path: string, blocks: Block[], isLast: boolean): void {
  using file = openForUpdate(home, path, { create: false });
  const lineEnd = dropIncompleteBlock(file) ? "" : "\n";
  file.seekSync(0, Deno.SeekMode.End);
  writeAll(file, lineEnd + blocks.map(formatBlock).join(""));
  if (isLast) file.syncDataSync();
}
