/** Changes to sessions that are already stored. @module */
import { removeFile, writeText } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { withLock } from "../home/lock.ts";
import { LINE_PREFIXES, MARKER_PREFIX, quote, unquote } from "./format.ts";
import { bumpRevision } from "./lookup.ts";
import { sessionFiles, sessionKey } from "./names.ts";
import { parseBlocks } from "./parse.ts";
import { readSessionText } from "./read.ts";
import type { SessionHeader } from "./session.ts";
import { writeTombstone } from "./tombstone.ts";

/** Runs `work` under the lock that all sessions share. There is only one, because a fork repeats its parent's turns. */
export function withSessionsLock<T>(home: Home, work: () => T | Promise<T>): Promise<T> {
  return withLock(home, "sessions", work);
}

/** Removes a session permanently: no import, resume or fork restores its turns. Later turns are still captured. */
export function forgetSession(home: Home, session: Pick<SessionHeader, "host" | "id" | "path">): Promise<void> {
  return withSessionsLock(home, () => {
    const key = sessionKey(session.host, session.id);
    const paths = [session.path, ...sessionFiles(home).filter((file) => file.key === key).map(({ path }) => path)];
    const ids = paths.flatMap((path) => parseBlocks(readSessionText(home, path) ?? "")).map(({ mark }) => mark.id);
    bumpRevision(home);
    writeTombstone(home, { key, at: Date.now(), ids });
    for (const path of paths) removeFile(home, path);
  });
}

type Edit = (text: string) => string | Promise<string>;

async function editPiece(piece: string, edit: Edit): Promise<string> {
  if (piece.startsWith(">")) {
    const text = unquote(piece);
    const edited = await edit(text);
    return edited === text ? piece : quote(edited);
  }
  if (
    piece.startsWith(MARKER_PREFIX) ||
    /^(?:\uFEFF?---|## (?:User|Assistant) · |(?:session|host|started): |$)/.test(piece)
  ) {
    return piece;
  }
  const label = [...Object.values(LINE_PREFIXES), "cwd: "].find((start) => piece.startsWith(start)) ?? "";
  return label + (await edit(piece.slice(label.length))).replaceAll("\n", " ");
}

/**
 * Passes each turn's text, each work line and each line added by hand through `edit`, and says whether anything
 * changed. Ids and the cursor stay as they are.
 */
export function rewriteSession(home: Home, path: string, edit: Edit): Promise<boolean> {
  return withSessionsLock(home, async () => {
    const source = readSessionText(home, path) ?? "";
    const before = source.replaceAll("\r\n", "\n");
    const pieces: string[] = [];
    // A piece is one line, or a run of quoted lines.
    for (const piece of before.split(/\n(?:(?!>)|(?<!(?<![^\n])>[^\n]*\n))/)) pieces.push(await editPiece(piece, edit));
    const after = pieces.join("\n");
    if (after !== before) writeText(home, path, /(?<!\r)\n/.test(source) ? after : after.replaceAll("\n", "\r\n"));
    return after !== before;
  });
}
