/** Looks up sessions and blocks for a capture. It reads lazily, and only once for a whole import. @module */
import { readIfText } from "../home/derived_files.ts";
import { writeAll } from "../home/disk.ts";
import { fileInfo, listFiles, openForUpdate } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { MARKER_PREFIX } from "./format.ts";
import { sessionFiles } from "./names.ts";
import { readSessionText } from "./read.ts";
import { readTombstones, type Tombstone } from "./tombstone.ts";

/** This file changes when a session is created or forgotten, which tells a long import to clear its cache. */
const REVISION = `${LAYOUT.local}/sessions-revision`;
const IDS = new RegExp(`\\n${MARKER_PREFIX}id=(\\w+)[^\\n]* -->`, "g");
const CLOCK_SLACK_MS = 10 * 60_000;

/** Tells other processes that a session is about to be created or forgotten. The caller holds the sessions' lock. */
export function bumpRevision(home: Home): string {
  const revision = crypto.randomUUID();
  using file = openForUpdate(home, REVISION);
  writeAll(file, revision);
  // Truncating after the write keeps the file's disk block, so this works on a full disk. It also removes any longer,
  // damaged content.
  file.truncateSync(revision.length);
  return revision;
}

/** An in-memory cache of a home's session paths, block ids and tombstones. */
export class SessionLookup {
  #revision?: string;
  #paths?: Map<string, string>;
  #tombstones?: Tombstone[];
  /** The files whose ids have not been read, the most recently written last. */
  #unread?: { path: string; written: number }[];
  #ids = new Set<string>();
  /** The ids that the last capture stored. It knows them already, so they join `#ids` at the next capture. */
  #justStored: string[] = [];

  constructor(readonly home: Home) {}

  /** Clears the cache if another process has created or forgotten a session since the last call. */
  refresh(): void {
    for (const id of this.#justStored.splice(0)) this.#ids.add(id);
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
  hasBlock(id: string, time: number): boolean {
    this.#forgotten();
    this.#unread ??= listFiles(this.home, LAYOUT.sessions)
      .map((path) => ({ path, written: fileInfo(this.home, path)?.mtime?.getTime() ?? 0 }))
      .sort((a, b) => a.written - b.written);
    // A file that was last written before a turn's time cannot contain that turn.
    const since = Math.min(time, Date.now()) - CLOCK_SLACK_MS;
    while ((this.#unread.at(-1)?.written ?? -Infinity) >= since) {
      const text = readSessionText(this.home, this.#unread.pop()!.path) ?? "";
      // Each id is copied, because a substring would keep the whole file's text in memory.
      for (const [, found] of text.matchAll(IDS)) this.#ids.add([...found!].join(""));
    }
    return this.#ids.has(id);
  }

  /** Records that this process is about to create a session's file. */
  addSession(key: string, path: string): void {
    this.#revision = bumpRevision(this.home);
    this.#paths?.set(key, path);
  }

  /** Records a block that this process has stored. */
  addBlock(id: string): void {
    this.#justStored.push(id);
  }

  #forgotten(): Tombstone[] {
    if (!this.#tombstones) {
      this.#tombstones = readTombstones(this.home);
      for (const id of this.#tombstones.flatMap(({ ids }) => ids)) this.#ids.add(id);
    }
    return this.#tombstones;
  }
}
