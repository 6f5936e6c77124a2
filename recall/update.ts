/** Keeps the index in step with the files, a short batch at a time. @module */
import { isFileError } from "../home/disk.ts";
import { ruleStamps } from "../home/rules_stamp.ts";
import { standAside } from "../home/foreground.ts";
import type { Home } from "../home/home.ts";
import { timeZone } from "../home/identity.ts";
import { loadRedactor } from "../home/redaction/mod.ts";
import { beginChange, type Change, type Index, isDatabaseError } from "./database.ts";
import type { Reader } from "./document.ts";
import { indexFile } from "./entry.ts";
import { currentSources, type Sources } from "./sources.ts";
import { copiedIndex, emptyIndex, isStoreHidden, removeIndex, storedIndex, withIndexLock } from "./store.ts";

/** How long files are added before they are committed and the lock is let go. */
const BATCH_MS = 1000;
/** How long the server's other calls may be kept waiting. */
const SLICE_MS = 15;
/** After this many files the index is in so many pieces that joining them pays. */
const MANY_FILES = 500;

/** An index to search. */
export interface View {
  index: Index;
  sources: Sources;
  reader: Reader;
  /** How many files it lacks because patience ran out. */
  pending: number;
}

/** How long to wait for an index that is behind, and who to tell. */
export interface Waiting {
  patienceMs?: number;
  /** Nobody is waiting, so the server's calls go first. */
  isBackground?: boolean;
  progress?(done: number, total: number): void;
}

/** One caller's way to a current index. */
interface Update extends Waiting {
  home: Home;
  sources: Sources;
  policy: string;
  deadline: number;
  /** The keys of the files that it has read, which it does not read again however often they change. */
  read: Set<string>;
  hasPurged?: boolean;
}

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** The revision of the index that was last found to have all of these sources. */
const matched = new WeakMap<Sources, string>();

function differences({ catalogue }: Index, { sources, read }: Update): { stale: string[]; gone: string[] } {
  if (matched.get(sources) === catalogue.revision) return { stale: [], gone: [] };
  const [stale, gone]: [string[], string[]] = [[], []];
  catalogue.entries.forEach(({ key, stamp }) => {
    const source = sources.get(key);
    if (!source) gone.push(key);
    else if (source.stamp !== stamp && !read.has(key)) stale.push(key);
  });
  if (catalogue.entries.size - gone.length < sources.size) {
    const known = new Set<string>();
    catalogue.entries.forEach(({ key }) => known.add(key));
    sources.forEach((_, key) => known.has(key) || stale.push(key));
  }
  if (stale.length + gone.length + read.size === 0) matched.set(sources, catalogue.revision);
  return { stale, gone };
}

/** Adds as many of the files as one batch has time for, and says how many. */
async function addBatch(change: Change, keys: string[], reader: Reader, update: Update): Promise<number> {
  const { sources, read, isBackground } = update;
  const started = performance.now();
  let [done, rested] = [0, started];
  for (const key of keys) {
    const path = sources.get(key)?.path;
    if (path) change.put(await indexFile(reader, key, path));
    read.add(key);
    done++;
    if (performance.now() - started > BATCH_MS) break;
    if (performance.now() - rested > SLICE_MS) {
      await (isBackground ? standAside() : pause(0));
      rested = performance.now();
    }
  }
  return done;
}

async function advance(index: Index, update: Update): Promise<View> {
  const { home, sources, policy } = update;
  const reader = { home, redact: await loadRedactor(home, "show"), timeZone: timeZone(home) };
  const { stale, gone } = differences(index, update);
  const hasNewRules = index.state.policy !== policy;
  if (stale.length + gone.length === 0 && !hasNewRules) return { index, sources, reader, pending: 0 };
  // The agent can read the index's file, so what a new rule denies must be gone from it. That is a batch by itself.
  const purges = hasNewRules && gone.length > 0 && !update.hasPurged;
  update.hasPurged ||= purges;
  const change = beginChange(index, purges);
  const done = purges ? 0 : await addBatch(change, stale, reader, update);
  const pending = stale.length - done;
  // Other removals wait for the last batch: two processes that saw different files would undo each other's work.
  if (purges || pending === 0) gone.forEach(change.remove);
  change.commit(policy, pending === 0 && update.read.size >= MANY_FILES);
  if (done > 0) update.progress?.(sources.size - pending, sources.size);
  return { index, sources, reader, pending };
}

function isReady({ pending }: View, { deadline }: Update): boolean {
  return pending === 0 || performance.now() > deadline;
}

/** One batch on the stored index, and the result of `use` if that was the last. */
async function step<T>(update: Update, use: (view: View) => T): Promise<{ result: T } | undefined> {
  using index = storedIndex(update.home);
  const view = await advance(index, update);
  return isReady(view, update) ? { result: use(view) } : undefined;
}

async function withStored<T>(update: Update, use: (view: View) => T): Promise<T> {
  for (let hasFailed = false;; await pause(25)) {
    const done = await withIndexLock(update.home, () =>
      step(update, use).catch((error) => {
        if (hasFailed || !isDatabaseError(error)) throw error;
        hasFailed = true;
        removeIndex(update.home);
      }));
    if (done) return done.result;
  }
}

async function withPrivate<T>(opened: Index, update: Update, use: (view: View) => T): Promise<T> {
  using index = opened;
  update.read.clear();
  while (true) {
    const view = await advance(index, update);
    if (isReady(view, update)) return use(view);
  }
}

/**
 * Calls `use` with an index that has every write made before this call. A damaged index is built anew. Where the
 * stored one cannot be written, as in a host's sandbox, a copy in memory is brought up to date.
 */
export async function withCurrentIndex<T>(home: Home, waiting: Waiting, use: (view: View) => T): Promise<T> {
  const deadline = performance.now() + (waiting.patienceMs ?? Infinity);
  const policy = ruleStamps(home).denies;
  const update: Update = { ...waiting, home, deadline, policy, sources: await currentSources(home), read: new Set() };
  try {
    if (!isStoreHidden(home)) return await withStored(update, use);
  } catch (error) {
    if (!isFileError(error) && !isDatabaseError(error)) throw error;
  }
  try {
    return await withPrivate(await copiedIndex(home), update, use);
  } catch (error) {
    if (!isDatabaseError(error)) throw error;
    return await withPrivate(emptyIndex(home), update, use);
  }
}
