/** Decides what a transcript has that the home lacks. It writes nothing. @module */
import { type OpenTranscript, rowsOf } from "../../hosts/transcript.ts";
import { TRANSCRIPTS } from "../../hosts/transcripts.ts";
import type { Archive } from "../archive.ts";
import type { Block } from "../format.ts";
import { sessionKey } from "../names.ts";
import { parseBlocks, parseHeader } from "../parse.ts";
import { readSessionText } from "../read.ts";
import { type Draft, draftsOf, type Reading } from "./drafts.ts";
import { linesAfter, type Transcript } from "./transcript.ts";

/** A turn newer than this, in a session that is already stored, cannot have reached a fork's file first. */
const LIVE_MS = 10 * 60_000;

/** What the home holds of one session. */
export interface Stored {
  id: string;
  key: string;
  /** Absent until it has a turn. */
  path?: string;
  blocks: Block[];
}

/** Reads what the home holds of a session. `hint` is where its file was last time, which saves a search. */
export function readStored(archive: Archive, host: string, id: string, hint?: string): Stored {
  const key = sessionKey(host, id);
  let path = hint?.endsWith(`-${key}.md`) ? hint : undefined;
  let text = path && readSessionText(archive.home, path);
  if (text === undefined && (path = archive.pathOf(key))) text = readSessionText(archive.home, path);
  const blocks = parseBlocks(text ?? "");
  return { id, key, path: blocks.length > 0 || parseHeader(text ?? "", "") ? path : undefined, blocks };
}

/** The last cursor, unless a merge or a second transcript has left an earlier block further on. */
function lastCursor(blocks: Block[]): string | undefined {
  const cursors = blocks.flatMap(({ mark }) => mark.read ?? []);
  const last = cursors.at(-1);
  return last && cursors.every((cursor) => parseInt(cursor) <= parseInt(last)) ? last : undefined;
}

/** The drafts in an open transcript that no session holds or has forgotten. `reading` fills in as they are taken. */
export function unstored(
  archive: Archive,
  transcript: Transcript,
  file: OpenTranscript,
  stored: Stored,
): { drafts: Iterable<Draft>; reading: Reading } {
  const ids = new Set(stored.blocks.map(({ mark }) => mark.id));
  const cursor = lastCursor(stored.blocks);
  const rest = cursor === undefined ? undefined : linesAfter(file, cursor);
  const last = rest && stored.blocks.findLast(({ kind, mark }) => kind !== "work" && !mark.early);
  const reading: Reading = {
    session: transcript.id,
    taken: rest ? ids : new Set(),
    previous: last?.mark.id ?? "",
    time: transcript.created ?? file.modified ?? Date.now(),
    cursor: rest && cursor,
    hasUser: rest !== undefined,
    hasReply: false,
    damagedLines: 0,
  };
  const forgottenAt = archive.forgottenAt(stored.key);
  function* drafts(): Generator<Draft> {
    const { reader, timeOf } = TRANSCRIPTS[transcript.host];
    for (const draft of draftsOf(rest ?? file.lines(), { eventsOf: reader(rowsOf(file)), timeOf }, reading)) {
      if (ids.has(draft.id) || draft.time <= forgottenAt) continue;
      if (!(rest && Math.abs(Date.now() - draft.time) < LIVE_MS) && archive.holds(draft.id, draft.time)) continue;
      ids.add(draft.id);
      yield draft;
    }
  }
  return { drafts: drafts(), reading };
}
