/** Looks up sessions and blocks for a capture. It reads lazily, and only once for a whole import. @module */
import { readIfText, writeDerived } from "../home/derived_files.ts";
import { ifAccessible, writeAll } from "../home/disk.ts";
import { fileInfo, listFiles, openForUpdate } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { DAY_MS } from "../home/time.ts";
import { MARKER_PREFIX } from "./format.ts";
import { readHeader, sessionFiles } from "./names.ts";
import { readLastBytes, readSessionText } from "./read.ts";
import { continuedPaths } from "./recent.ts";
import { readTombstones, type Tombstone } from "./tombstone.ts";

/** This file changes when a session is created or forgotten, which tells a long import to clear its cache. */
const REVISION = `${LAYOUT.local}/sessions-revision`;
const IDS = new RegExp(`\\n${MARKER_PREFIX}id=(\\w+)[^\\n]* -->`, "g");
const CLOCK_SLACK_MS = 10 * 60_000;
/** This cache has a line for the key of each session, so that a new one is known to be new without a search. */
const KEYS = `${LAYOUT.cache}/sessions/keys.txt`;
/** A row may be this much older than the transcript that it opens. */
const OPENING_MS = 60_000;
/** How much of the end of a session is searched for the turns of its last `OPENING_MS`. */
const END_BYTES = 256 * 1024;

/** The files of the sessions that started since a time, in any time zone, or `undefined` if that is over a day ago. */
function startedSince(home: Home, time: number): string[] | undefined {
  if (!(Math.abs(Date.now() - time) < DAY_MS)) return undefined;
  return [-2, -1, 0, 1].map((days) => new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10))
    .flatMap((day) => listFiles(home, `${LAYOUT.sessions}/${day}`));
}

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
  /** The earliest time for which the ids of the latest sessions have been read. */
  #latestFrom = Infinity;
  #ids = new Set<string>();
  /** The ids that the last capture stored. It knows them already, so they join `#ids` at the next capture. */
  #justStored: string[] = [];

  /** `keepsKeys` says that the caller holds the sessions' lock, and that the cache of keys may be written. */
  constructor(readonly home: Home, readonly keepsKeys = false) {}

  /** Clears the cache if another process has created or forgotten a session since the last call. */
  refresh(): void {
    for (const id of this.#justStored.splice(0)) this.#ids.add(id);
    const revision = readIfText(this.home, REVISION);
    if (revision === this.#revision) return;
    this.#revision = revision;
    this.#paths = this.#tombstones = this.#unread = undefined;
    [this.#ids, this.#latestFrom] = [new Set(), Infinity];
  }

  /** The file of the session with this `sessionKey`, if it has one. `created` is when its transcript began. */
  pathOf(key: string, created = 0): string | undefined {
    if (this.#paths) return this.#paths.get(key);
    const latest = startedSince(this.home, created);
    const found = latest && sessionFiles(this.home, latest).find((file) => file.key === key);
    if (found || (latest && readIfText(this.home, KEYS)?.includes(`${key}\n`) === false)) return found?.path;
    this.#paths = new Map(sessionFiles(this.home).reverse().map((file) => [file.key, file.path]));
    if (this.keepsKeys) writeDerived(this.home, KEYS, [...this.#paths.keys(), ""].join("\n"));
    return this.#paths.get(key);
  }

  /** When the session with this key was last forgotten, in milliseconds, or 0. */
  forgottenAt(key: string): number {
    return Math.max(0, ...this.#forgotten().flatMap((tombstone) => tombstone.key === key ? [tombstone.at || 0] : []));
  }

  /**
   * Whether any session holds the block with this id and time, or held it and was forgotten. `born` is when the file
   * of the block's transcript was made, if that is known.
   */
  hasBlock(id: string, time: number, born = Infinity): boolean {
    this.#forgotten();
    const isOwn = !this.#unread && time >= born - OPENING_MS;
    if (!isOwn || !this.#readLatest(time)) this.#readWrittenSince(time);
    return this.#ids.has(id);
  }

  #readIds(text = ""): void {
    // Each id is copied, because a substring would keep the whole file's text in memory.
    for (const [, found] of text.matchAll(IDS)) this.#ids.add([...found!].join(""));
  }

  /**
   * A turn that is no older than its transcript is elsewhere only if a fork was captured first, and then that session
   * started with this turn or a later one. Or this is itself a fork, of a session that has just ended with the turn.
   * Returns false if the turn is too old for that short search.
   */
  #readLatest(time: number): boolean {
    if (time >= this.#latestFrom) return true;
    const latest = startedSince(this.home, time);
    for (const path of latest ? new Set([...latest, ...continuedPaths(this.home)]) : []) {
      const info = fileInfo(this.home, path);
      if (!info || Number(info.mtime) < Math.min(time, Date.now()) - CLOCK_SLACK_MS) continue;
      // A header's time is in whole seconds.
      const isLater = info.size > END_BYTES && Date.parse(readHeader(this.home, path)?.started ?? "") > time - 1000;
      this.#readIds(isLater ? readSessionText(this.home, path) : readLastBytes(this.home, path, END_BYTES));
    }
    if (latest) this.#latestFrom = time;
    return latest !== undefined;
  }

  #readWrittenSince(time: number): void {
    this.#unread ??= listFiles(this.home, LAYOUT.sessions)
      .map((path) => ({ path, written: fileInfo(this.home, path)?.mtime?.getTime() ?? 0 }))
      .sort((a, b) => a.written - b.written);
    // A file that was last written before a turn's time cannot contain that turn.
    const since = Math.min(time, Date.now()) - CLOCK_SLACK_MS;
    while ((this.#unread.at(-1)?.written ?? -Infinity) >= since) {
      this.#readIds(readSessionText(this.home, this.#unread.pop()!.path));
    }
  }

  /** Records that this process is about to create a session's file. */
  addSession(key: string, path: string): void {
    this.#revision = bumpRevision(this.home);
    this.#paths?.set(key, path);
    ifAccessible(() => {
      using keys = openForUpdate(this.home, KEYS, { create: false, append: true });
      writeAll(keys, `${key}\n`);
    });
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
