/**
 * The index in SQLite. Its FTS5 table is contentless: it maps a term to the passages that have it and keeps no text,
 * so what a hit shows is read from the markdown.
 * @module
 */
import { DatabaseSync } from "node:sqlite";
import type { Entry, Indexed } from "./entry.ts";

/** A passage's row is its document's number times this, plus its place in the document. */
export const ROWS_A_DOCUMENT = 2 ** 22;
/** Sessions are numbered from 1 and all else from here, so a search of pages never steps over sessions. */
const FIRST_OTHER = 2 ** 30;

const SCHEMA = `
  CREATE TABLE state (basis TEXT, store TEXT, policy TEXT, revision TEXT);
  CREATE TABLE documents (number INTEGER PRIMARY KEY, entry TEXT);
  CREATE VIRTUAL TABLE passages USING fts5(
    terms, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '+#'"
  );
  INSERT INTO passages (passages, rank) VALUES ('hashsize', 32000000), ('automerge', 8);`;

/** The index's entries, which are kept in memory for as long as no other process changes them. */
export interface Catalogue {
  revision: string;
  entries: Map<number, Entry>;
}

/** What an index says of itself. */
export interface State {
  /** What its terms depend on besides the sources. An index of another basis is of no use. */
  basis: string;
  /** The stamps of the secret store that its text was redacted against. */
  store: string;
  /** The `policyStamp` at its last update. */
  policy: string;
  /** Differs after each change. */
  revision: string;
}

/** An open index. */
export interface Index extends Disposable {
  database: DatabaseSync;
  state: State;
  catalogue: Catalogue;
}

/** Whether SQLite threw this. */
export function isDatabaseError(error: unknown): boolean {
  return error instanceof Error && "code" in error && error.code === "ERR_SQLITE_ERROR";
}

let lastCatalogue: Catalogue | undefined;

function readCatalogue(database: DatabaseSync, revision: string): Catalogue | undefined {
  const { rows } = database.prepare(`SELECT group_concat('[' || number || ',' || entry || ']') AS rows FROM documents`)
    .get()!;
  try {
    return { revision, entries: new Map(JSON.parse(`[${rows ?? ""}]`)) };
  } catch {
    // SQLite does not notice damage inside a value.
    return undefined;
  }
}

/** Opens the index in a file, or in a copy of a file's bytes. One that is empty or of another basis is `undefined`. */
export function openIndex(from: string | Uint8Array, basis: string): Index | undefined {
  using cleanup = new DisposableStack();
  const database = cleanup.use(new DatabaseSync(typeof from === "string" ? from : ":memory:"));
  // The types do not know `deserialize` yet.
  if (typeof from !== "string") (database as unknown as { deserialize(bytes: Uint8Array): void }).deserialize(from);
  if (!database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'state'").get()) return undefined;
  const state = database.prepare("SELECT * FROM state").get() as State | undefined;
  if (state?.basis !== basis) return undefined;
  const isKnown = typeof from === "string" && lastCatalogue?.revision === state.revision;
  const catalogue = isKnown ? lastCatalogue : readCatalogue(database, state.revision);
  if (!catalogue) return undefined;
  if (typeof from === "string") lastCatalogue = catalogue;
  cleanup.move();
  return { database, state, catalogue, [Symbol.dispose]: () => database.close() };
}

/** Makes an empty index in a new file, or in `:memory:`. */
export function createIndex(file: string, given: Omit<State, "revision">): Index {
  using cleanup = new DisposableStack();
  const database = cleanup.use(new DatabaseSync(file));
  const state = { ...given, revision: crypto.randomUUID() };
  database.exec(`BEGIN; ${SCHEMA}`);
  database.prepare("INSERT INTO state VALUES (:basis, :store, :policy, :revision)").run(state);
  database.exec("COMMIT");
  cleanup.move();
  const catalogue = { revision: state.revision, entries: new Map() };
  return { database, state, catalogue, [Symbol.dispose]: () => database.close() };
}

/** Notes that an index holds good for the secret store with these stamps. */
export function recordStore({ database }: Index, store: string): void {
  database.prepare("UPDATE state SET store = ?").run(store);
}

/** Changes to an index, which count only once they are committed. */
export interface Change {
  remove(key: string): void;
  /** Adds a document, in place of any with its key. */
  put(document: Indexed): void;
  /** `merges` joins the pieces that FTS5 has written into one, which takes a while and makes lookups quicker. */
  commit(policy: string, merges: boolean): void;
}

/** Starts a change. FTS5 only marks a row as removed: one that `purges` writes the index anew, leaving no trace. */
export function beginChange({ database, catalogue, state }: Index, purges: boolean): Change {
  // Should this fail half way, the catalogue must fit no index.
  catalogue.revision = "";
  // SQLite's own temporary files would be outside the home, where `forget` does not reach.
  database.exec("PRAGMA temp_store = MEMORY; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000");
  if (purges) database.exec("VACUUM; PRAGMA secure_delete = ON");
  database.exec("BEGIN");
  const removeRow = database.prepare("DELETE FROM passages WHERE rowid = ?");
  const removeEntry = database.prepare("DELETE FROM documents WHERE number = ?");
  const addRow = database.prepare("INSERT INTO passages (rowid, terms) VALUES (?, ?)");
  const addEntry = database.prepare("INSERT INTO documents VALUES (?, ?)");
  const highest = database.prepare("SELECT max(number) AS number FROM documents WHERE number BETWEEN ? AND ?");
  const replaced: number[] = [];
  const numbers = new Map<string, number>();
  catalogue.entries.forEach(({ key }, number) => numbers.set(key, number));
  const remove = (key: string): void => {
    const number = numbers.get(key);
    if (number !== undefined) replaced.push(number);
    numbers.delete(key);
  };
  return {
    remove,
    put({ entry, passages }): void {
      remove(entry.key);
      const first = entry.kind === "session" ? 0 : FIRST_OTHER;
      const number = Number(highest.get(first, first + FIRST_OTHER - 1)!.number ?? first) + 1;
      passages.forEach((terms, at) => addRow.run(BigInt(number * ROWS_A_DOCUMENT + at), terms));
      addEntry.run(number, JSON.stringify(entry));
      catalogue.entries.set(number, entry);
      numbers.set(entry.key, number);
    },
    commit(policy, merges): void {
      // Rows are removed together, because FTS5 writes out all that it holds whenever a row is lower than the last.
      for (const number of replaced.sort((a, b) => a - b)) {
        const { length } = catalogue.entries.get(number)!.shapes;
        for (let at = 0; at < length; at++) removeRow.run(BigInt(number * ROWS_A_DOCUMENT + at));
        removeEntry.run(number);
        catalogue.entries.delete(number);
      }
      if (purges || merges) database.exec("INSERT INTO passages (passages) VALUES ('optimize')");
      Object.assign(state, { policy, revision: crypto.randomUUID() });
      database.prepare("UPDATE state SET policy = ?, revision = ?").run(policy, state.revision);
      database.exec("COMMIT");
      catalogue.revision = state.revision;
    },
  };
}

/** Gives the rows that have a term in the documents numbered `first` to `last`: all, or the last `limit`, in order. */
export type Lookup = (term: string, first: number, last: number, limit?: number) => number[];

/** An index's lookup. */
export function lookupIn({ database }: Index): Lookup {
  // One value for all the rows is several times faster than a row each.
  const rows = "FROM passages WHERE passages MATCH ? AND rowid >= ? AND rowid < ?";
  const all = database.prepare(`SELECT json_group_array(rowid) AS rows ${rows}`);
  const newest = database.prepare(
    `SELECT json_group_array(rowid) AS rows FROM (SELECT rowid ${rows} ORDER BY rowid DESC LIMIT ?)`,
  );
  return (term, first, last, limit) => {
    const where = [`"${term}"`, BigInt(first * ROWS_A_DOCUMENT), BigInt((last + 1) * ROWS_A_DOCUMENT)];
    // Seeking backwards is slow, so it is done only for a limit.
    if (limit === undefined) return JSON.parse(String(all.get(...where)!.rows));
    return JSON.parse(String(newest.get(...where, limit)!.rows)).reverse();
  };
}
