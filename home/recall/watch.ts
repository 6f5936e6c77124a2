/** Lets a long-running process learn what changed, where a command has to look at every file. @module */
import { relative } from "path";
import { DRAFT_SUFFIX, isWithin, stat } from "../disk.ts";
import { locate } from "../files.ts";
import type { Home } from "../home.ts";
import { CONTENT_FOLDERS, LAYOUT } from "../layout.ts";
import { ifReadable, policyStamp, rescanPaths, scanSources, type Sources } from "./sources.ts";

const MARKS = `${LAYOUT.cache}/recall-marks`;
const MARK_PATIENCE_MS = 100;
/** A network drive or a hard link changes a file with no event, so events are trusted only this long after a scan. */
const TRUST_MS = 60_000;

interface Watch {
  watchers: Deno.FsWatcher[];
  /** What the events and `sources` hold good for. */
  setting: string;
  changed: Set<string>;
  marks: Map<string, (isSeen: boolean) => void>;
  /** Absent when events were lost. */
  sources?: Sources;
  links: string[];
  scannedAt: number;
}

const watches = new Map<string, Watch | undefined>();

/** Has this process watch a home's files from its next search on. */
export function keepWatching(home: Home): void {
  if (!watches.has(home.root)) watches.set(home.root, undefined);
}

/** A folder that was replaced is no longer watched, and new rules change what may be read. */
function settingOf(home: Home): string {
  const folders = [...CONTENT_FOLDERS, MARKS].map((folder) => ifReadable(() => stat(`${home.root}/${folder}`)));
  return policyStamp(home) + folders.map((info) => `,${info?.ino} ${info?.birthtime?.getTime()}`).join("");
}

async function follow(root: string, events: Deno.FsWatcher, watch: Watch): Promise<void> {
  for await (const { kind, paths, flag } of events) {
    if (flag === "rescan") watch.sources = undefined;
    for (const path of kind === "access" ? [] : paths) {
      watch.marks.get(path)?.(true);
      const inHome = relative(root, path);
      const isContent = CONTENT_FOLDERS.some((folder) => isWithin(inHome, folder));
      if (isContent && !inHome.includes("/.") && !path.endsWith(DRAFT_SUFFIX)) watch.changed.add(inHome);
    }
  }
}

function startWatch(home: Home): Watch | undefined {
  try {
    Deno.mkdirSync(locate(home, MARKS, "write"), { recursive: true });
    const setting = settingOf(home);
    const folders = [...CONTENT_FOLDERS, MARKS].map((folder) => `${home.root}/${folder}`).filter(stat);
    // Events would name a linked folder's files by their real paths.
    if (folders.some((folder) => Deno.lstatSync(folder).isSymlink)) return undefined;
    // Deno gives a watcher every event of the process whose real path is under the watcher's own. The folders' one
    // would so miss a new link to elsewhere in the home, and the root's one gets it without watching `.git`.
    const watchers = [Deno.watchFs(folders), Deno.watchFs(home.root, { recursive: false })];
    const watch: Watch = { watchers, setting, changed: new Set(), marks: new Map(), links: [], scannedAt: 0 };
    follow(home.root, watchers[1]!, watch).catch(() => watch.setting = "");
    return watch;
  } catch {
    // The system's watches are used up, or the home is read-only. Scanning is slower, and as right.
    return undefined;
  }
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

function linksIn(sources: Sources): string[] {
  return [...sources.values()].filter(({ isLink }) => isLink).map(({ path }) => path);
}

function scan(home: Home, watch: Watch): Sources {
  watch.changed.clear();
  watch.scannedAt = Date.now();
  watch.sources = scanSources(home);
  watch.links = linksIn(watch.sources);
  return watch.sources;
}

/** A home's sources, with every write that finished before this call. Unchanged ones may be the same object. */
export async function currentSources(home: Home): Promise<Sources> {
  if (!watches.has(home.root)) return scanSources(home);
  let watch = watches.get(home.root);
  if (watch?.setting !== settingOf(home)) {
    watch?.watchers.forEach((watcher) => watcher.close());
    watches.set(home.root, watch = startWatch(home));
  }
  if (!watch) return scanSources(home);
  if (!await hasCaughtUp(home, watch) || !watch.sources || Date.now() - watch.scannedAt > TRUST_MS) {
    return scan(home, watch);
  }
  if (watch.changed.size + watch.links.length === 0) return watch.sources;
  watch.sources = rescanPaths(home, watch.sources, new Set([...watch.changed, ...watch.links]));
  watch.links = linksIn(watch.sources);
  watch.changed.clear();
  return watch.sources;
}
