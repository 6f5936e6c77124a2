/**
 * The stored index as it is now, for a process that must answer at once. It takes no lock, writes nothing and reads
 * only the entries that it is asked for. The index may be stale, so check whatever it finds against the files.
 * @module
 */
import { DatabaseSync } from "node:sqlite";
import { fileInfo, locate } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import {
  FIRST_NON_SESSION,
  isDatabaseError,
  type Lookup,
  lookupIn,
  readEntries,
  ROWS_PER_DOCUMENT,
} from "./database.ts";
import type { IndexedFile, IndexEntry } from "./entry.ts";
import type { Candidates } from "./search_scope.ts";
import { expectedState, INDEX_FILE } from "./store.ts";

/** Long enough for another process to finish a small commit, during which SQLite lets nobody read. */
const COMMIT_MS = 30;
/** Files that are not in the stored index are numbered from here, after every document that is. */
const FIRST_ADDED = FIRST_NON_SESSION * 1.5;

/** What a search needs of an index. */
export interface Snapshot extends Pick<Candidates, "first" | "last" | "sizeFrom"> {
  lookup: Lookup;
  entriesOf(numbers: number[]): Map<number, IndexEntry>;
}

/** The stored index, while it is open. */
export interface StoredSnapshot extends Snapshot, Disposable {
  /** It has every write from before this time, in milliseconds. */
  scannedAt: number;
}

const EMPTY: StoredSnapshot = {
  scannedAt: 0,
  first: 0,
  last: FIRST_ADDED - 1,
  lookup: () => [],
  sizeFrom: () => ({ documents: 0, passages: 0 }),
  entriesOf: () => new Map(),
  [Symbol.dispose]: () => {},
};

/** Opens the stored index. One that is missing, busy, damaged or out of date with what was forgotten counts as empty. */
export function openSnapshot(home: Home): StoredSnapshot {
  try {
    return fileInfo(home, INDEX_FILE)?.size ? openFile(home) : EMPTY;
  } catch (error) {
    if (isDatabaseError(error)) return EMPTY;
    throw error;
  }
}

function openFile(home: Home): StoredSnapshot {
  using cleanup = new DisposableStack();
  const database = cleanup.use(
    new DatabaseSync(locate(home, INDEX_FILE, "read"), { readOnly: true, timeout: COMMIT_MS }),
  );
  database.exec("BEGIN");
  const state = database.prepare("SELECT * FROM state").get();
  if (state?.basis !== expectedState(home).basis) return EMPTY;
  const count = (table: string): number => Number(database.prepare(`SELECT count(*) AS n FROM ${table}`).get()!.n);
  const [total, passages] = [count("documents"), count("passages_docsize")];
  const countFrom = database.prepare("SELECT count(*) AS n FROM documents WHERE number >= ?");
  const lookup = lookupIn({ database });
  cleanup.move();
  return {
    ...EMPTY,
    scannedAt: Number(state.scanned),
    lookup,
    sizeFrom(number): ReturnType<Candidates["sizeFrom"]> {
      // The passages are estimated, because counting a range of them is slow.
      const documents = number === 0 ? total : Number(countFrom.get(number)!.n);
      return { documents, passages: total && passages * documents / total };
    },
    entriesOf: (numbers) => readEntries(database, numbers),
    [Symbol.dispose]: () => database.close(),
  };
}

/** A snapshot with some more files, which take the place of its own versions of them. */
export function withFiles(stored: Snapshot, files: IndexedFile[]): Snapshot {
  if (files.length === 0) return stored;
  const rows = files.flatMap(({ passages }, file) =>
    passages.map((terms, at) => ({ row: (FIRST_ADDED + file) * ROWS_PER_DOCUMENT + at, terms: ` ${terms}` }))
  );
  return {
    first: stored.first,
    last: FIRST_ADDED + files.length,
    lookup: (sought, start, end, limit) =>
      stored.lookup(sought, start, end, limit).concat(
        rows.filter(({ row, terms }) => row >= start && row < end && sought.some((term) => terms.includes(` ${term} `)))
          .map(({ row }) => row),
      ),
    sizeFrom(number): ReturnType<Candidates["sizeFrom"]> {
      const { documents, passages } = stored.sizeFrom(number);
      return { documents: documents + files.length, passages: passages + rows.length };
    },
    entriesOf: (numbers) =>
      new Map([
        ...[...stored.entriesOf(numbers)].filter(([, { key }]) => !files.some(({ entry }) => entry.key === key)),
        ...files.map(({ entry }, file) => [FIRST_ADDED + file, entry] as const)
          .filter(([number]) => numbers.includes(number)),
      ]),
  };
}
