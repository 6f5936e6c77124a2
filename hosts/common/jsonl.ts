/** Reads JSON Lines transcripts, plain or compressed, from any byte offset, in bounded memory. @module */
import { ifPresent, replaceFile, stat } from "../../home/disk.ts";
import { isObject, type JsonObject, parseJson } from "../../home/json.ts";
import { type HostManifest, transcriptFolders } from "../manifest.ts";
import {
  type OpenTranscript,
  type TranscriptCandidates,
  TranscriptError,
  type TranscriptFormat,
  type TranscriptRecord,
} from "../transcript.ts";
import { zstdReader } from "./zstd.ts";

/** The longest line that is read. The longest real ones, which hold images, are a tenth of this. */
const MAX_LINE_BYTES = 128 * 1024 * 1024;

const FIRST_READ_BYTES = 32 * 1024;
const USUAL_READ_BYTES = 512 * 1024;
const NEWLINE = 10;
const TRANSCRIPT_NAME = /\.jsonl(?:\.zst)?$/i;

const decoder = new TextDecoder();

function parseLine(bytes: Uint8Array, start: number): TranscriptRecord {
  const text = decoder.decode(bytes);
  const row = parseJson(text);
  return { start, text, row: isObject(row) ? row : undefined };
}

function* linesOf(
  read: (into: Uint8Array, position: number) => number | null,
  from: number,
): Generator<TranscriptRecord> {
  let buffer = new Uint8Array(FIRST_READ_BYTES);
  // The buffer holds `held` bytes of an unfinished line, which begins at `from`.
  let held = 0;
  let isTooLong = false;
  while (true) {
    const count = read(buffer.subarray(held), from + held);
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
    if (buffer.length < USUAL_READ_BYTES || held === buffer.length) buffer = new Uint8Array(buffer.length * 2);
    buffer.set(filled.subarray(start));
  }
  const last = isTooLong ? undefined : parseLine(buffer.subarray(0, held), from);
  if (last?.row) yield last;
}

/** The lines from a byte offset on. It skips blank lines, and a last line that the host is still writing. */
export function readJsonLines(file: Deno.FsFile, from = 0): Generator<TranscriptRecord> {
  return linesOf((into, position) => (file.seekSync(position, Deno.SeekMode.Start), file.readSync(into)), from);
}

function openFile(path: string): Deno.FsFile {
  const refuse = (reason: string): TranscriptError => new TranscriptError(`Cannot read ${path}: ${reason}.`);
  try {
    // Opening a named pipe would block for ever.
    if (!Deno.statSync(path).isFile) throw refuse("it is not a file");
    return Deno.openSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) throw refuse("it does not exist");
    if (error instanceof Deno.errors.PermissionDenied) throw refuse("this user may not read it");
    throw error;
  }
}

/** Writes rows as a transcript, and returns its path. */
export function writeRows(path: string, rows: JsonObject[]): string {
  replaceFile(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return path;
}

/** The transcripts under a folder. `mayHold` says whether to enter a subfolder that is `depth` levels down. */
export function jsonlFilesIn(
  root: string,
  mayHold: (name: string, depth: number, path: string) => boolean,
): TranscriptCandidates {
  const found: TranscriptCandidates = { paths: [], folders: [] };
  const visit = (folder: string, depth: number): void => {
    const visited = { path: folder, info: stat(folder), isLeaf: depth > 0 };
    found.folders.push(visited);
    for (const { name, isDirectory, isFile } of ifPresent(() => Deno.readDirSync(folder)) ?? []) {
      if (isFile && TRANSCRIPT_NAME.test(name)) found.paths.push(`${folder}/${name}`);
      if (!isDirectory || !mayHold(name, depth + 1, `${folder}/${name}`)) continue;
      visited.isLeaf = false;
      visit(`${folder}/${name}`, depth + 1);
    }
  };
  visit(root, 0);
  // With thousands in one folder, this is several times quicker than listing it in order.
  found.paths.sort();
  return found;
}

/**
 * How to find and open a host's `.jsonl` transcripts. `mayHold` says whether a folder, `depth` levels under the host's
 * transcript folder, may hold sessions that were launched in `project`.
 */
export function jsonlFiles(
  host: HostManifest,
  mayHold: (name: string, depth: number, project: string) => boolean,
): Pick<TranscriptFormat, "find" | "findNew" | "isTranscriptName" | "fileKind" | "open"> {
  const findNew = (projects: string[], isOld: (folder: string) => boolean): TranscriptCandidates => {
    const mayHoldAny = (name: string, depth: number, path: string): boolean =>
      projects.some((project) => mayHold(name, depth, project)) && !isOld(path);
    const found = transcriptFolders(host).map((root) => jsonlFilesIn(root, mayHoldAny));
    return { paths: found.flatMap(({ paths }) => paths), folders: found.flatMap(({ folders }) => folders) };
  };
  return {
    find: (...projects) => findNew(projects, () => false),
    findNew,
    isTranscriptName: (name) => TRANSCRIPT_NAME.test(name),
    fileKind: ".jsonl, UTF-8, one JSON object a line",
    open(path): OpenTranscript {
      const file = openFile(path);
      const { mtime, birthtime } = file.statSync();
      return {
        lines: (from = 0) => /\.zst$/i.test(path) ? linesOf(zstdReader(file, path), from) : readJsonLines(file, from),
        modified: mtime?.getTime(),
        born: birthtime?.getTime() || undefined,
        [Symbol.dispose]: () => file.close(),
      };
    },
  };
}
