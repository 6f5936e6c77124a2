/** Finds and reads a home's sessions. @module */
import { readTextAt } from "../home/bounded_read.ts";
import { entries, ifPresent } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { listFiles, locate } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { readHeader, type SessionFile, sessionFiles, sessionKey } from "./names.ts";
import { parseBlocks, parseSession, turnsOf } from "./parse.ts";
import { type Session, type SessionHeader, uniqueSessions } from "./session.ts";

/** How many extra paths `newestPaths` may return when sessions started in the same minute. */
const MAX_TIED = 24;
/** How much of a long session `readSessionTail` reads. If that has no prompt in it, the whole file is read. */
const TAIL_BYTES = 64 * 1024;

/** Reads a session file's text. Invalid UTF-8 is tolerated, because an interrupted write may end inside a character. */
export function readSessionText(home: Home, path: string): string | undefined {
  const bytes = ifPresent(() => Deno.readFileSync(locate(home, path, "read")));
  return bytes && new TextDecoder().decode(bytes);
}

/** The session in a file, or `undefined` when the file is missing or is something else. */
export function readSession(home: Home, path: string): Session | undefined {
  return parseSession(readSessionText(home, path) ?? "", path);
}

/** The text of a session file's last bytes. */
export function readLastBytes(home: Home, path: string, bytes: number): string {
  using file = ifPresent(() => Deno.openSync(locate(home, path, "read")));
  const size = file?.statSync().size ?? 0;
  return file ? readTextAt(file, Math.max(0, size - bytes), Math.min(size, bytes)) : "";
}

/** Reads a session. A long one has only its last turns. */
export function readSessionTail(home: Home, path: string): Session | undefined {
  using file = ifPresent(() => Deno.openSync(locate(home, path, "read")));
  if (!file) return undefined;
  const { size } = file.statSync();
  if (size <= TAIL_BYTES) return parseSession(readTextAt(file, 0, size), path);
  const header = readHeader(home, path);
  const tail = readTextAt(file, size - TAIL_BYTES, TAIL_BYTES);
  const turns = turnsOf(parseBlocks(tail.slice(tail.indexOf("\n") + 1)));
  const hasPrompt = turns.some(({ role, undone }) => role === "user" && !undone);
  return hasPrompt ? header && { ...header, turns } : readSession(home, path);
}

/** The header of every session, newest first. */
export function listSessions(home: Home): SessionHeader[] {
  const headers = listFiles(home, LAYOUT.sessions).flatMap((path) => {
    const header = readHeader(home, path);
    return header ? [{ header, at: Date.parse(header.started) }] : [];
  });
  return uniqueSessions(headers.reverse().sort((a, b) => b.at - a.at).map(({ header }) => header));
}

/** The paths of the sessions that started last, newest first. Its cost does not grow with the number stored. */
export function newestPaths(home: Home, count: number): string[] {
  const paths: string[] = [];
  for (const { name, isDirectory } of entries(locate(home, LAYOUT.sessions, "read")).reverse()) {
    if (paths.length >= count) break;
    if (!isDirectory || !/^\d{4}-\d\d-\d\d$/.test(name)) continue;
    const day = `${LAYOUT.sessions}/${name}`;
    for (const file of entries(locate(home, day, "read")).reverse()) {
      const path = `${day}/${file.name}`;
      // File names do not order the sessions that started in one minute, so those are returned together.
      const isTied = paths.at(-1)?.startsWith(path.slice(0, day.length + "/0930-".length));
      if (paths.length >= count + (isTied ? MAX_TIED : 0)) break;
      if (file.isFile && path.endsWith(".md") && !home.denial(`${home.root}/${path}`, "read")) paths.push(path);
    }
  }
  return paths;
}

/** Adds the turns of the session's other files. A clone in another time zone may have used another name. */
function mergeCopies(home: Home, session: Session, files: SessionFile[]): Session {
  const key = sessionKey(session.host, session.id);
  const copies = files.filter((file) => file.key === key && file.path !== session.path);
  if (copies.length === 0) return session;
  const all = [session, ...copies.flatMap(({ path }) => readSession(home, path) ?? [])];
  // A shorter copy may lack the work that followed its last turn, a rewind or the title.
  const turns = [...Map.groupBy(all.flatMap(({ turns }) => turns), ({ id }) => id).values()].map((same) => ({
    ...same.reduce((best, turn) => turn.work.length > best.work.length ? turn : best),
    ...same.some(({ undone }) => undone) && { undone: true },
  }));
  return {
    ...session,
    title: all.find(({ title }) => title)?.title,
    turns: turns.sort((a, b) => Date.parse(a.time) - Date.parse(b.time)),
  };
}

/** The session that a person or the agent names: by its id, `host:id`, the start of its id, or its path. */
export function findSession(home: Home, name: string): Session {
  const files = sessionFiles(home);
  const named = files.filter(({ host, key, path }) => key === sessionKey(host, name) || path === name);
  let found: { path: string; host: string; id?: string }[] = named;
  if (found.length === 0) {
    const all = listSessions(home);
    found = all.filter(({ host, id, path }) => [id, `${host}:${id}`, path].includes(name));
    if (found.length === 0 && name.length >= 4) found = all.filter(({ id }) => id.startsWith(name));
  }
  const names = [...new Set(found.map(({ host, id }) => `${host}:${id ?? name}`))];
  if (names.length > 1) {
    throw new KevinError(`"${name}" fits ${names.length} sessions. Give one of: ${names.slice(0, 5).join(", ")}.`);
  }
  const session = found[0] && readSession(home, found[0].path);
  if (!session) throw new KevinError(`No session has the id "${name}". \`kevin sessions list\` and recall give ids.`);
  return mergeCopies(home, session, files);
}
