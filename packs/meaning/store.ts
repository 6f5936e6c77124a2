/**
 * The vectors in SQLite, one row for each document. It keeps no text. Each use opens the file again, so no process goes
 * on using a store that another has replaced or erased.
 * @module
 */
import { DatabaseSync } from "node:sqlite";
import { ifPresent, stat } from "../../home/disk.ts";
import { locate, openForUpdate } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { parseJson } from "../../home/json_value.ts";
import { isDatabaseError } from "../../recall/database.ts";
import { meaningPack } from "./manifest.ts";
import { DIMENSIONS, signsOf, type Vector } from "./vector.ts";

/** Increase this with any change to the schema, the model, or how a file becomes pieces. */
const SCHEMA_VERSION = 2;
const FILE = `${meaningPack.cache}/vectors.db`;
/** The long columns come last, so that reading the others does not touch their pages. */
const SCHEMA = `
  CREATE TABLE documents (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, stamp REAL, rules TEXT, isSettled INTEGER, missing INTEGER,
    signs BLOB, places TEXT, vectors BLOB
  );
  PRAGMA application_id = ${SCHEMA_VERSION};`;

/** What a document's vectors were made from. */
export interface Basis {
  /** The file's stamp. */
  stamp: number;
  /** The stamps of the forgotten strings and the secrets that its text was redacted against. */
  rules: string;
  /** Whether the file was old enough that any later change shows in its stamp. */
  isSettled: boolean;
  /** How many of its pieces have no vector yet. */
  missing: number;
}

/** The vector of a piece. `hash` is of its text, so the vector is kept for as long as that text is. */
export interface StoredPiece {
  passage: number;
  offset: number;
  hash: string;
  vector: Vector;
}

/** What is held in memory for each document. `id` is random, and new at each write. */
export interface Summary extends Basis {
  id: number;
  signs: Uint8Array;
}

/** A document's new vectors, or `undefined` to erase its old ones. */
export type Changes = Map<string, Basis & { pieces: StoredPiece[] } | undefined>;

/** An open store. Documents have the keys that the search index gives them. */
export interface VectorStore extends Disposable {
  summaries: ReadonlyMap<string, Summary>;
  storedPieces(key: string): StoredPiece[];
  write(changes: Changes): void;
}

const randomId = (bits: number): number => Math.floor(Math.random() * 2 ** bits);

let known = { revision: NaN, summaries: new Map<string, Summary>() };

/** Reads only the rows that have been written since this process last looked. */
function readSummaries(database: DatabaseSync): Map<string, Summary> {
  const revision = Number(database.prepare("PRAGMA user_version").get()!.user_version);
  if (revision === known.revision) return known.summaries;
  const { rows } = database.prepare("SELECT json_group_array(json_array(key, id)) AS rows FROM documents").get()!;
  const select = database.prepare("SELECT id, stamp, rules, isSettled, missing, signs FROM documents WHERE id = ?");
  const summaries = new Map<string, Summary>();
  for (const [key, id] of JSON.parse(String(rows)) as [string, number][]) {
    const before = known.summaries.get(key);
    const summary = before?.id === id ? before : select.get(id) as Summary | undefined;
    if (summary?.signs) summaries.set(key, summary);
  }
  known = { revision, summaries };
  return summaries;
}

function writeChanges(database: DatabaseSync, changes: Changes): void {
  const remove = database.prepare("DELETE FROM documents WHERE key = ?");
  const add = database.prepare("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  // A vector gives away much of its text, so a deleted one is overwritten.
  database.exec("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE");
  for (const [key, document] of changes) {
    remove.run(key);
    if (!document) continue;
    const { stamp, rules, isSettled, missing, pieces } = document;
    const vectors = new Uint8Array(pieces.length * DIMENSIONS);
    pieces.forEach(({ vector }, at) => vectors.set(vector, at * DIMENSIONS));
    const places = JSON.stringify(pieces.map(({ passage, offset, hash }) => [passage, offset, hash]));
    const signs = signsOf(pieces.map(({ vector }) => vector));
    add.run(randomId(48), key, stamp, rules, Number(isSettled), missing, signs, places, vectors);
  }
  database.exec(`PRAGMA user_version = ${randomId(31)}; COMMIT`);
}

/** Whether an error shows that the store is damaged. A busy or full disk is no reason to discard hours of work. */
export function isDamage(error: unknown): boolean {
  return isDatabaseError(error) && !/locked|full|readonly|I\/O|unable to open/.test(String(error));
}

/** Opens the store, or returns `undefined` if there is none that this version can read. */
export function openStore(home: Home, access: "read" | "write"): VectorStore | undefined {
  const path = locate(home, FILE, access);
  if (!stat(path)) return undefined;
  using cleanup = new DisposableStack();
  try {
    const database = cleanup.use(new DatabaseSync(path, { readOnly: access === "read" }));
    database.exec("PRAGMA busy_timeout = 5000");
    if (database.prepare("PRAGMA application_id").get()!.application_id !== SCHEMA_VERSION) return undefined;
    const select = database.prepare("SELECT places, vectors FROM documents WHERE key = ?");
    const summaries = readSummaries(database);
    cleanup.move();
    return {
      summaries,
      storedPieces(key): StoredPiece[] {
        const { places, vectors } = select.get(key) as { places?: string; vectors?: Uint8Array } ?? {};
        const parsed = parseJson(places ?? "");
        if (!Array.isArray(parsed) || vectors?.length !== parsed.length * DIMENSIONS) return [];
        return (parsed as [number, number, string][]).map(([passage, offset, hash], at) => {
          const vector = new Int8Array(vectors.buffer, vectors.byteOffset + at * DIMENSIONS, DIMENSIONS);
          return { passage, offset, hash, vector };
        });
      },
      write: (changes) => changes.size > 0 ? writeChanges(database, changes) : undefined,
      [Symbol.dispose]: () => database.close(),
    };
  } catch (error) {
    if (access === "read" ? isDatabaseError(error) : isDamage(error)) return undefined;
    throw error;
  }
}

/** Deletes every vector. The caller holds the lock. */
export function removeStore(home: Home): void {
  ifPresent(() => Deno.removeSync(locate(home, meaningPack.cache, "write"), { recursive: true }));
}

/** Replaces the store with an empty one. The caller holds the lock. */
export function createStore(home: Home): VectorStore {
  removeStore(home);
  openForUpdate(home, FILE, { mode: 0o600 }).close();
  {
    using database = new DatabaseSync(locate(home, FILE, "write"));
    database.exec(`PRAGMA busy_timeout = 5000; BEGIN; ${SCHEMA} PRAGMA user_version = ${randomId(31)}; COMMIT`);
  }
  return openStore(home, "write")!;
}
