/** Finds the parts of a transcript that are not stored yet. It writes nothing. @module */
import { fingerprint } from "../../home/fingerprint.ts";
import { type OpenTranscript, rowsOf, TranscriptError, type TranscriptRecord } from "../../hosts/transcript.ts";
import { TRANSCRIPTS } from "../../hosts/transcripts.ts";
import type { Block } from "../format.ts";
import type { SessionLookup } from "../lookup.ts";
import { turnsOf } from "../parse.ts";
import { type Draft, draftsOf, type ReadState } from "./drafts.ts";
import { newExchange } from "./recalled.ts";
import { allBlocks, lastCursor, storedIds, type StoredSession } from "./stored_session.ts";
import { describeTranscript, isCursorIn, type Transcript } from "./transcript.ts";

/**
 * When a stored session gets a turn that is newer than this, the other sessions are not searched for it: no fork can
 * have stored it first.
 */
const LIVE_MS = 10 * 60_000;

function stateAtStart(transcript: Transcript, file: OpenTranscript): ReadState {
  return {
    session: transcript.id,
    usedIds: new Set(),
    previousId: "",
    time: transcript.created ?? file.modified ?? Date.now(),
    isPartial: false,
    storedTo: -1,
    exchange: newExchange(),
    // A file that a rewind began continues a conversation, and need not have a prompt.
    hasUser: transcript.undoes !== undefined,
    hasReply: false,
    damagedLines: 0,
  };
}

function readDrafts(
  { host }: Transcript,
  file: OpenTranscript,
  lines: Iterable<TranscriptRecord>,
  state: ReadState,
): Generator<Draft> {
  const { reader, timeOf } = TRANSCRIPTS[host];
  return draftsOf(lines, { eventsOf: reader(rowsOf(file)), timeOf }, state);
}

/** The ids of the turns in another file of a session that were undone by the rewind which began this transcript. */
function undoneIn(path: string, { host, id, created = 0, undoes }: Transcript): string[] {
  const ids: string[] = [];
  try {
    const earlier = describeTranscript(path, host)!;
    if (earlier.id !== id || (earlier.created ?? 0) >= created) return [];
    using file = TRANSCRIPTS[host].open(path);
    let isUndone = false;
    const lines = file.lines().map((line) => (isUndone = Boolean(line.row && undoes?.(line.row)), line));
    for (const draft of readDrafts(earlier, file, lines, stateAtStart(earlier, file))) {
      if (isUndone && "text" in draft) ids.push(draft.id);
    }
  } catch (error) {
    // A damaged file is reported by its own capture, and must not hold up the session's later turns.
    if (!(error instanceof TranscriptError)) throw error;
  }
  return ids;
}

/**
 * For a host that erases undone turns, the rewind that undoes the stored turns which its transcript has lost, and
 * restores the undone ones that are back in it.
 */
function erasedTurns(transcript: Transcript, file: OpenTranscript, blocks: Block[]): Draft[] {
  const standing = new Set(
    readDrafts(transcript, file, file.lines(), stateAtStart(transcript, file)).map(({ id }) => id),
  );
  const time = file.modified ?? Date.now();
  // An older copy of the transcript lacks the later turns too.
  const turns = turnsOf(blocks).filter((turn) => Date.parse(turn.time) <= time);
  const undone = turns.filter(({ id, undone }) => !undone && !standing.has(id)).map(({ id }) => id);
  const restored = turns.filter(({ id, undone }) => undone && standing.has(id)).map(({ id }) => id);
  if (undone.length + restored.length === 0) return [];
  return [{ kind: "rewind", id: fingerprint(`rewind ${time} ${undone} ${restored}`), time, undone, restored }];
}

/** The drafts in a transcript that are neither stored nor forgotten. `state` is updated as they are consumed. */
export function unstoredDrafts(
  lookup: SessionLookup,
  transcript: Transcript,
  file: OpenTranscript,
  stored: StoredSession,
): { drafts: Iterable<Draft>; state: ReadState } {
  const ids = storedIds(stored);
  const state = stateAtStart(transcript, file);
  const cursor = lastCursor(stored.blocks);
  const isResumed = cursor !== undefined && isCursorIn(file, cursor);
  let from = 0;
  if (isResumed) {
    const last = stored.blocks.findLast((block) => "time" in block ? !block.mark.early : block.kind === "mark");
    const resumed = { usedIds: ids, previousId: last?.mark.id ?? "", cursor, storedTo: parseInt(cursor) };
    Object.assign(state, { ...resumed, isPartial: true, hasUser: true });
    // Reading starts at the last prompt, because a row's meaning can depend on those since: an answer on its question,
    // and a reply on what was recalled.
    const prompt = stored.blocks.findLast(({ kind }) => kind === "user")?.mark.read;
    from = parseInt(prompt && isCursorIn(file, prompt) ? prompt : cursor);
  }
  function* everyDraft(): Generator<Draft> {
    const id = fingerprint(`rewind ${transcript.id} ${transcript.created}`);
    const { filesOf, erasesUndone } = TRANSCRIPTS[transcript.host];
    // An undo erases the end of a transcript, and so the cursor's line. A redo brings that line back.
    const endsUndone = stored.blocks.findLast(({ kind }) => kind !== "title")?.kind === "rewind";
    if (erasesUndone && stored.blocks.length > 0 && (!isResumed || endsUndone)) {
      yield* erasedTurns(transcript, file, allBlocks(lookup.home, stored));
    }
    const others = transcript.undoes && filesOf && !ids.has(id) ? filesOf(transcript.id, transcript.path) : [];
    const undone = [...new Set(others.flatMap((path) => undoneIn(path, transcript)))];
    if (undone.length > 0) yield { kind: "rewind", id, time: state.time, undone, restored: [] };
    yield* readDrafts(transcript, file, file.lines(from), state);
    if (state.stoppedAt === undefined) return;
    // Which turns a rewind undoes depends on all that came before it.
    Object.assign(state, { isPartial: false, usedIds: new Set(), previousId: "", storedTo: state.stoppedAt - 1 });
    yield* readDrafts(transcript, file, file.lines(), state);
  }
  const forgottenAt = lookup.forgottenAt(stored.key);
  function* drafts(): Generator<Draft> {
    for (const draft of everyDraft()) {
      if (ids.has(draft.id) || draft.time <= forgottenAt) continue;
      const isLive = isResumed && Math.abs(Date.now() - draft.time) < LIVE_MS;
      if (!isLive && lookup.hasBlock(draft.id, draft.time, file.born)) continue;
      ids.add(draft.id);
      yield draft;
    }
  }
  return { drafts: drafts(), state };
}
