/** Reads standard input, files and HTTP bodies up to a limit. @module */

/** The bytes that were kept from a stream. */
export interface BoundedBytes {
  bytes: Uint8Array;
  /** Whether the stream had more than the limit. */
  isCut: boolean;
}

function joined(chunks: Uint8Array[], size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
  return bytes;
}

/** Standard input, up to `maxBytes`. It uses no stream, because loading those costs a hook milliseconds. */
export function readStdin(maxBytes: number): BoundedBytes {
  const [chunks, buffer] = [[] as Uint8Array[], new Uint8Array(65_536)];
  let size = 0;
  for (let count; size <= maxBytes && (count = Deno.stdin.readSync(buffer)) !== null; size += count) {
    chunks.push(buffer.slice(0, count));
  }
  return { bytes: joined(chunks, size).subarray(0, maxBytes), isCut: size > maxBytes };
}

/** Fills a buffer with a file's bytes from an offset, and gives the part of it that the file was long enough for. */
export function readAt(file: Deno.FsFile, start: number, buffer: Uint8Array): Uint8Array {
  file.seekSync(start, Deno.SeekMode.Start);
  let done = 0;
  for (let count; done < buffer.length && (count = file.readSync(buffer.subarray(done)));) done += count;
  return buffer.subarray(0, done);
}

/** The text of some of a file's bytes. A character that the range cuts is replaced. */
export function readTextAt(file: Deno.FsFile, start: number, length: number): string {
  return new TextDecoder().decode(readAt(file, start, new Uint8Array(length)));
}

/** The first or last `maxBytes` of a response's body. */
export async function readBody(
  response: Response,
  maxBytes: number,
  keep: "first" | "last" = "first",
): Promise<BoundedBytes> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (keep === "first" && size > maxBytes) break;
    while (size - chunks[0]!.length > maxBytes) size -= chunks.shift()!.length;
  }
  const bytes = joined(chunks, size);
  return { bytes: keep === "first" ? bytes.subarray(0, maxBytes) : bytes.subarray(-maxBytes), isCut: size > maxBytes };
}
