/**
 * Reads the SQLite database in which OpenCode keeps the sessions of every folder. One session is read through the
 * database's indexes, so that costs the same however many others there are.
 * @module
 */
import type { DatabaseSync } from "node:sqlite";
import { basename, dirname } from "path";
import { ifAccessible, stat } from "../../home/disk.ts";
import { messageOf } from "../../home/error.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { isObject, type JsonObject, parseJson, valueAt } from "../../home/json.ts";
import { type OpenTranscript, TranscriptError, type TranscriptRecord, type TranscriptVersion } from "../transcript.ts";

/** How long to wait while OpenCode holds a lock, as it does to recover from a kill. */
const BUSY_MS = 2000;
/** A record's offset is its time in milliseconds, times this, plus its rank among those of the same time. */
const PER_MS = 1000;

const LAST_REPLY = `SELECT id, time_created, data FROM message
  WHERE session_id = ? AND CASE WHEN json_valid(data) THEN data ->> 'role' END = 'assistant'
  ORDER BY time_created DESC, id DESC LIMIT 1`;

interface MessageRow {
  id: string;
  time_created: number;
  data: string;
}

/** Opens a database. SQLite's module takes longer to load than a hook takes to run, so it is not imported. */
export function openDatabase(file: string, readOnly = true): DatabaseSync {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  const database = new DatabaseSync(file, { readOnly });
  database.exec(`PRAGMA busy_timeout = ${BUSY_MS}`);
  return database;
}

function failure(file: string, error: unknown): TranscriptError {
  return error instanceof TranscriptError ? error : new TranscriptError(`Cannot read ${file}: ${messageOf(error)}.`);
}

const connections = new Map<string, DatabaseSync>();

/** Runs a query. A search makes thousands in a row, which share a connection until the program next waits. */
function query<T>(file: string, sql: string, ...values: (string | number)[]): T[] {
  try {
    if (!connections.has(file)) {
      connections.set(file, openDatabase(file));
      queueMicrotask(() => (connections.get(file)!.close(), connections.delete(file)));
    }
    return connections.get(file)!.prepare(sql).all(...values) as T[];
  } catch (error) {
    throw failure(file, error);
  }
}

/** Whether a file starts as every SQLite database does. */
export function isDatabase(file: string): boolean {
  return ifAccessible(() => {
    if (!stat(file)?.isFile) return false;
    using opened = Deno.openSync(file);
    const start = new Uint8Array(15);
    opened.readSync(start);
    return new TextDecoder().decode(start) === "SQLite format 3";
  }) ?? false;
}

/** The transcripts of the user's own sessions that were launched in or under these folders. */
export function transcriptsUnder(file: string, folders: string[]): string[] {
  const sql = `SELECT id FROM session WHERE parent_id IS NULL AND EXISTS (
    SELECT 1 FROM json_each(?) WHERE substr(directory || '/', 1, length(value)) = value)`;
  const starts = JSON.stringify(folders.map((folder) => folder.replace(/\/?$/, "/")));
  return query<{ id: string }>(file, sql, starts).map(({ id }) => `${file}/${id}`);
}

/** A session's state. Only its last message and its last reply can change without a change to its own row. */
export function versionOf(path: string): TranscriptVersion {
  const sql = `SELECT time_updated AS mtime, revert,
      (SELECT group_concat(id || time_updated || coalesce(
          (SELECT count(*) || ' ' || max(time_updated) FROM part WHERE message_id = last.id), ''))
        FROM (SELECT id, time_updated FROM message WHERE session_id = ?1 ORDER BY time_created DESC LIMIT 8) AS last
      ) AS ending
    FROM session WHERE id = ?1`;
  const file = dirname(path);
  const [row] = connections.has(file) || stat(file) ? query<{ mtime: number }>(file, sql, basename(path)) : [];
  if (!row) return { stamp: 0, mtime: 0 };
  return { stamp: parseInt(fingerprint(JSON.stringify(row)).slice(0, 12), 16), mtime: row.mtime };
}

function objectIn(text: unknown): JsonObject | undefined {
  const value = parseJson(String(text));
  return isObject(value) ? value : undefined;
}

function* recordsOf(database: DatabaseSync, session: JsonObject, from: number): Generator<TranscriptRecord> {
  const id = String(session.id);
  if (from === 0) yield { start: 0, text: id, row: { session } };
  const undo = objectIn(session.revert);
  const partsOf = database.prepare("SELECT id, data FROM part WHERE message_id = ? ORDER BY id");
  // A reply that was killed is never finished, so what it has is read. If it then grows, the text of its record and of
  // any queued prompt's changes, which makes capture read the session again.
  const reply = database.prepare(LAST_REPLY).get(id) as MessageRow | undefined;
  const open = reply && !valueAt(objectIn(reply.data), "time", "completed") ? reply : undefined;
  const progress = open && fingerprint(JSON.stringify(partsOf.all(open.id)));
  const messages = database.prepare(
    "SELECT id, time_created, data FROM message WHERE session_id = ? AND time_created >= ? ORDER BY time_created, id",
  ).all(id, Math.floor(from / PER_MS)) as unknown as MessageRow[];
  // Undone messages stay until the next prompt, in case of a redo.
  const cut = undo && database.prepare("SELECT time_created FROM message WHERE id = ?").get(String(undo.messageID));
  let start = 0;
  for (const message of messages) {
    start = Math.max(start + 1, message.time_created * PER_MS);
    const isCut = message.id === undo?.messageID;
    if ((isCut && !undo.partID) || message.time_created > Number(cut?.time_created ?? Infinity)) return;
    if (start < from) continue;
    const parts = partsOf.all(message.id).filter((part) => !isCut || part.id! < undo.partID!)
      .map(({ data }) => objectIn(data));
    const info = objectIn(message.data);
    const text = `${message.id} ${parts.length} ${open && message.time_created >= open.time_created ? progress : ""}`;
    yield { start, text, row: info && { ...info, id: message.id, parts: parts.filter(isObject) } };
    if (isCut) return;
  }
}

/** Opens a session as a transcript. Its first row is `{session}`, and each other is a message with its `parts`. */
export function openSession(path: string): OpenTranscript {
  const file = dirname(path);
  const cleanup = new DisposableStack();
  try {
    const database = cleanup.adopt(openDatabase(file), (database) => database.close());
    // One transaction gives one view of the session, while OpenCode goes on writing.
    database.exec("BEGIN");
    const session = database.prepare(
      "SELECT id, parent_id, directory, title, revert, time_created, time_updated FROM session WHERE id = ?",
    ).get(basename(path)) as JsonObject | undefined;
    if (!session) throw new TranscriptError(`Cannot read ${path}: there is no such session.`);
    return {
      *lines(from = 0): Generator<TranscriptRecord> {
        try {
          yield* recordsOf(database, session, from);
        } catch (error) {
          throw failure(file, error);
        }
      },
      modified: Number(session.time_updated),
      born: Number(session.time_created),
      [Symbol.dispose]: () => cleanup.dispose(),
    };
  } catch (error) {
    cleanup.dispose();
    throw failure(file, error);
  }
}

/** The name of a session in the database of a transcript. */
export function titleOf(path: string): string | undefined {
  return query<{ title: string }>(dirname(path), "SELECT title FROM session WHERE id = ?", basename(path))[0]?.title;
}

/** When a message was made, or with no id the session's last prompt, as an offset for `lines`. */
export function offsetOf(path: string, message: string | undefined): number | undefined {
  const sql = `SELECT time_created AS time FROM message WHERE session_id = ? AND ${
    message ? "id = ?" : "data ->> 'role' = ?"
  } ORDER BY time_created DESC LIMIT 1`;
  const [row] = query<{ time: number }>(dirname(path), sql, basename(path), message ?? "user");
  return row && row.time * PER_MS;
}
