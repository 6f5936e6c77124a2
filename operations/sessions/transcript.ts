/** A transcript on disk, and positions in it. @module */
import { basename } from "path";
import { stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { roughFingerprint } from "../../home/sessions/fingerprint.ts";
import type { HostName } from "../../hosts/names.ts";
import type { Head } from "../../hosts/transcript.ts";
import { type Line, linesOf, rowsOf } from "../../hosts/transcript_rows.ts";
import { detectHost, TRANSCRIPTS } from "../../hosts/transcripts.ts";

/** A transcript whose first rows have been read. */
export interface Transcript extends Head {
  host: HostName;
  id: string;
  path: string;
}

/** A file that cannot be taken as a transcript. Others still can. */
export class TranscriptError extends KevinError {}

/** Opens a transcript for reading. */
export function openTranscript(path: string): Deno.FsFile {
  const refuse = (reason: string): TranscriptError => new TranscriptError(`Cannot read ${path}: ${reason}.`);
  if (path.endsWith(".zst")) throw refuse("it is compressed. Unpack it with `zstd -d`, then run `kevin import`");
  try {
    // Opening a pipe would wait for ever.
    if (!Deno.statSync(path).isFile) throw refuse("it is not a file");
    return Deno.openSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) throw refuse("it does not exist");
    if (error instanceof Deno.errors.PermissionDenied) throw refuse("this user may not read it");
    throw error;
  }
}

/** What a file's first rows say, as `host` wrote them or else whichever host did. `undefined` when none did. */
export function describeTranscript(path: string, host?: HostName): Transcript | undefined {
  using file = openTranscript(path);
  host ??= detectHost(rowsOf(file));
  if (!host) return undefined;
  const name = basename(path).replace(/\.\w+$/, "");
  const head = TRANSCRIPTS[host].head(rowsOf(file), name);
  return { ...head, host, id: head.id ?? name, path };
}

/** The cursor that says a line has been read: where it starts, and a check that it is still the same line. */
export function cursorAt({ start, text }: Line): string {
  return `${start}:${roughFingerprint(text).slice(0, 6)}`;
}

/** The lines after a cursor, or `undefined` when the transcript has been rewritten or is another one. */
export function linesAfter(file: Deno.FsFile, cursor: string): Iterable<Line> | undefined {
  const start = parseInt(cursor);
  if (!Number.isSafeInteger(start) || start < 0) return undefined;
  const lines = linesOf(file, start);
  const { value: first } = lines.next();
  return first && cursorAt(first) === cursor ? lines : undefined;
}

/** Transcripts in the order in which they were begun, so that turns which a fork repeats stay with its parent. */
export function parentsFirst<T extends Transcript>(transcripts: T[]): T[] {
  const born = new Map(transcripts.map(({ path }) => {
    const info = stat(path);
    return [path, (info?.birthtime ?? info?.mtime)?.getTime() ?? 0];
  }));
  return transcripts.toSorted((a, b) => (a.created ?? 0) - (b.created ?? 0) || born.get(a.path)! - born.get(b.path)!);
}
