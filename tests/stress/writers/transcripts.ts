/** Each host's record of a conversation, written where and as the host writes it. @module */
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { sampleDatabase } from "../../hosts/opencode/sample_database.ts";
import { claudeRow, codexRows, hostSession, put } from "../../sessions/samples.ts";
import type { ScratchHome } from "../../support/home.ts";
import type { HostName } from "../../support/packages.ts";

export const HOSTS: HostName[] = ["claude", "codex", "gemini", "opencode"];

/** A conversation that can go on. */
export interface Transcript {
  path: string;
  /** Adds a prompt and its reply. With `rewinds`, they take the place of the last two. */
  add(prompt: string, reply: string, rewinds: boolean): void;
}

function claude(home: ScratchHome, id: string): Transcript {
  const path = hostSession(home, "claude", id, []);
  let [last, beforeLast]: (string | null)[] = [null, null];
  return {
    path,
    add(prompt, reply, rewinds) {
      last = beforeLast = rewinds ? beforeLast : last;
      const work = [{ type: "tool_use", id: crypto.randomUUID(), name: "Bash", input: { command: "ls" } }];
      const rows = [["user", prompt], ["assistant", work], ["assistant", reply]].map(([type, content]) => {
        const row = claudeRow(`${type}`, content, { cwd: home.root, sessionId: id, parentUuid: last });
        last = row.uuid;
        return row;
      });
      put(path, rows, true);
    },
  };
}

function codex(home: ScratchHome, id: string): Transcript {
  const path = hostSession(home, "codex", id, []);
  const rollback = { type: "event_msg", payload: { type: "thread_rolled_back", num_turns: 1 } };
  return {
    path,
    add(prompt, reply, rewinds) {
      const rows = codexRows([prompt, reply]);
      put(path, [...rewinds ? [{ timestamp: rows[0].timestamp, ...rollback }] : [], ...rows], true);
    },
  };
}

let clock = Date.now() - 86_400_000;
const tick = () => clock += 1000;

function gemini(home: ScratchHome, id: string): Transcript {
  const folder = `${home.machine.userHome}/.gemini/tmp/kevin`;
  const now = () => new Date(tick()).toISOString();
  if (!existsSync(folder)) put(`${folder}/.project_root`, home.root);
  const header = { sessionId: id, projectHash: "0".repeat(64), startTime: now(), kind: "main" };
  const path = put(`${folder}/chats/session-${id}.jsonl`, [header]);
  let last: string;
  return {
    path,
    add(prompt, reply, rewinds) {
      put(path, [
        ...rewinds ? [{ $rewindTo: last }] : [],
        { id: last = crypto.randomUUID(), timestamp: now(), type: "user", content: [{ text: prompt }] },
        { $set: { lastUpdated: now() } },
        { id: crypto.randomUUID(), timestamp: now(), type: "gemini", content: reply, model: "gemini" },
        { $set: { lastUpdated: now() } },
      ], true);
    },
  };
}

function opencode(home: ScratchHome, id: string): Transcript {
  const file = `${home.machine.userHome}/.local/share/opencode/opencode.db`;
  if (!existsSync(file)) sampleDatabase(file, "/home/ada/elsewhere")[Symbol.dispose]();
  function change(work: (database: DatabaseSync, insert: (table: string, row: object) => void) => void): void {
    using database = new DatabaseSync(file, { enableForeignKeyConstraints: false, timeout: 30_000 });
    database.exec("PRAGMA synchronous = OFF; BEGIN IMMEDIATE");
    work(
      database,
      (table, row) =>
        database.prepare(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${Object.keys(row).map(() => "?")})`)
          .run(...Object.values(row)),
    );
    database.exec("COMMIT");
  }
  const times = () => ({ time_created: tick(), time_updated: clock });
  change((database, insert) => {
    const sample = database.prepare(
      "SELECT * FROM session WHERE directory LIKE '%elsewhere' ORDER BY time_created DESC",
    ).get();
    insert("session", { ...sample, ...times(), id, directory: home.root });
  });
  let last: string[] = [];
  return {
    path: `${file}/${id}`,
    add: (prompt, reply, rewinds) =>
      change((database, insert) => {
        for (const message of rewinds ? last : []) database.prepare("DELETE FROM message WHERE id = ?").run(message);
        last = [["user", prompt], ["assistant", reply]].map(([role, text]) => {
          const row = { ...times(), id: `msg_z${clock}`, session_id: id };
          insert("message", { ...row, data: JSON.stringify({ role, time: { created: clock, completed: clock } }) });
          insert("part", {
            ...row,
            id: `prt_z${clock}`,
            message_id: row.id,
            data: JSON.stringify({ type: "text", text }),
          });
          return row.id;
        });
        database.prepare("UPDATE session SET time_updated = ? WHERE id = ?").run(clock, id);
      }),
  };
}

/** Begins a conversation on a host. */
export function newTranscript(home: ScratchHome, host: HostName): Transcript & { id: string } {
  const id = host === "opencode" ? `ses_${crypto.randomUUID().replaceAll("-", "")}` : crypto.randomUUID();
  return { id, ...{ claude, codex, gemini, opencode }[host](home, id) };
}
