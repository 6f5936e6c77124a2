/** Updates the index from the files in short batches. @module */
import { isFileError } from "../home/disk.ts";
import { yieldToCalls } from "../home/foreground.ts";
import type { Home } from "../home/home.ts";
import { timeZone } from "../home/identity.ts";
import { loadRedactor } from "../home/redaction/mod.ts";
import { ruleStamps } from "../home/rules_stamp.ts";
import { beginTransaction, type IndexTransaction, isDatabaseError, type SearchIndex } from "./database.ts";
import type { ReadContext } from "./document.ts";
import { indexFile } from "./entry.ts";
import { currentSources, type Sources } from "./sources.ts";
import { copyStoredIndex, emptyIndex, isStoreHidden, openStoredIndex, removeIndex, withIndexLock } from "./store.ts";

/**
 * How long a batch runs before it commits and releases the lock. Each commit writes out every term again, so a command
 * takes long batches. A server answers nothing while it commits, so it takes short ones.
 */
const BATCH_MS = { server: 1000, command: 3000 };
/** How long indexing runs before it yields to the server's other calls. */
const SLICE_MS = 15;
/** After indexing this many files, it is worth merging FTS5's segments. */
const MERGE_AFTER_FILES = 500;

/** An index that is ready to search, with what is needed to read its documents. */
export interface IndexView {
  index: SearchIndex;
  sources: Sources;
  context: ReadContext;
  /** How many files are not indexed yet because the timeout passed. */
  pending: number;
}

/** How long to wait for the index to be updated, and how to report progress. */
export interface WaitOptions {
  timeoutMs?: number;
  /** Whether nobody is waiting for the update, so that the server's calls go first. */
  isBackground?: boolean;
  progress?(done: number, total: number): void;
}

/** Work on an index, which stays open until the work is done. */
type Use<T> = (view: IndexView) => T | Promise<T>;

/** The state of one caller's update, across its batches. */
interface Update extends WaitOptions {
  home: Home;
  sources: Sources;
  /** When the sources were listed, in milliseconds. */
  scanned: number;
  policy: string;
  deadline: number;
  /** The keys of the files read so far. One update reads a file only once, however often it changes. */
  read: Set<string>;
  hasPurged?: boolean;
}

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** For each scan, the index revision that was last found to be up to date with it. */
const upToDateRevisions = new WeakMap<Sources, string>();

function differences({ catalogue }: SearchIndex, { sources, read }: Update): { stale: string[]; gone: string[] } {
  if (upToDateRevisions.get(sources) === catalogue.revision) return { stale: [], gone: [] };
  const [stale, gone]: [string[], string[]] = [[], []];
  catalogue.entries.forEach(({ key, stamp }) => {
    const source = sources.get(key);
    if (!source) gone.push(key);
    else if (source.stamp !== stamp && !read.has(key)) stale.push(key);
  });
  if (catalogue.entries.size - gone.length < sources.size) {
    sources.forEach((_, key) => catalogue.numbers.has(key) || stale.push(key));
  }
  if (stale.length + gone.length + read.size === 0) upToDateRevisions.set(sources, catalogue.revision);
  return { stale, gone };
}

/** Indexes as many of the files as one batch has time for, and returns their number. */
async function addBatch(
  transaction: IndexTransaction,
  keys: string[],
  context: ReadContext,
  update: Update,
): Promise<number> {
  const { sources, read, isBackground, deadline } = update;
  const batchMs = isBackground || deadline < Infinity ? BATCH_MS.server : BATCH_MS.command;
  const started = performance.now();
  let [done, yieldedAt] = [0, started];
  for (const key of keys) {
    const path = sources.get(key)?.path;
    if (path) transaction.put(await indexFile(context, key, path, transaction.entryOf(key)));
    read.add(key);
    done++;
    if (performance.now() - started > batchMs) break;
    if (performance.now() - yieldedAt > SLICE_MS) {
      await (isBackground ? yieldToCalls() : pause(0));
      yieldedAt = performance.now();
    }
  }
  return done;
}

async function runBatch(index: SearchIndex, update: Update): Promise<IndexView> {
  const { home, sources, policy } = update;
  const context = { home, redact: await loadRedactor(home, "show"), timeZone: timeZone(home) };
  const { stale, gone } = differences(index, update);
  const hasNewRules = index.state.policy !== policy;
  if (stale.length + gone.length === 0 && !hasNewRules) return { index, sources, context, pending: 0 };
  // The agent can read the index's file, so text that a new rule denies is erased from it, in a batch of its own.
  const purges = hasNewRules && gone.length > 0 && !update.hasPurged;
  update.hasPurged ||= purges;
  const transaction = beginTransaction(index, purges);
  const done = purges ? 0 : await addBatch(transaction, stale, context, update);
  const pending = stale.length - done;
  // Other removals wait for the last batch, or two processes that saw different files would undo each other's work.
  if (purges || pending === 0) gone.forEach(transaction.remove);
  const scanned = pending === 0 ? update.scanned : index.state.scanned;
  transaction.commit({ policy, scanned }, pending === 0 && update.read.size >= MERGE_AFTER_FILES);
  if (done > 0) update.progress?.(sources.size - pending, sources.size);
  return { index, sources, context, pending };
}

function isReady({ pending }: IndexView, { deadline }: Update): boolean {
  return pending === 0 || performance.now() > deadline;
}

/** Runs one batch on the stored index. After the last batch, it returns the result of `use`. */
async function runStoredBatch<T>(update: Update, use: Use<T>): Promise<{ result: T } | undefined> {
  using index = openStoredIndex(update.home);
  const view = await runBatch(index, update);
  return isReady(view, update) ? { result: await use(view) } : undefined;
}

async function withStoredIndex<T>(update: Update, use: Use<T>): Promise<T> {
  for (let hasFailed = false;; await pause(25)) {
    const done = await withIndexLock(update.home, () =>
      runStoredBatch(update, use).catch((error) => {
        if (hasFailed || !isDatabaseError(error)) throw error;
        hasFailed = true;
        removeIndex(update.home);
      }));
    if (done) return done.result;
  }
}

async function withMemoryIndex<T>(opened: SearchIndex, update: Update, use: Use<T>): Promise<T> {
  using index = opened;
  update.read.clear();
  while (true) {
    const view = await runBatch(index, update);
    if (isReady(view, update)) return await use(view);
  }
}

/**
 * Calls `use` with an index that has every write made before this call. A damaged index is rebuilt. Where the stored
 * index cannot be written, as in a host's sandbox, an in-memory copy is updated instead.
 */
export async function withCurrentIndex<T>(home: Home, options: WaitOptions, use: Use<T>): Promise<T> {
  const deadline = performance.now() + (options.timeoutMs ?? Infinity);
  const [policy, scanned] = [ruleStamps(home).denies, Date.now()];
  const sources = await currentSources(home);
  const update: Update = { ...options, home, deadline, policy, scanned, sources, read: new Set() };
  try {
    if (!isStoreHidden(home)) return await withStoredIndex(update, use);
  } catch (error) {
    if (!isFileError(error) && !isDatabaseError(error)) throw error;
  }
  try {
    return await withMemoryIndex(await copyStoredIndex(home), update, use);
  } catch (error) {
    if (!isDatabaseError(error)) throw error;
    return await withMemoryIndex(emptyIndex(home), update, use);
  }
}
