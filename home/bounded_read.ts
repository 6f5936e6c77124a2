/** Reads standard input and HTTP bodies up to a limit. @module */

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
