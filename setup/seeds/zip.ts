/** Reads a zip that a stranger made. fflate's own reader shows no file modes and believes the stated sizes. @module */
import { Inflate } from "fflate";
import { KevinError } from "../../home/error.ts";
import { clip } from "../../home/text.ts";
import { isPlainPath, LIMITS } from "./kinds.ts";

const [END_RECORD, DIRECTORY_RECORD, LOCAL_RECORD] = [0x06054b50, 0x02014b50, 0x04034b50];
const [STORED, DEFLATED] = [0, 8];
const [FILE_TYPE, REGULAR, FOLDER] = [0o170000, 0o100000, 0o040000];

/** Deflate expands a thousandfold at most, so this bounds what is made before a false size is noticed. */
const STEP_BYTES = 4096;

/** A seed that cannot be used. */
export class BadSeed extends KevinError {
  constructor(reason: string, path?: string) {
    const subject = path === undefined ? "" : `${JSON.stringify(clip(path, 240))} `;
    super(`This seed is refused: ${subject}${reason}. Nothing was changed; ask for a fresh export.`);
  }
}

/** A file in a zip, not yet inflated. */
export interface ZipEntry {
  path: string;
  size: number;
  method: number;
  data: Uint8Array;
}

function directory(bytes: Uint8Array): ZipEntry[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [short, long] = [
    (at: number): number => view.getUint16(at, true),
    (at: number): number => view.getUint32(at, true),
  ];
  let end = bytes.length - 22;
  while (long(end) !== END_RECORD) end--;
  // Zip tools add an entry for each folder.
  if (short(end + 10) > 2 * LIMITS.files) throw new BadSeed(`it has more than ${LIMITS.files} files`);
  const found: ZipEntry[] = [];
  for (let at = long(end + 16), left = short(end + 10); left > 0; left--) {
    const local = long(at + 42);
    if (long(at) !== DIRECTORY_RECORD || long(local) !== LOCAL_RECORD) throw new RangeError();
    const path = new TextDecoder().decode(bytes.subarray(at + 46, at + 46 + short(at + 28)));
    const [method, type] = [short(at + 10), short(at + 40) & FILE_TYPE];
    if (![0, REGULAR, FOLDER].includes(type)) throw new BadSeed("is a link or a device", path);
    if (!isPlainPath(path.replace(/\/$/, ""))) throw new BadSeed("is not a plain path inside the seed", path);
    if (short(at + 8) & 1 || ![STORED, DEFLATED].includes(method)) {
      throw new BadSeed("is encrypted, or not deflated", path);
    }
    const start = local + 30 + short(local + 26) + short(local + 28);
    if (!path.endsWith("/")) {
      found.push({ path, method, size: long(at + 24), data: bytes.subarray(start, start + long(at + 20)) });
    }
    at += 46 + short(at + 28) + short(at + 30) + short(at + 32);
  }
  return found;
}

/** Refuses what no home may be given, from names and sizes alone. Export and import both hold to it. */
export function requireWithinLimits(
  files: { path: string; size: number }[],
  fail: (reason: string, path?: string) => Error,
): void {
  if (files.length > LIMITS.files) throw fail(`it has more than ${LIMITS.files} files`);
  const large = files.find(({ size }) => size > LIMITS.fileBytes);
  if (large) throw fail(`is over ${LIMITS.fileBytes >> 20} MiB`, large.path);
  if (files.reduce((sum, { size }) => sum + size, 0) > LIMITS.totalBytes) {
    throw fail(`it unpacks to over ${LIMITS.totalBytes >> 20} MiB`);
  }
  // On macOS, names that differ in case or in how an accent is written are one file.
  const folded = files.map(({ path }) => path.normalize("NFC").toLowerCase());
  const taken = new Set(folded.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))));
  for (const [index, path] of folded.entries()) {
    if (taken.has(path)) throw fail("is in it twice", files[index]!.path);
    taken.add(path);
  }
}

/** A zip's files, checked as far as they can be without inflating any. */
export function listZip(bytes: Uint8Array): ZipEntry[] {
  try {
    const entries = directory(bytes);
    requireWithinLimits(entries, (reason, path) => new BadSeed(reason, path));
    if (entries.reduce((sum, { data }) => sum + data.length, 0) > bytes.length) throw new BadSeed("its files overlap");
    return entries;
  } catch (error) {
    throw error instanceof RangeError ? new BadSeed("it is not a zip, or it is damaged") : error;
  }
}

/** A file's bytes. It stops as soon as there are more than the zip stated. */
export function inflate({ path, size, method, data }: ZipEntry): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(size);
  let done = 0;
  const take = (chunk: Uint8Array): void => {
    if (done + chunk.length > size) throw new BadSeed("is larger than the zip says", path);
    bytes.set(chunk, done);
    done += chunk.length;
  };
  if (method === STORED) take(data);
  else {
    // Deflate adds little to what it cannot shrink, and fflate is slow over data that follows a stream's end.
    if (data.length > size * 1.2 + 1024) throw new BadSeed("is damaged", path);
    const stream = new Inflate(take);
    try {
      for (let at = 0; at < data.length; at += STEP_BYTES) {
        stream.push(data.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= data.length);
      }
    } catch (error) {
      throw error instanceof BadSeed ? error : new BadSeed("is damaged", path);
    }
  }
  if (done < size) throw new BadSeed("is damaged", path);
  return bytes;
}
