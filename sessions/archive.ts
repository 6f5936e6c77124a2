/** What a capture must know of all the sessions, read once for a whole import and only when asked. @module */
import { writeAll } from "../home/disk.ts";
import { fileInfo, listFiles, openForUpdate } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { readIfText } from "../home/derived_files.ts";
import { LAYOUT } from "../home/layout.ts";
import { MARKER } from "./format.ts";
import { sessionFiles } from "./names.ts";
import { readSessionText } from "./read.ts";
import { readTombstones, type Tombstone } from "./tombstone.ts";

/** Changes whenever a session is made or forgotten, which tells a long import that its view is stale. */
const REVISION = `${LAYOUT.local}/sessions-revision`;
const IDS = new RegExp(`\\n${MARKER}id=(\\w+)[^\\n]* -->`, "g");
const CLOCK_SLACK_MS = 10 * 60_000;

/** Tells other processes that a session is about to be made or forgotten. The caller holds the sessions' lock. */
export function reviseArchive(home: Home): string {
  const revision = crypto.randomUUID();
  using file = openForUpdate(home, REVISION);
  writeAll(file, revision);
  // Cut after the write, so that a full disk does not lose the block. What damage left behind goes.
  file.truncateSync(revision.length);
  return revision;
}

/** A view of a home's sessions. */
export class Archive {
  #revision?: string;
  #paths?: Map<string, string>;
  #tombstones?: Tombstone[];
  /** The files whose ids have not been read, the most recently written last. */
  #unread?: { path: string; written: number }[];
  #ids = new Set<string>();
  /** What the last capture stored. It knows its own blocks, so they join the rest only if another follows. */
  #noted: string[] = [];

  constructor(readonly home: Home) {}

  /** Drops what it has read if another process has since made or forgotten a session. */
  refresh(): void {
    for (const id of this.#noted.splice(0)) this.#ids.add(id);
    const revision = readIfText(this.home, REVISION);
    if (revision === this.#revision) return;
    this.#revision = revision;
    this.#paths = this.#tombstones = this.#unread = undefined;
    this.#ids = new Set();
  }

  /** The file of the session with this `sessionKey`, if it has one. */
  pathOf(key: string): string | undefined {
    this.#paths ??= new Map(sessionFiles(this.home).reverse().map((file) => [file.key, file.path]));
    return this.#paths.get(key);
  }

  /** When the session with this key was last forgotten, in milliseconds, or 0. */
  forgottenAt(key: string): number {
    return Math.max(0, ...this.#forgotten().flatMap((tombstone) => tombstone.key === key ? [tombstone.at || 0] : []));
  }

  /** Whether any session holds the block with this id and time, or held it and was forgotten. */
  holds(id: string, time: number): boolean {
    this.#forgotten();
    this.#unread ??= listFiles(this.home, LAYOUT.sessions)
      .map((path) => ({ path, written: fileInfo(this.home, path)?.mtime?.getTime() ?? 0 }))
      .sort((a, b) => a.written - b.written);
    // A file that was last written before something was said cannot hold it.
    const since = Math.min(time, Date.now()) - CLOCK_SLACK_MS;
    while ((this.#unread.at(-1)?.written ?? -Infinity) >= since) {
      const text = readSessionText(this.home, this.#unread.pop()!.path) ?? "";
      // `slice` would keep the whole file in memory for the sake of each id.
      for (const [, found] of text.matchAll(IDS)) this.#ids.add([...found!].join(""));
    }
    return this.#ids.has(id);
  }

  /** Notes that this process is about to make a session's file. */
  noteSession(key: string, path: string): void {
    this.#revision = reviseArchive(this.home);
    this.#paths?.set(key, path);
  }

  /** Notes a block that this process has stored. */
  noteBlock(id: string): void {
    this.#noted.push(id);
  }

  #forgotten(): Tombstone[] {
    if (!this.#tombstones) {
      this.#tombstones = readTombstones(this.home);
      for (const id of this.#tombstones.flatMap(({ ids }) => ids)) this.#ids.add(id);
    }
    return this.#tombstones;
  }
}
