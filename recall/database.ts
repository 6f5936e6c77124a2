/**
 * The index in SQLite. Its FTS5 table is contentless: it maps a term to the passages that have it and keeps no text,
 * so what a hit shows is read from the markdown.
 * @module
 */
import { DatabaseSync } from "node:sqlite";
import type { IndexedFile, IndexEntry } from "./entry.ts";

/** A passage's row id is its document's number times this, plus the passage's index in the document. */
export const ROWS_PER_DOCUMENT = 2 ** 22;
/** Sessions are numbered from 1 and other documents from here, so a search of pages can skip all session rows. */
export const FIRST_NON_SESSION = 2 ** 30;
/** The prompt hook reads without Kevin's lock, so a commit may have to wait for it. */
const WAIT_FOR_READERS_MS = 5000;

const SCHEMA = `
  CREATE TABLE state (basis TEXT, store TEXT, policy TEXT, revision TEXT, scanned INTEGER);
  CREATE TABLE documents (number INTEGER PRIMARY KEY, entry TEXT);
  CREATE VIRTUAL TABLE passages USING fts5(
    terms, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '+#'"
  );
  CREATE VIRTUAL TABLE vocabulary USING fts5vocab(passages, row);
  INSERT INTO passages (passages, rank) VALUES ('hashsize', 32000000), ('automerge', 8);`;

/** The index's entries by document number. They are cached in memory until the index's revision changes. */
export interface Catalogue {
  revision: string;
  entries: Map<number, IndexEntry>;
  /** Each document's number, by its key. */
  numbers: Map<string, number>;
}

/** The one row of the `state` table. */
export interface IndexState {
  /** The schema version and the stamp of the forgotten strings. An index with another basis must be rebuilt. */
  basis: string;
  /** The stamp of the secret store that the text was redacted against. */
  store: string;
  /** The stamp of the deny rules at the last update. */
  policy: string;
  /** A random id that is replaced at each change. */
  revision: string;
  /** The index has every write from before this time, in milliseconds. It is 0 until the first update has finished. */
  scanned: number;
}

export interface SearchIndex extends Disposable {
  database: DatabaseSync;
  state: IndexState;
  catalogue: Catalogue;
}

/** Whether an error came from SQLite. */
export function isDatabaseError(error: unknown): boolean {
  return error instanceof Error && "code" in error && error.code === "ERR_SQLITE_ERROR";
}

let lastCatalogue: Catalogue | undefined;

/** The entries of the documents with these numbers, or of all. They come as one value, which is several times faster. */
export function readEntries(database: DatabaseSync, numbers?: number[]): Map<number, IndexEntry> {
  const all = `SELECT group_concat('[' || number || ',' || entry || ']') AS rows FROM documents`;
  const found = numbers
    ? database.prepare(`${all} WHERE number IN (SELECT value FROM json_each(?))`).get(JSON.stringify(numbers))
    : database.prepare(all).get();
  return new Map(JSON.parse(`[${found!.rows ?? ""}]`));
}

function readCatalogue(database: DatabaseSync, revision: string): Catalogue | undefined {
  try {
    const catalogue: Catalogue = { revision, entries: readEntries(database), numbers: new Map() };
    catalogue.entries.forEach(({ key }, number) => catalogue.numbers.set(key, number));
    return catalogue;
  } catch (error) {
    if (isDatabaseError(error)) throw error;
    // SQLite does not notice damage inside a value.
    return undefined;
  }
}

/**
 * Opens an index from a path or from a file's bytes. Returns `undefined` if it has another basis or damaged entries.
 */
export function openIndex(from: string | Uint8Array, basis: string): SearchIndex | undefined {
  using cleanup = new DisposableStack();
  const database = cleanup.use(
    new DatabaseSync(typeof from === "string" ? from : ":memory:", { timeout: WAIT_FOR_READERS_MS }),
  );
  // The types do not know `deserialize` yet.
  if (typeof from !== "string") (database as unknown as { deserialize(bytes: Uint8Array): void }).deserialize(from);
  const state = database.prepare("SELECT * FROM state").get() as IndexState | undefined;
  if (state?.basis !== basis) return undefined;
  const isKnown = typeof from === "string" && lastCatalogue?.revision === state.revision;
  const catalogue = isKnown ? lastCatalogue : readCatalogue(database, state.revision);
  if (!catalogue) return undefined;
  if (typeof from === "string") lastCatalogue = catalogue;
  cleanup.move();
  return { database, state, catalogue, [Symbol.dispose]: () => database.close() };
}

/** Makes an empty index in a new file, or in `:memory:`. */
export function createIndex(file: string, given: Omit<IndexState, "revision" | "scanned">): SearchIndex {
  using cleanup = new DisposableStack();
  const database = cleanup.use(new DatabaseSync(file, { timeout: WAIT_FOR_READERS_MS }));
  const state = { ...given, revision: crypto.randomUUID(), scanned: 0 };
  database.exec(`BEGIN; ${SCHEMA}`);
  database.prepare("INSERT INTO state VALUES (:basis, :store, :policy, :revision, :scanned)").run(state);
  database.exec("COMMIT");
  cleanup.move();
  const catalogue = { revision: state.revision, entries: new Map(), numbers: new Map() };
  return { database, state, catalogue, [Symbol.dispose]: () => database.close() };
}

/** Records that an index is valid for the secret store with this stamp. */
export function recordSecretsStamp({ database }: SearchIndex, store: string): void {
  database.prepare("UPDATE state SET store = ?").run(store);
}

/** A transaction on an index. */
export interface IndexTransaction {
  /** The entry that the index has for a key. */
  entryOf(key: string): IndexEntry | undefined;
  remove(key: string): void;
  /** Adds a document, replacing any that has the same key. One that keeps passages keeps its number too. */
  put(document: IndexedFile): void;
  /** `merges` combines FTS5's segments into one, which takes a while and makes lookups faster. */
  commit(current: Pick<IndexState, "policy" | "scanned">, merges: boolean): void;
}

/**
 * Starts a transaction. FTS5 only marks a row as deleted, so `purges` also rewrites the file to erase the deleted
 * terms.
 */
export function beginTransaction({ database, catalogue, state }: SearchIndex, purges: boolean): IndexTransaction {
  // If the transaction fails half way, the cached catalogue must not match any revision.
  catalogue.revision = "";
  // SQLite's own temporary files would be outside the home, where `forget` does not reach.
  database.exec("PRAGMA temp_store = MEMORY; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000");
  if (purges) database.exec("VACUUM; PRAGMA secure_delete = ON");
  database.exec("BEGIN");
  const removeRow = database.prepare("DELETE FROM passages WHERE rowid = ?");
  const removeEntry = database.prepare("DELETE FROM documents WHERE number = ?");
  const addRow = database.prepare("INSERT INTO passages (rowid, terms) VALUES (?, ?)");
  const addEntry = database.prepare("INSERT OR REPLACE INTO documents VALUES (?, ?)");
  const highest = database.prepare("SELECT max(number) AS number FROM documents WHERE number BETWEEN ? AND ?");
  const replaced: number[] = [];
  const { entries, numbers } = catalogue;
  const removeRows = (number: number, from: number): void => {
    const { length } = entries.get(number)!.shapes;
    for (let at = from; at < length; at++) removeRow.run(BigInt(number * ROWS_PER_DOCUMENT + at));
  };
  const remove = (key: string): void => {
    const number = numbers.get(key);
    if (number !== undefined) replaced.push(number);
    numbers.delete(key);
  };
  const nextNumber = ({ kind }: IndexEntry): number => {
    const first = kind === "session" ? 0 : FIRST_NON_SESSION;
    return Number(highest.get(first, first + FIRST_NON_SESSION - 1)!.number ?? first) + 1;
  };
  return {
    entryOf: (key) => entries.get(numbers.get(key)!),
    remove,
    put({ entry, kept, passages }): void {
      const number = kept > 0 ? numbers.get(entry.key)! : nextNumber(entry);
      if (kept > 0) removeRows(number, kept);
      else remove(entry.key);
      passages.forEach((terms, at) => addRow.run(BigInt(number * ROWS_PER_DOCUMENT + kept + at), terms));
      addEntry.run(number, JSON.stringify(entry));
      entries.set(number, entry);
      numbers.set(entry.key, number);
    },
    commit({ policy, scanned }, merges): void {
      // Rows are deleted together and in order, because FTS5 flushes its buffer whenever a row id is lower than the
      // last.
      for (const number of replaced.sort((a, b) => a - b)) {
        removeRows(number, 0);
        removeEntry.run(number);
        entries.delete(number);
      }
      if (purges || merges) database.exec("INSERT INTO passages (passages) VALUES ('optimize')");
      Object.assign(state, { policy, scanned, revision: crypto.randomUUID() });
      database.prepare("UPDATE state SET policy = ?, scanned = ?, revision = ?").run(policy, scanned, state.revision);
      database.exec("COMMIT");
      catalogue.revision = state.revision;
    },
  };
}

/** The FTS5 query for the rows that have any of the terms. */
export function anyOf(terms: string[]): string {
  return terms.map((term) => `"${term}"`).join(" OR ");
}

/** Returns the sorted row ids with any of the terms, from `start` to just before `end`. With `limit`, only the last ones. */
export type Lookup = (terms: string[], start: number, end: number, limit?: number) => number[];

/** Prepares the queries for looking up terms in an index. */
export function lookupIn({ database }: Pick<SearchIndex, "database">): Lookup {
  // Fetching all row ids as one JSON value is several times faster than fetching them one by one.
  const rows = "FROM passages WHERE passages MATCH ? AND rowid >= ? AND rowid < ?";
  const all = database.prepare(`SELECT json_group_array(rowid) AS rows ${rows}`);
  const newest = database.prepare(
    `SELECT json_group_array(rowid) AS rows FROM (SELECT rowid ${rows} ORDER BY rowid DESC LIMIT ?)`,
  );
  return (terms, start, end, limit) => {
    const where = [anyOf(terms), BigInt(start), BigInt(end)];
    // Seeking backwards is slow, so it is done only for a limit.
    if (limit === undefined) return JSON.parse(String(all.get(...where)!.rows));
    return JSON.parse(String(newest.get(...where, limit)!.rows)).reverse();
  };
}
