/** A transcript's lines, read in bounded memory from any position. @module */
import { isObject, type JsonObject } from "../home/json.ts";

/** The longest line that is read. The longest real ones, which hold images, are a tenth of this. */
const MAX_LINE_BYTES = 128 * 1024 * 1024;

const FIRST_READ = 32 * 1024;
const USUAL_READ = 512 * 1024;
const NEWLINE = 10;

/** One line of a transcript. */
export interface Line {
  /** The position of its first byte. */
  start: number;
  text: string;
  /** `undefined` when the line is damaged or too long. */
  row?: JsonObject;
}

const decoder = new TextDecoder();

function parseLine(bytes: Uint8Array, start: number): Line {
  const text = decoder.decode(bytes);
  try {
    const row = JSON.parse(text);
    return { start, text, row: isObject(row) ? row : undefined };
  } catch {
    return { start, text };
  }
}

/** The lines from a position on, less blank ones and a last one that the host is still writing. */
export function* linesOf(file: Deno.FsFile, from = 0): Generator<Line> {
  let buffer = new Uint8Array(FIRST_READ);
  // The buffer holds `held` bytes of an unfinished line, which begins at `from`.
  let held = 0;
  let isTooLong = false;
  while (true) {
    file.seekSync(from + held, Deno.SeekMode.Start);
    const count = file.readSync(buffer.subarray(held));
    if (!count) break;
    const filled = buffer.subarray(0, held + count);
    let start = 0;
    for (let end = filled.indexOf(NEWLINE, held); end >= 0; end = filled.indexOf(NEWLINE, start = end + 1)) {
      const line = isTooLong ? undefined : parseLine(filled.subarray(start, end), from + start);
      if (!line || line.row || /\S/.test(line.text)) yield line ?? { start: from, text: "" };
      isTooLong = false;
    }
    if (filled.length - start >= MAX_LINE_BYTES) [start, isTooLong] = [filled.length, true];
    from += start;
    held = filled.length - start;
    if (buffer.length < USUAL_READ || held === buffer.length) buffer = new Uint8Array(buffer.length * 2);
    buffer.set(filled.subarray(start));
  }
  const last = isTooLong ? undefined : parseLine(buffer.subarray(0, held), from);
  if (last?.row) yield last;
}

/** A transcript's rows from its start. */
export function* rowsOf(file: Deno.FsFile): Generator<JsonObject> {
  for (const { row } of linesOf(file)) if (row) yield row;
}
