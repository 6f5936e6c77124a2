/**
 * A database that OpenCode 1.19.5 wrote, as rows. It has one long session with a subagent, a skill, a compaction and an
 * undo, a fork of that, and a short session.
 * @module
 */
import { DatabaseSync } from "node:sqlite";
import { dirname, join } from "path";

const ROWS = Deno.readTextFileSync(join(import.meta.dirname!, "../../fixtures/opencode/database.jsonl"));

/** Writes the database, with its sessions launched in `home`. It stays open in WAL mode, as under a running OpenCode. */
export function sampleDatabase(file: string, home = "/home/ada/kevin") {
  Deno.mkdirSync(dirname(file), { recursive: true });
  const database = new DatabaseSync(file, { enableForeignKeyConstraints: false });
  database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF");
  const insert = (table, row) =>
    database.prepare(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${Object.keys(row).map(() => "?")})`)
      .run(...Object.values(row));
  for (const line of ROWS.replaceAll("/home/ada/kevin", home).trim().split("\n")) {
    const { sql, table, row } = JSON.parse(line);
    if (sql) database.exec(sql);
    else insert(table, row);
  }
  const [main, subagent, fork, short] = database.prepare("SELECT id FROM session ORDER BY time_created").all()
    .map(({ id }) => String(id));
  let clock = Number(database.prepare("SELECT max(time_updated) AS time FROM session").get().time);
  const times = () => ({ time_created: clock += 1000, time_updated: clock });
  const addPart = (message_id, part) =>
    insert("part", { ...times(), id: `prt_z${clock}`, message_id, session_id: short, data: JSON.stringify(part) });
  return {
    ids: { main, subagent, fork, short },
    database,
    addPart,
    /** Adds a message to the short session. A string stands for a text part. */
    addMessage(role, parts, { isFinished = true, ...info } = {}) {
      const row = { ...times(), id: `msg_z${clock}`, session_id: short };
      const time = { created: clock, ...isFinished && { completed: clock } };
      insert("message", { ...row, data: JSON.stringify({ role, time, ...info }) });
      for (const part of parts) addPart(row.id, typeof part === "string" ? { type: "text", text: part } : part);
      return row.id;
    },
    /** Undoes the short session from a message on, or with none redoes it. */
    undo(messageID?: string) {
      database.prepare("UPDATE session SET revert = ?, time_updated = ? WHERE id = ?")
        .run(messageID ? JSON.stringify({ messageID }) : null, clock += 1000, short);
    },
    [Symbol.dispose]: () => database.close(),
  };
}
