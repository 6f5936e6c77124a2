/**
 * Where the index is kept, and who may touch it. Each use opens the file anew under one lock, so no process holds on
 * to an index that another has replaced or erased.
 * @module
 */
import { readIfText, writeDerived } from "../home/derived_files.ts";
import { entries, ifPresent, stat } from "../home/disk.ts";
import { locate, openForUpdate } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { lockFile, withLock } from "../home/lock.ts";
import { readForgotten } from "../home/redaction/forgotten.ts";
import { isStoreVisible } from "../home/secrets.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { createIndex, type Index, isDatabaseError, openIndex, recordStore } from "./database.ts";
import { policyStamp } from "./sources.ts";
import { ifReadable } from "./refusals.ts";
import { stampOf } from "./stamps.ts";

/** Raise it with any change to the schema, or to how a file becomes terms. */
const SCHEMA_VERSION = 7;
const FOLDER = `${LAYOUT.cache}/recall`;
const FILE = `${FOLDER}/index.db`;
/** The stamp that Kevin left the file with. SQLite does not notice damage inside a list of passages, which loses hits. */
const SEAL = `${FOLDER}/seal`;
const LOCK = `${LAYOUT.local}/locks/recall`;

/** Whether the home has a store that this process cannot see, so that it cannot keep its secrets out of a file. */
export function isStoreHidden(home: Home): boolean {
  if (isStoreVisible(home)) return false;
  return entries(`${home.root}/.state`).some(({ name }) => `.state/${name}` === LAYOUT.secrets);
}

function basisOf(home: Home): string {
  return `${SCHEMA_VERSION} ${fingerprint(readForgotten(home).map(({ salt }) => salt).join())}`;
}

/** A new secret may be in the index already. The store is known by its stamps: a hash would let a guess be checked. */
function storeStamp(home: Home): string {
  if (!isStoreVisible(home)) return "none";
  return [LAYOUT.keys, LAYOUT.account].map((path) => stampOf(stat(`${home.root}/${path}`))).join();
}

/** Runs `work` while no other process or call uses the home's index. */
export function withIndexLock<T>(home: Home, work: () => T | Promise<T>): Promise<T> {
  return withLock(home, "recall", work);
}

/** Deletes the index's files. The caller holds the lock. */
export function removeIndex(home: Home): void {
  ifPresent(() => Deno.removeSync(`${locate(home, LAYOUT.cache, "write")}/recall`, { recursive: true }));
}

/** Deletes the index, and with it every trace of text that is gone from the files. The next search builds a new one. */
export function eraseIndex(home: Home): Promise<void> {
  return withIndexLock(home, () => removeIndex(home));
}

/**
 * Runs a change to the secret store that adds no value which any file ever held, such as a random one, and spares the
 * index the rebuild that any other change costs.
 */
export function sparingIndex(home: Home, change: () => Promise<void>): Promise<void> {
  return withIndexLock(home, async () => {
    const before = storeStamp(home);
    await change();
    try {
      using index = existingIndex(home);
      if (index?.state.store === before) recordStore(index, storeStamp(home));
    } catch (error) {
      // The next search replaces a damaged index.
      if (!isDatabaseError(error)) throw error;
    }
  });
}

function fileStamp(home: Home): string {
  return String(stampOf(ifReadable(() => stat(locate(home, FILE, "read")))));
}

/** Whether nothing but Kevin has written the index's file, and its last write finished. */
function isSealed(home: Home): boolean {
  return ifReadable(() => readIfText(home, SEAL)) === fileStamp(home);
}

/** An index whose file is sealed when it is closed. */
function sealedOnClose(home: Home, index: Index): Index {
  const close = index[Symbol.dispose];
  index[Symbol.dispose] = (): void => {
    close();
    if (!isSealed(home)) writeDerived(home, SEAL, fileStamp(home));
  };
  return index;
}

function existingIndex(home: Home): Index | undefined {
  if (!ifReadable(() => stat(locate(home, FILE, "write")))?.isFile || !isSealed(home)) return undefined;
  const index = openIndex(locate(home, FILE, "write"), basisOf(home));
  return index && sealedOnClose(home, index);
}

/** The stored index, or a new one in its place when it is of no use. The caller holds the lock. */
export function storedIndex(home: Home): Index {
  const [basis, store] = [basisOf(home), storeStamp(home)];
  const index = existingIndex(home);
  if (index?.state.store === store) return index;
  index?.[Symbol.dispose]();
  removeIndex(home);
  openForUpdate(home, FILE, { mode: 0o600 }).close();
  return sealedOnClose(home, createIndex(locate(home, FILE, "write"), { basis, store, policy: policyStamp(home) }));
}

/** An empty index that only this process has. */
export function emptyIndex(home: Home): Index {
  return createIndex(":memory:", { basis: "", store: "", policy: policyStamp(home) });
}

/** A copy in memory of the stored index, for a process that cannot write. It is empty when that one is of no use. */
export async function copiedIndex(home: Home): Promise<Index> {
  using lock = ifReadable(() => Deno.openSync(locate(home, LOCK, "read")));
  if (lock) await lockFile(lock, "recall");
  // A journal is what a killed writer leaves, and only a writer can roll it back.
  const isWhole = isSealed(home) && !ifReadable(() => stat(locate(home, `${FILE}-journal`, "read")));
  const bytes = isWhole ? ifReadable(() => Deno.readFileSync(locate(home, FILE, "read"))) : undefined;
  try {
    return (bytes?.length ? openIndex(bytes, basisOf(home)) : undefined) ?? emptyIndex(home);
  } catch (error) {
    if (isDatabaseError(error)) return emptyIndex(home);
    throw error;
  }
}
