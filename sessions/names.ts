/** Where a session's file is: `knowledge/raw/sessions/2026-05-04/0930-claude-<id>.md`. @module */
import { readTextAt } from "../home/bounded_read.ts";
import { ifPresent } from "../home/disk.ts";
import { listFiles, locate } from "../home/files.ts";
import { fingerprint } from "../home/fingerprint.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { parseHeader } from "./parse.ts";
import type { SessionHeader } from "./session.ts";

const HEADER_BYTES = 8192;
/** The name that Kevin gives a file. It ends in a UUID or a fingerprint, which a name that a person chose does not. */
const OWN_NAME =
  /\/(\d{4}-\d\d-\d\d)\/\d{4}-(([a-z]+)-(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\w-]*-[\da-f]{16}))\.md$/;

/** A session's file. */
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

/** The header of the session in a file, or `undefined` when the file is missing or is something else. */
export function readHeader(home: Home, path: string): SessionHeader | undefined {
  using file = ifPresent(() => Deno.openSync(locate(home, path, "read")));
  return file && parseHeader(readTextAt(file, 0, HEADER_BYTES), path);
}

/** Lists the session files, oldest first, and then those that were renamed or copied. Only the latter are opened. */
export function sessionFiles(home: Home, paths: string[] = listFiles(home, LAYOUT.sessions)): SessionFile[] {
  const [own, renamed]: [SessionFile[], SessionFile[]] = [[], []];
  for (const path of paths) {
    const [, day, key, host] = OWN_NAME.exec(path) ?? [];
    const header = key ? undefined : readHeader(home, path);
    if (key) own.push({ path, day: day!, host: host!, key });
    if (!header) continue;
    const file = { path, day: header.started.slice(0, 10), host: header.host, key: sessionKey(header.host, header.id) };
    (path.endsWith(`-${file.key}.md`) ? own : renamed).push(file);
  }
  return [...own, ...renamed];
}
