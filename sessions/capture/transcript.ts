/** A transcript on disk, and positions in it. @module */
import { basename } from "path";
import { stat } from "../../home/disk.ts";
import { roughFingerprint } from "../../home/fingerprint.ts";
import type { HostName } from "../../hosts/mod.ts";
import { type OpenTranscript, rowsOf, type TranscriptHeader, type TranscriptRecord } from "../../hosts/transcript.ts";
import { detectHost, TRANSCRIPTS } from "../../hosts/transcripts.ts";

/** A transcript whose first rows have been read. */
export interface Transcript extends TranscriptHeader {
  host: HostName;
  id: string;
  path: string;
}

/** Reads a transcript's first rows. Without `host` it detects the host, and gives `undefined` if none fits. */
export function describeTranscript(path: string, host?: HostName): Transcript | undefined {
  host ??= detectHost(path);
  if (!host) return undefined;
  using file = TRANSCRIPTS[host].open(path);
  const name = basename(path).replace(/\.\w+(?:\.zst)?$/i, "");
  const head = TRANSCRIPTS[host].head(rowsOf(file), name);
  return { ...head, host, id: head.id ?? name, path };
}

/** The cursor for a line: its offset, and a hash that shows whether the line is still the same. */
export function cursorAt({ start, text }: TranscriptRecord): string {
  return `${start}:${roughFingerprint(text).slice(0, 6)}`;
}

/** Whether the line at a cursor is still the same. If not, the transcript has been rewritten or is another one. */
export function isCursorIn(file: OpenTranscript, cursor: string): boolean {
  const start = parseInt(cursor);
  const [line] = Number.isSafeInteger(start) && start >= 0 ? file.lines(start) : [];
  return line !== undefined && cursorAt(line) === cursor;
}

/** Sorts transcripts by creation time, so that the turns that a fork repeats are stored with its parent. */
export function parentsFirst<T extends Transcript>(transcripts: T[]): T[] {
  const createdAt = new Map(transcripts.map(({ path }) => {
    const info = stat(path);
    return [path, (info?.birthtime ?? info?.mtime)?.getTime() ?? 0];
  }));
  return transcripts.toSorted((a, b) =>
    (a.created ?? 0) - (b.created ?? 0) || createdAt.get(a.path)! - createdAt.get(b.path)!
  );
}
