/** Lets a long-running process learn which of a home's files changed, where a command has to look at each. @module */
import { relative } from "path";
import { DRAFT_SUFFIX, isWithin, stat } from "./disk.ts";
import { locate } from "./files.ts";
import type { Home } from "./home.ts";
import { CONTENT_FOLDERS, LAYOUT } from "./layout.ts";

const MARKS = `${LAYOUT.cache}/marks`;
const MARK_PATIENCE_MS = 100;
/** A network drive or a hard link changes a file with no event, so events are trusted only this long after a scan. */
const TRUST_MS = 60_000;

interface Watch {
  watchers: Deno.FsWatcher[];
  /** The folders that are watched. One that was replaced no longer is. */
  identity: string;
  marks: Map<string, (isSeen: boolean) => void>;
  /** Emptied when events were lost. */
  readers: Map<string, { changed: Set<string>; scannedAt: number }>;
}

const watches = new Map<string, Watch | undefined>();

/** Has this process watch a home's files from its next `changedPaths` on. */
export function keepWatching(home: Home): void {
  if (!watches.has(home.root)) watches.set(home.root, undefined);
}

async function follow(root: string, events: Deno.FsWatcher, watch: Watch): Promise<void> {
  for await (const { kind, paths, flag } of events) {
    if (flag === "rescan") watch.readers.clear();
    for (const path of kind === "access" ? [] : paths) {
      watch.marks.get(path)?.(true);
      const inHome = relative(root, path);
      const isContent = CONTENT_FOLDERS.some((folder) => isWithin(inHome, folder));
      if (!isContent || inHome.includes("/.") || path.endsWith(DRAFT_SUFFIX)) continue;
      for (const { changed } of watch.readers.values()) changed.add(inHome);
    }
  }
}

/** The watch on the home's folders as they are now, if there can be one. */
function currentWatch(home: Home): Watch | undefined {
  const before = watches.get(home.root);
  let watch: Watch | undefined;
  try {
    if (!stat(`${home.root}/${MARKS}`)) Deno.mkdirSync(locate(home, MARKS, "write"), { recursive: true });
    const folders = [...CONTENT_FOLDERS, MARKS].map((folder) => `${home.root}/${folder}`).filter(stat);
    const infos = folders.map((folder) => Deno.lstatSync(folder));
    const identity = infos.map(({ ino, birthtime }) => `${ino} ${birthtime?.getTime()}`).join();
    if (before?.identity === identity) return before;
    before?.watchers.splice(0).forEach((watcher) => watcher.close());
    // Events would name a linked folder's files by their real paths.
    if (!infos.some(({ isSymlink }) => isSymlink)) {
      // Deno gives a watcher every event of the process whose real path is under the watcher's own. The folders' one
      // would so miss a new link to elsewhere in the home, and the root's one gets it without watching `.git`.
      const watchers = [Deno.watchFs(folders), Deno.watchFs(home.root, { recursive: false })];
      const started: Watch = watch = { watchers, identity, marks: new Map(), readers: new Map() };
      follow(home.root, watchers[1]!, started).catch(() => started.identity = "");
    }
  } catch {
    // The system's watches are used up, or the home is read-only. Scanning is slower, and as right.
    before?.watchers.splice(0).forEach((watcher) => watcher.close());
  }
  watches.set(home.root, watch);
  return watch;
}

/** Events come late but in order: once that of a new file has come, so have those of all earlier writes. */
async function hasCaughtUp(home: Home, watch: Watch): Promise<boolean> {
  const mark = `${home.root}/${MARKS}/${crypto.randomUUID()}`;
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const timer = setTimeout(() => resolve(false), MARK_PATIENCE_MS);
  watch.marks.set(mark, resolve);
  try {
    Deno.createSync(mark).close();
    Deno.removeSync(mark);
    return await promise;
  } catch {
    // The cache was deleted this moment, or the disk is full.
    return false;
  } finally {
    clearTimeout(timer);
    watch.marks.delete(mark);
  }
}

/**
 * The files and folders that were made, changed or removed since this reader last asked, with every write that
 * finished before the call; or `undefined` when it has to look at everything. Each is told once, so act on the answer
 * before the next `await`. A change to a link's target is not told.
 */
export async function changedPaths(home: Home, reader: string): Promise<Set<string> | undefined> {
  const watch = watches.has(home.root) ? currentWatch(home) : undefined;
  if (!watch) return undefined;
  const last = await hasCaughtUp(home, watch) ? watch.readers.get(reader) : undefined;
  const isTrusted = last && Date.now() - last.scannedAt < TRUST_MS;
  watch.readers.set(reader, { changed: new Set(), scannedAt: isTrusted ? last.scannedAt : Date.now() });
  return isTrusted ? last.changed : undefined;
}
