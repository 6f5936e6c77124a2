/** Tells a long-running process which of a home's files have changed, so that it need not scan them all. @module */
import { relative } from "path";
import { DRAFT_SUFFIX, ifAccessible, isWithin, stat } from "./disk.ts";
import { locate } from "./files.ts";
import type { Home } from "./home.ts";
import { CONTENT_FOLDERS, LAYOUT } from "./layout.ts";

const PROBE_FOLDER = `${LAYOUT.cache}/marks`;
const PROBE_TIMEOUT_MS = 100;
/** On a network drive or through a hard link, a file can change with no event. So readers scan again this often. */
const RESCAN_MS = 60_000;

interface Watch {
  watchers: Deno.FsWatcher[];
  /** Identifies the watched folders by inode and creation time. A folder that is replaced needs a new watcher. */
  folderIds: string;
  probes: Map<string, (isSeen: boolean) => void>;
  /** Each reader's changes since it last asked. The map is cleared when events were lost, which forces a scan. */
  readers: Map<string, { changed: Set<string>; scannedAt: number }>;
}

const watches = new Map<string, Watch | undefined>();

/** What to call after each change to a home's content, by the home's root. */
const listeners = new Map<string, (() => void)[]>();

/** Makes this process watch a home's files, starting with its next call to `changedPaths`. */
export function keepWatching(home: Home, onChange?: () => void): void {
  if (onChange) listeners.set(home.root, [...listeners.get(home.root) ?? [], onChange]);
  if (!watches.has(home.root)) watches.set(home.root, undefined);
}

/** Whether the home's files are being watched. They are not where the system refuses, or a folder is a link. */
export function isWatched(home: Home): boolean {
  return Boolean(watches.get(home.root)?.folderIds);
}

async function recordEvents(root: string, events: Deno.FsWatcher, watch: Watch): Promise<void> {
  for await (const { kind, paths, flag } of events) {
    if (flag === "rescan") watch.readers.clear();
    for (const path of kind === "access" ? [] : paths) {
      watch.probes.get(path)?.(true);
      const inHome = relative(root, path);
      const isContent = CONTENT_FOLDERS.some((folder) => isWithin(inHome, folder));
      if (!isContent || inHome.includes("/.") || path.endsWith(DRAFT_SUFFIX)) continue;
      for (const { changed } of watch.readers.values()) changed.add(inHome);
      listeners.get(root)?.forEach((onChange) => onChange());
    }
  }
}

/** The home's watch, restarted if a folder was replaced, or `undefined` when watching is not possible. */
function currentWatch(home: Home): Watch | undefined {
  const before = watches.get(home.root);
  let watch: Watch | undefined;
  try {
    if (!stat(`${home.root}/${PROBE_FOLDER}`)) Deno.mkdirSync(locate(home, PROBE_FOLDER, "write"), { recursive: true });
    const folders = [...CONTENT_FOLDERS, PROBE_FOLDER].map((folder) => `${home.root}/${folder}`).filter(stat);
    const infos = folders.map((folder) => Deno.lstatSync(folder));
    const folderIds = infos.map(({ ino, birthtime }) => `${ino} ${birthtime?.getTime()}`).join();
    if (before?.folderIds === folderIds) return before;
    before?.watchers.splice(0).forEach((watcher) => watcher.close());
    // A linked folder is not watched, because its events would carry real paths and not the home's.
    if (!infos.some(({ isSymlink }) => isSymlink)) {
      // Deno gives each watcher all of the process's events whose real path is under the watcher's own path. The first
      // watcher would therefore miss a new link to elsewhere in the home. The second, on the root, receives that event
      // and the first one's too, without watching `.git`.
      const watchers = [Deno.watchFs(folders), Deno.watchFs(home.root, { recursive: false })];
      const started: Watch = watch = { watchers, folderIds, probes: new Map(), readers: new Map() };
      recordEvents(home.root, watchers[1]!, started).catch(() => started.folderIds = "");
    }
  } catch {
    // The system has run out of watches, or the home is read-only. Readers then scan, which is slower but correct.
    before?.watchers.splice(0).forEach((watcher) => watcher.close());
  }
  watches.set(home.root, watch);
  return watch;
}

/**
 * Waits for all pending events, and returns whether they arrived in time. Events are delayed but ordered, so it creates
 * a probe file and waits for that file's event.
 */
async function flushEvents(home: Home, watch: Watch): Promise<boolean> {
  const probe = `${home.root}/${PROBE_FOLDER}/${crypto.randomUUID()}`;
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const timer = setTimeout(() => resolve(false), PROBE_TIMEOUT_MS);
  watch.probes.set(probe, resolve);
  try {
    // This fails when the cache has just been deleted, or the disk is full.
    const isWritten = ifAccessible(() => {
      Deno.createSync(probe).close();
      Deno.removeSync(probe);
      return true;
    });
    return isWritten ? await promise : false;
  } finally {
    clearTimeout(timer);
    watch.probes.delete(probe);
  }
}

/**
 * Returns the files and folders that were created, changed or removed since this reader last asked, including every
 * write that finished before the call. It returns `undefined` when the reader must scan everything. Each change is
 * reported once, so act on the result before the next `await`. A change to a link's target is not reported.
 */
export async function changedPaths(home: Home, reader: string): Promise<Set<string> | undefined> {
  const watch = watches.has(home.root) ? currentWatch(home) : undefined;
  if (!watch) return undefined;
  const last = await flushEvents(home, watch) ? watch.readers.get(reader) : undefined;
  const isTrusted = last && Date.now() - last.scannedAt < RESCAN_MS;
  watch.readers.set(reader, { changed: new Set(), scannedAt: isTrusted ? last.scannedAt : Date.now() });
  return isTrusted ? last.changed : undefined;
}
