/** Reads an untrusted zip. fflate's own reader does not report file modes, and trusts the stated sizes. @module */
import { Inflate } from "fflate";
import { parentFolders } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { clip } from "../../home/text.ts";
import { isPlainPath, SEED_LIMITS } from "./kinds.ts";

const [END_RECORD, DIRECTORY_RECORD, LOCAL_RECORD] = [0x06054b50, 0x02014b50, 0x04034b50];
const [STORED, DEFLATED] = [0, 8];
const [FILE_TYPE, REGULAR, FOLDER] = [0o170000, 0o100000, 0o040000];

/**
 * The input is inflated in chunks of this size. Deflate expands about 1,000 times at most, which bounds the memory used
 * before a false size is noticed.
 */
const CHUNK_BYTES = 4096;

/** A seed that cannot be used. */
export class SeedError extends KevinError {
  constructor(reason: string, path?: string) {
    const subject = path === undefined ? "" : `${JSON.stringify(clip(path, 240))} `;
    super(`This seed is refused: ${subject}${reason}. Nothing was changed; ask for a fresh export.`);
  }
}

/** A file in a zip, not yet inflated. */
interface ZipEntry {
  path: string;
  size: number;
  method: number;
  data: Uint8Array;
}

function readDirectory(bytes: Uint8Array): ZipEntry[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [uint16, uint32] = [
    (at: number): number => view.getUint16(at, true),
    (at: number): number => view.getUint32(at, true),
  ];
  let end = bytes.length - 22;
  while (uint32(end) !== END_RECORD) end--;
  // Zip tools add an entry for each folder.
  if (uint16(end + 10) > 2 * SEED_LIMITS.files) throw new SeedError(`it has more than ${SEED_LIMITS.files} files`);
  const found: ZipEntry[] = [];
  for (let at = uint32(end + 16), left = uint16(end + 10); left > 0; left--) {
    const local = uint32(at + 42);
    if (uint32(at) !== DIRECTORY_RECORD || uint32(local) !== LOCAL_RECORD) throw new RangeError();
    const path = new TextDecoder().decode(bytes.subarray(at + 46, at + 46 + uint16(at + 28)));
    const [method, type] = [uint16(at + 10), uint16(at + 40) & FILE_TYPE];
    if (![0, REGULAR, FOLDER].includes(type)) throw new SeedError("is a link or a device", path);
    if (!isPlainPath(path.replace(/\/$/, ""))) throw new SeedError("is not a plain path inside the seed", path);
    if (uint16(at + 8) & 1 || ![STORED, DEFLATED].includes(method)) {
      throw new SeedError("is encrypted, or not deflated", path);
    }
    const start = local + 30 + uint16(local + 26) + uint16(local + 28);
    if (!path.endsWith("/")) {
      found.push({ path, method, size: uint32(at + 24), data: bytes.subarray(start, start + uint32(at + 20)) });
    }
    at += 46 + uint16(at + 28) + uint16(at + 30) + uint16(at + 32);
  }
  return found;
}

/** Throws if the files are too many or too large, or if two names collide. Export and import both call it. */
export function requireWithinLimits(
  files: { path: string; size: number }[],
  fail: (reason: string, path?: string) => Error,
): void {
  if (files.length > SEED_LIMITS.files) throw fail(`it has more than ${SEED_LIMITS.files} files`);
  const large = files.find(({ size }) => size > SEED_LIMITS.fileBytes);
  if (large) throw fail(`is over ${SEED_LIMITS.fileBytes >> 20} MiB`, large.path);
  if (files.reduce((sum, { size }) => sum + size, 0) > SEED_LIMITS.totalBytes) {
    throw fail(`it unpacks to over ${SEED_LIMITS.totalBytes >> 20} MiB`);
  }
  // On macOS, names that differ in case or in how an accent is written are one file.
  const folded = files.map(({ path }) => path.normalize("NFC").toLowerCase());
  const taken = new Set(folded.flatMap(parentFolders));
  for (const [index, path] of folded.entries()) {
    if (taken.has(path)) throw fail("is in it twice", files[index]!.path);
    taken.add(path);
  }
}

/** A zip's files, checked as far as they can be without inflating any. */
export function listZip(bytes: Uint8Array): ZipEntry[] {
  try {
    const entries = readDirectory(bytes);
    requireWithinLimits(entries, (reason, path) => new SeedError(reason, path));
    if (entries.reduce((sum, { data }) => sum + data.length, 0) > bytes.length) {
      throw new SeedError("its files overlap");
    }
    return entries;
  } catch (error) {
    throw error instanceof RangeError ? new SeedError("it is not a zip, or it is damaged") : error;
  }
}

/** A file's bytes. It stops as soon as there are more than the zip stated. */
export function inflate({ path, size, method, data }: ZipEntry): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(size);
  let done = 0;
  const take = (chunk: Uint8Array): void => {
    if (done + chunk.length > size) throw new SeedError("is larger than the zip says", path);
    bytes.set(chunk, done);
    done += chunk.length;
  };
  if (method === STORED) take(data);
  else {
    // Real deflate data is never much larger than its output, and fflate is slow on padding after a stream's end.
    if (data.length > size * 1.2 + 1024) throw new SeedError("is damaged", path);
    const stream = new Inflate(take);
    try {
      for (let at = 0; at < data.length; at += CHUNK_BYTES) {
        stream.push(data.subarray(at, at + CHUNK_BYTES), at + CHUNK_BYTES >= data.length);
      }
    } catch (error) {
      throw error instanceof SeedError ? error : new SeedError("is damaged", path);
    }
  }
  if (done < size) throw new SeedError("is damaged", path);
  return bytes;
}
