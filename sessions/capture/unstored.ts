/** Finds the parts of a transcript that are not stored yet. It writes nothing. @module */
import { type OpenTranscript, rowsOf } from "../../hosts/transcript.ts";
import { TRANSCRIPTS } from "../../hosts/transcripts.ts";
import type { Block } from "../format.ts";
import type { SessionLookup } from "../lookup.ts";
import { sessionKey } from "../names.ts";
import { parseBlocks, parseHeader } from "../parse.ts";
import { readSessionText } from "../read.ts";
import { type Draft, draftsOf, type ReadState } from "./drafts.ts";
import { linesAfter, type Transcript } from "./transcript.ts";

/**
 * When a stored session gets a turn that is newer than this, the other sessions are not searched for it: no fork can
 * have stored it first.
 */
const LIVE_MS = 10 * 60_000;

/** What the home holds of one session. */
export interface StoredSession {
  id: string;
  key: string;
  /** The session's file. There is none until the session has a turn. */
  path?: string;
  blocks: Block[];
}

/** Reads what the home holds of a session. `hint` is where its file was last time, which saves a search. */
export function readStoredSession(lookup: SessionLookup, host: string, id: string, hint?: string): StoredSession {
  const key = sessionKey(host, id);
  let path = hint?.endsWith(`-${key}.md`) ? hint : undefined;
  let text = path && readSessionText(lookup.home, path);
  if (text === undefined && (path = lookup.pathOf(key))) text = readSessionText(lookup.home, path);
  const blocks = parseBlocks(text ?? "");
  return { id, key, path: blocks.length > 0 || parseHeader(text ?? "", "") ? path : undefined, blocks };
}

/** The last block's cursor, unless a git merge or a second transcript has left a larger one before it. */
function lastCursor(blocks: Block[]): string | undefined {
  const cursors = blocks.flatMap(({ mark }) => mark.read ?? []);
  const last = cursors.at(-1);
  return last && cursors.every((cursor) => parseInt(cursor) <= parseInt(last)) ? last : undefined;
}

/** The drafts in a transcript that are neither stored nor forgotten. `state` is updated as they are consumed. */
export function unstoredDrafts(
  lookup: SessionLookup,
  transcript: Transcript,
  file: OpenTranscript,
  stored: StoredSession,
): { drafts: Iterable<Draft>; state: ReadState } {
  const ids = new Set(stored.blocks.map(({ mark }) => mark.id));
  const cursor = lastCursor(stored.blocks);
  const rest = cursor === undefined ? undefined : linesAfter(file, cursor);
  const last = rest && stored.blocks.findLast(({ kind, mark }) => kind !== "work" && !mark.early);
  const state: ReadState = {
    session: transcript.id,
    usedIds: rest ? ids : new Set(),
    previousId: last?.mark.id ?? "",
    time: transcript.created ?? file.modified ?? Date.now(),
    cursor: rest && cursor,
    hasUser: rest !== undefined,
    hasReply: false,
    damagedLines: 0,
  };
  const forgottenAt = lookup.forgottenAt(stored.key);
  function* drafts(): Generator<Draft> {
    const { reader, timeOf } = TRANSCRIPTS[transcript.host];
    for (const draft of draftsOf(rest ?? file.lines(), { eventsOf: reader(rowsOf(file)), timeOf }, state)) {
      if (ids.has(draft.id) || draft.time <= forgottenAt) continue;
      if (!(rest && Math.abs(Date.now() - draft.time) < LIVE_MS) && lookup.hasBlock(draft.id, draft.time)) continue;
      ids.add(draft.id);
      yield draft;
    }
  }
  return { drafts: drafts(), state };
}
