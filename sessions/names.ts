/** Where a session's file is: `knowledge/raw/sessions/2026-05-04/0930-claude-<id>.md`. @module */
import { listFiles } from "../home/files.ts";
import { fingerprint } from "../home/fingerprint.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import type { SessionHeader } from "./session.ts";

/** The facts that a session file's path contains. */
export interface SessionFile {
  path: string;
  /** The day that it started, in the user's time zone. */
  day: string;
  host: string;
  /** Its `sessionKey`. */
  key: string;
}

/** Joins a host and an id for a file name. Different ids stay distinct even if the file system ignores case. */
export function sessionKey(host: string, id: string): string {
  if (/^[a-z\d_-]{1,80}$/.test(id)) return `${host}-${id}`;
  return `${host}-${id.replace(/[^\w-]+/g, "-").slice(0, 60)}-${fingerprint(id)}`;
}

/** The path for a new session. */
export function sessionPath({ host, id, started }: Pick<SessionHeader, "host" | "id" | "started">): string {
  const clock = started.slice(11, 16).replace(":", "");
  return `${LAYOUT.sessions}/${started.slice(0, 10)}/${clock}-${sessionKey(host, id)}.md`;
}

/** Lists the session files whose names follow Kevin's pattern, oldest first, without opening them. */
export function sessionFiles(home: Home): SessionFile[] {
  return listFiles(home, LAYOUT.sessions).flatMap((path) => {
    const [, day, key, host] = /\/(\d{4}-\d\d-\d\d)\/\d{4}-(([a-z]+)-[^/]+)\.md$/.exec(path) ?? [];
    return key ? [{ path, day: day!, host: host!, key }] : [];
  });
}
