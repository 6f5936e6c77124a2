import { Decompress } from "fzstd";
import { TranscriptError } from "../transcript.ts";

/** How much is unpacked at a time. Four bytes can stand for 128 KiB, so this also bounds the output that is held. */
const STEP_BYTES = 512;
const READ_BYTES = 64 * 1024;

/** Unpacks a Zstandard file piece by piece. Each call has its own position in the file. */
function* piecesOf(file: Deno.FsFile, path: string): Generator<Uint8Array> {
  const pieces: Uint8Array[] = [];
  const decoder = new Decompress((piece) => pieces.push(piece));
  for (let position = 0, count = 1; count > 0; position += count) {
    // The decoder keeps what it is given until a block is whole, so a buffer cannot be reused.
    const bytes = new Uint8Array(READ_BYTES);
    file.seekSync(position, Deno.SeekMode.Start);
    count = file.readSync(bytes) ?? 0;
    for (let at = 0; at < Math.max(count, 1); at += STEP_BYTES) {
      try {
        decoder.push(bytes.subarray(at, Math.min(at + STEP_BYTES, count)), count === 0);
      } catch (error) {
        throw new TranscriptError(`Cannot read ${path}: it is not a whole zstd file (${(error as Error).message}).`);
      }
      yield* pieces.splice(0);
    }
  }
}

/** Makes a function that reads a Zstandard file's unpacked bytes. The positions that it is given must not go back. */
export function zstdReader(file: Deno.FsFile, path: string): (into: Uint8Array, position: number) => number | null {
  const pieces = piecesOf(file, path);
  let piece: Uint8Array = new Uint8Array();
  let start = 0;
  return (into, position) => {
    while (position >= start + piece.length) {
      const next = pieces.next();
      if (next.done) return null;
      [start, piece] = [start + piece.length, next.value];
    }
    const part = piece.subarray(position - start, position - start + into.length);
    into.set(part);
    return part.length;
  };
}
