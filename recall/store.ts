/**
 * Where the index is kept, and who may touch it. Each use opens the file anew under one lock, so no process holds on
 * to an index that another has replaced or erased.
 * @module
 */
import { fileStamp } from "../home/file_stamp.ts";
import { ruleStamps } from "../home/rules_stamp.ts";
import { readIfText, writeDerived } from "../home/derived_files.ts";
import { entries, ifAccessible, ifPresent, stat } from "../home/disk.ts";
import { locate, openForUpdate } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { lockFile, withLock } from "../home/lock.ts";
import { isStoreVisible } from "../home/secrets.ts";
import { createIndex, type Index, isDatabaseError, openIndex, recordStore, type State } from "./database.ts";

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

/**
 * The state that an index must have been built under. A forgotten string or a new secret may already be in the index,
 * so either change costs a rebuild. New deny rules only remove documents, which `update.ts` does in place.
 */
function expectedState(home: Home): Omit<State, "revision"> {
  const { denies, forgotten, secrets } = ruleStamps(home);
  return { basis: `${SCHEMA_VERSION} ${forgotten}`, store: secrets, policy: denies };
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
    const before = ruleStamps(home).secrets;
    await change();
    try {
      using index = existingIndex(home);
      if (index?.state.store === before) recordStore(index, ruleStamps(home).secrets);
    } catch (error) {
      // The next search replaces a damaged index.
      if (!isDatabaseError(error)) throw error;
    }
  });
}

function indexFileStamp(home: Home): string {
  return String(fileStamp(ifAccessible(() => stat(locate(home, FILE, "read")))));
}

/** Whether nothing but Kevin has written the index's file, and its last write finished. */
function isSealed(home: Home): boolean {
  return ifAccessible(() => readIfText(home, SEAL)) === indexFileStamp(home);
}

/** An index whose file is sealed when it is closed. */
function sealedOnClose(home: Home, index: Index): Index {
  const close = index[Symbol.dispose];
  index[Symbol.dispose] = (): void => {
    close();
    if (!isSealed(home)) writeDerived(home, SEAL, indexFileStamp(home));
  };
  return index;
}

function existingIndex(home: Home): Index | undefined {
  if (!ifAccessible(() => stat(locate(home, FILE, "write")))?.isFile || !isSealed(home)) return undefined;
  const index = openIndex(locate(home, FILE, "write"), expectedState(home).basis);
  return index && sealedOnClose(home, index);
}

/** The stored index, or a new one in its place when it is of no use. The caller holds the lock. */
export function storedIndex(home: Home): Index {
  const expected = expectedState(home);
  const index = existingIndex(home);
  if (index?.state.store === expected.store) return index;
  index?.[Symbol.dispose]();
  removeIndex(home);
  openForUpdate(home, FILE, { mode: 0o600 }).close();
  return sealedOnClose(home, createIndex(locate(home, FILE, "write"), expected));
}

/** An empty index that only this process has. */
export function emptyIndex(home: Home): Index {
  return createIndex(":memory:", expectedState(home));
}

/** A copy in memory of the stored index, for a process that cannot write. It is empty when that one is of no use. */
export async function copiedIndex(home: Home): Promise<Index> {
  using lock = ifAccessible(() => Deno.openSync(locate(home, LOCK, "read")));
  if (lock) await lockFile(lock, "recall");
  // A journal is what a killed writer leaves, and only a writer can roll it back.
  const isWhole = isSealed(home) && !ifAccessible(() => stat(locate(home, `${FILE}-journal`, "read")));
  const bytes = isWhole ? ifAccessible(() => Deno.readFileSync(locate(home, FILE, "read"))) : undefined;
  try {
    return (bytes?.length ? openIndex(bytes, expectedState(home).basis) : undefined) ?? emptyIndex(home);
  } catch (error) {
    if (isDatabaseError(error)) return emptyIndex(home);
    throw error;
  }
}
