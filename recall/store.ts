/**
 * Opens, locks and erases the index's file. Each use opens the file again under one lock, so no process keeps using an
 * index that another has replaced or erased.
 * @module
 */
import { readIfText } from "../home/derived_files.ts";
import { entries, ifAccessible, ifPresent, stat } from "../home/disk.ts";
import { fileStamp } from "../home/file_stamp.ts";
import { locate, openForUpdate, writeText } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { lockFile, withLock } from "../home/lock.ts";
import { ruleStamps } from "../home/rules_stamp.ts";
import { isStoreVisible } from "../home/secrets.ts";
import {
  createIndex,
  type IndexState,
  isDatabaseError,
  openIndex,
  recordSecretsStamp,
  type SearchIndex,
} from "./database.ts";

/** Increase this with any change to the schema, or to how a file becomes terms. */
const SCHEMA_VERSION = 13;
const FOLDER = `${LAYOUT.cache}/recall`;
export const INDEX_FILE = `${FOLDER}/index.db`;
/**
 * The seal holds the stamp of the index's file after Kevin's last write. It reveals outside damage that SQLite does not
 * notice, such as lost rows for a term.
 */
const SEAL = `${FOLDER}/seal`;
const LOCK = `${LAYOUT.local}/locks/recall`;

/** Whether the home has a secret store that this process cannot read, in which case it must not write the index. */
export function isStoreHidden(home: Home): boolean {
  if (isStoreVisible(home)) return false;
  return entries(`${home.root}/.state`).some(({ name }) => `.state/${name}` === LAYOUT.secrets);
}

/**
 * The state that an index must have been built under. A forgotten string or a new secret may already be in the index,
 * so either change costs a rebuild. New deny rules only remove documents, which `update.ts` does in place.
 */
export function expectedState(home: Home): Omit<IndexState, "revision" | "scanned"> {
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
 * Changes the secret store without the index rebuild that this normally causes. The change must not add a value that
 * any file has ever held. A new random value is safe.
 */
export function changeSecretsKeepingIndex(home: Home, change: () => Promise<void>): Promise<void> {
  return withIndexLock(home, async () => {
    const before = ruleStamps(home).secrets;
    await change();
    try {
      using index = existingIndex(home);
      if (index?.state.store === before) recordSecretsStamp(index, ruleStamps(home).secrets);
    } catch (error) {
      // The next search replaces a damaged index.
      if (!isDatabaseError(error)) throw error;
    }
  });
}

function indexFileStamp(home: Home): string {
  return String(fileStamp(ifAccessible(() => stat(locate(home, INDEX_FILE, "read")))));
}

/** Whether nothing but Kevin has written the index's file, and its last write finished. */
function isSealed(home: Home): boolean {
  return ifAccessible(() => readIfText(home, SEAL)) === indexFileStamp(home);
}

/** Makes an index update the seal when it is closed. */
function sealedOnClose(home: Home, index: SearchIndex): SearchIndex {
  const close = index[Symbol.dispose];
  index[Symbol.dispose] = (): void => {
    close();
    // `writeDerived` writes nothing in a home that has no secret store, and each batch would then start the index again.
    if (!isSealed(home)) ifAccessible(() => writeText(home, SEAL, indexFileStamp(home)));
  };
  return index;
}

function existingIndex(home: Home): SearchIndex | undefined {
  if (!isSealed(home)) return undefined;
  const index = openIndex(locate(home, INDEX_FILE, "write"), expectedState(home).basis);
  return index && sealedOnClose(home, index);
}

/** Opens the stored index, or replaces it with an empty one if it is missing or invalid. The caller holds the lock. */
export function openStoredIndex(home: Home): SearchIndex {
  const expected = expectedState(home);
  const index = existingIndex(home);
  if (index?.state.store === expected.store) return index;
  index?.[Symbol.dispose]();
  removeIndex(home);
  openForUpdate(home, INDEX_FILE, { mode: 0o600 }).close();
  return sealedOnClose(home, createIndex(locate(home, INDEX_FILE, "write"), expected));
}

/** An empty index in memory. */
export function emptyIndex(home: Home): SearchIndex {
  return createIndex(":memory:", expectedState(home));
}

/** An in-memory copy of the stored index, for a process that cannot write. It is empty if the stored one is invalid. */
export async function copyStoredIndex(home: Home): Promise<SearchIndex> {
  using lock = ifAccessible(() => Deno.openSync(locate(home, LOCK, "read")));
  if (lock) await lockFile(lock, "recall");
  // A killed writer leaves a journal, and only a writer can roll it back.
  const isIntact = isSealed(home) && !ifAccessible(() => stat(locate(home, `${INDEX_FILE}-journal`, "read")));
  const bytes = isIntact ? ifAccessible(() => Deno.readFileSync(locate(home, INDEX_FILE, "read"))) : undefined;
  return (bytes?.length ? openIndex(bytes, expectedState(home).basis) : undefined) ?? emptyIndex(home);
}
