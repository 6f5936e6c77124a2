/** Adds blocks to a session file. The caller holds the sessions' lock. @module */
import { writeAll } from "../home/disk.ts";
import { openForUpdate, writeText } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { type Block, formatBlock, formatHeader, MARKER, WORK } from "./format.ts";
import type { SessionHeader } from "./session.ts";

const OPENINGS = ["## User · ", "## Assistant · ", WORK, MARKER];
const WHOLE_MARKER = new RegExp(`\\n${MARKER}.* -->`);
const NEWLINE = 10;

/**
 * How many bytes at the end are a block that a killed writer did not finish. Anything else after the last marker is
 * the user's own note, and stays.
 */
function tornBytes(tail: Uint8Array): number {
  let torn = 0;
  for (let end = tail.length; end > 0;) {
    const start = tail.lastIndexOf(NEWLINE, end - 1) + 1;
    const line = new TextDecoder().decode(tail.subarray(start, Math.min(end, start + 256))).replace(
      /[\r\uFFFD\0]+$/,
      "",
    );
    if (line.startsWith(MARKER) && line.trimEnd().endsWith(" -->")) break;
    const isCut = (opening: string): boolean => end === tail.length && line !== "" && opening.startsWith(line);
    if (OPENINGS.some((opening) => line.startsWith(opening) || isCut(opening))) torn = tail.length - start + 1;
    else if (line !== "" && !line.startsWith(">")) break;
    end = start - 1;
  }
  return torn;
}

/** Cuts off a torn block, and says whether what is left ends its line. */
function dropTornBlock(file: Deno.FsFile): boolean {
  const { size } = file.statSync();
  for (let length = Math.min(size, 4096);; length = Math.min(size, length * 16)) {
    const tail = new Uint8Array(length);
    file.seekSync(size - length, Deno.SeekMode.Start);
    for (let done = 0; done < length;) done += file.readSync(tail.subarray(done)) ?? length;
    if (length < size && !WHOLE_MARKER.test(new TextDecoder().decode(tail))) continue;
    const torn = tornBytes(tail);
    if (torn > 0) file.truncateSync(size - torn);
    return tail[length - torn - 1] === NEWLINE;
  }
}

/** Starts a session's file with its first blocks, whole or not at all. */
export function createSession(home: Home, header: SessionHeader, blocks: Block[]): void {
  writeText(home, header.path, formatHeader(header) + blocks.map(formatBlock).join(""));
}

/** Appends blocks to a session's file, in place of a torn one. The last append of a capture waits for the disk. */
export function appendBlocks(home: Home, path: string, blocks: Block[], isLast: boolean): void {
  using file = openForUpdate(home, path, { create: false });
  const lineEnd = dropTornBlock(file) ? "" : "\n";
  file.seekSync(0, Deno.SeekMode.End);
  writeAll(file, lineEnd + blocks.map(formatBlock).join(""));
  if (isLast) file.syncDataSync();
}
