/** Brings the vectors up to date with the files, in short batches that any process can take turns at. @module */
import { ifAccessible } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { fileStamp, isSettled } from "../../home/file_stamp.ts";
import { fileInfo } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { timeZone } from "../../home/identity.ts";
import { withLock } from "../../home/lock.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { ruleStamps } from "../../home/rules_stamp.ts";
import { isDatabaseError } from "../../recall/database.ts";
import { type ReadContext, readDocument } from "../../recall/document.ts";
import { kindAt } from "../../recall/kinds.ts";
import { currentSources, type SourceFile, type Sources } from "../../recall/sources.ts";
import { isStoreHidden } from "../../recall/store.ts";
import type { Embedder } from "./embedder.ts";
import { type Piece, piecesOf } from "./pieces.ts";
import { type Basis, type Changes, createStore, isDamage, openStore, removeStore, type VectorStore } from "./store.ts";

/** How long a batch runs before it saves its work and releases the lock. */
const BATCH_MS = 1000;
/** The pause between batches, in which another process can take the lock. */
const PAUSE_MS = 25;

/** One caller's update, across its batches. */
export interface Update {
  /** They work side by side. With none, the update only erases the vectors of text that is gone. */
  embedders: Pick<Embedder, "embed">[];
  /** Leaves sessions to others when more than this many files are waiting. */
  maxBacklog?: number;
  /** Awaited before each step, so that more urgent work can go first. */
  pause?(): Promise<void>;
  /** The keys of the files that it has finished. One update finishes a file only once, however often it changes. */
  finished: Set<string>;
}

/** How the store differs from the files. */
export interface Backlog {
  /** The documents whose vectors may be searched. */
  current: Set<string>;
  /** The files to read, each with whether it is known to lack vectors. */
  waiting: { key: string; path: string; lacksVectors: boolean }[];
  /** The documents that were deleted or denied. */
  gone: string[];
}

/** Deny rules are not part of this, because they only remove whole documents. */
function rulesOf(home: Home): string {
  const { forgotten, secrets } = ruleStamps(home);
  // In a sandbox the secrets cannot be seen, so any that the vectors were made under will do.
  return `${forgotten} ${isStoreHidden(home) ? "" : secrets}`;
}

/** Compares a store with the home's files. */
export function backlogOf(home: Home, store: VectorStore | undefined, sources: Sources): Backlog {
  const rules = rulesOf(home);
  const hasRules = (basis: Basis): boolean =>
    rules.endsWith(" ") ? basis.rules.startsWith(rules) : basis.rules === rules;
  const backlog: Backlog = { current: new Set(), waiting: [], gone: [] };
  sources.forEach(({ path, stamp }, key) => {
    const basis = store?.summaries.get(key);
    const isCurrent = basis?.stamp === stamp && hasRules(basis);
    const lacksVectors = !isCurrent || basis.missing > 0;
    if (isCurrent) backlog.current.add(key);
    if (lacksVectors || !basis.isSettled) backlog.waiting.push({ key, path, lacksVectors });
  });
  store?.summaries.forEach((_, key) => sources.has(key) || backlog.gone.push(key));
  return backlog;
}

/** The keys that an update has yet to do. Sessions come last, and of those the newest first. */
function queueOf({ waiting, current }: Backlog, store: VectorStore | undefined, update: Update): string[] {
  const { embedders, maxBacklog = Infinity, finished } = update;
  const mayHoldOldText = (key: string): boolean => !!store?.summaries.has(key) && !current.has(key);
  const wanted = waiting.filter(({ key, lacksVectors }) =>
    !finished.has(key) && (embedders.length > 0 || !lacksVectors || mayHoldOldText(key))
  );
  const { sessions = [], others = [] } = Object.groupBy(
    wanted,
    ({ path }) => kindAt(path) === "session" ? "sessions" : "others",
  );
  const newest = wanted.length > maxBacklog ? [] : sessions.sort((a, b) => a.path < b.path ? 1 : -1);
  return [...others, ...newest].map(({ key }) => key);
}

/** A file that cannot be read has no pieces. The search by words reports why. */
async function readPieces(context: ReadContext, path: string, info: Deno.FileInfo | undefined): Promise<Piece[]> {
  try {
    return info?.isFile ? await piecesOf(await readDocument(context, path, info), context.redact) : [];
  } catch (error) {
    if (error instanceof KevinError || error instanceof Deno.errors.PermissionDenied) return [];
    throw error;
  }
}

/** Returns how many files are left. What was done is saved even if the model fails. */
async function updateStore(home: Home, store: VectorStore, update: Update): Promise<number> {
  const sources = await currentSources(home);
  // The stamp is taken first, so that a rule which arrives during the batch makes its rows stale.
  const rules = rulesOf(home);
  const context = { home, redact: await loadRedactor(home, "show"), timeZone: timeZone(home) };
  const backlog = backlogOf(home, store, sources);
  const queue = queueOf(backlog, store, update);
  const changes: Changes = new Map(backlog.gone.map((key) => [key, undefined]));
  let deadline = Infinity;
  const isOver = (): boolean => {
    deadline = Math.min(deadline, performance.now() + BATCH_MS);
    return performance.now() > deadline;
  };

  const updateFile = async (key: string, source: SourceFile, embedder?: Update["embedders"][0]): Promise<void> => {
    const info = ifAccessible(() => fileInfo(home, source.path));
    const basis = { stamp: info ? fileStamp(info) : source.stamp, rules, isSettled: isSettled(info?.ctime) };
    const vectors = new Map(store.storedPieces(key).map(({ hash, vector }) => [hash, vector]));
    const wanted = (await readPieces(context, source.path, info))
      .map((piece) => ({ ...piece, hash: fingerprint(piece.text) }));
    try {
      for (const { hash, text } of wanted) {
        if (!embedder || vectors.has(hash)) continue;
        await update.pause?.();
        vectors.set(hash, await embedder.embed(text));
        if (isOver()) break;
      }
    } finally {
      const pieces = wanted.filter(({ hash }) => vectors.has(hash))
        .map((piece) => ({ ...piece, vector: vectors.get(piece.hash)! }));
      changes.set(key, { ...basis, missing: wanted.length - pieces.length, pieces });
      if (!embedder || pieces.length === wanted.length) update.finished.add(key);
    }
  };
  const keys = queue.values();
  const work = async (embedder?: Update["embedders"][0]): Promise<void> => {
    for (const key of keys) {
      await updateFile(key, sources.get(key)!, embedder);
      if (isOver()) break;
      await update.pause?.();
    }
  };
  const outcomes = await Promise.allSettled(update.embedders.length > 0 ? update.embedders.map(work) : [work()]);
  store.write(changes);
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  return queue.filter((key) => !update.finished.has(key)).length;
}

/** Runs `work` while no other process writes the vectors, so that none repeats another's work. */
export function withStoreLock<T>(home: Home, work: () => T | Promise<T>): Promise<T> {
  return withLock(home, "meaning", work);
}

/** Runs one batch, and returns how many files are left. A damaged store is started again. */
export async function runBatch(home: Home, update: Update): Promise<number> {
  if (isStoreHidden(home)) return 0;
  const sources = await currentSources(home);
  {
    using store = openStore(home, "read");
    const backlog = backlogOf(home, store, sources);
    if (store && backlog.gone.length + queueOf(backlog, store, update).length === 0) return 0;
  }
  const left = await withStoreLock(home, async () => {
    try {
      using store = openStore(home, "write") ?? createStore(home);
      return await updateStore(home, store, update);
    } catch (error) {
      if (isDamage(error)) removeStore(home);
      throw error;
    }
  });
  if (left > 0) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  return left;
}

/** Erases the vectors of text that was edited, denied, redacted or forgotten, and keeps the rest. It needs no model. */
export async function eraseOldVectors(home: Home): Promise<void> {
  const update: Update = { embedders: [], finished: new Set() };
  // A batch that is under way may still save vectors that it made under the old rules.
  await withStoreLock(home, () => {});
  try {
    while (await runBatch(home, update) > 0);
  } catch (error) {
    if (!isDatabaseError(error)) throw error;
    await withStoreLock(home, () => removeStore(home));
  }
}
