/** Stores what is new in one transcript, exactly once. @module */
import { bareHome, type Home } from "../../home/home.ts";
import { timeZone } from "../../home/identity.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { counted } from "../../home/text.ts";
import { TRANSCRIPTS } from "../../hosts/transcripts.ts";
import { appendBlocks, createSession } from "../append.ts";
import { Archive } from "../archive.ts";
import { withSessionsLock } from "../edit.ts";
import type { Block } from "../format.ts";
import { sessionPath } from "../names.ts";
import { noteContinued } from "../recent.ts";
import type { Draft, Reading } from "./drafts.ts";
import { earlyBlock, type Ending, endsWith, follow, unlessEarly } from "./early_reply.ts";
import type { Transcript } from "./transcript.ts";
import { readStored, type Stored, unstored } from "./unstored.ts";
import { usesOf, workLine } from "./work_line.ts";

/** How much text is held before it is written. */
const BATCH_CHARACTERS = 128 * 1024;
/** What a block counts for besides its text. Thousands of short ones, held together, would swell the heap. */
const BLOCK_CHARACTERS = 256;

/** What a run of captures shares. */
export interface Recorder {
  archive: Archive;
  redact: Redact;
  /** A time in milliseconds, as ISO 8601 at the user's offset. */
  local(time: number): string;
}

/** What a hook knows besides the transcript. */
export interface CaptureOptions {
  session?: string;
  /** Where the session's file was last time. */
  hint?: string;
  /** The reply that the session should end with. */
  reply?: string;
  /** Whether to store that reply if the transcript lacks it. */
  isLastTry?: boolean;
}

/** What a capture did. */
export interface Captured {
  /** The session's file, if it has one. */
  path?: string;
  turns: number;
  lacksReply: boolean;
  /** What is wrong with the transcript. */
  problems: string[];
}

/** Formatting a time is slow, so that is done once a minute, and the zone's offset is asked once in fifteen. */
function localTimes(zone: string): Recorder["local"] {
  let known = { quarter: NaN, offset: "", shift: 0 };
  let [minute, start] = [NaN, ""];
  return (time) => {
    const quarter = Math.floor(time / 900_000);
    if (quarter !== known.quarter) {
      const { offset, offsetNanoseconds } = Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(zone);
      known = { quarter, offset, shift: offsetNanoseconds / 1e6 };
    }
    const second = Math.floor((time + known.shift) / 1000);
    if (Math.floor(second / 60) !== minute) {
      [minute, start] = [Math.floor(second / 60), new Date(second * 1000).toISOString().slice(0, 17)];
    }
    return start + String(second - minute * 60).padStart(2, "0") + known.offset;
  };
}

/** Prepares to capture into a home. Throws where the secret store is hidden. */
export async function openRecorder({ root }: Home): Promise<Recorder> {
  // The user's path rules are for the agent, and must not stop the record.
  const home = bareHome(root);
  return {
    archive: new Archive(home),
    redact: await loadRedactor(home, "store"),
    local: localTimes(timeZone(home)),
  };
}

async function blockOf(draft: Draft, cwd: string, { redact, local }: Recorder): Promise<Block> {
  const mark = { id: draft.id, read: draft.read };
  if (draft.kind !== "work") return { kind: draft.kind, mark, time: local(draft.time), text: await redact(draft.text) };
  const text = await workLine(draft.steps, cwd, redact);
  return text ? { kind: "work", mark: { ...mark, uses: usesOf(draft.steps) }, text } : { kind: "mark", mark };
}

async function write(
  { archive, redact }: Recorder,
  from: Transcript,
  stored: Stored,
  blocks: Block[],
  isLast: boolean,
): Promise<void> {
  const first = blocks.find((block) => "time" in block);
  if (stored.path) {
    appendBlocks(archive.home, stored.path, blocks, isLast);
    if (isLast) noteContinued(archive.home, stored.path);
  } else if (first) {
    const header = { id: stored.id, host: from.host, started: first.time, cwd: await redact(from.cwd ?? "") };
    stored.path = sessionPath(header);
    archive.noteSession(stored.key, stored.path);
    createSession(archive.home, { ...header, path: stored.path }, blocks);
  }
  for (const { mark } of stored.path ? blocks : []) archive.noteBlock(mark.id);
}

function problemsOf({ path }: Transcript, { damagedLines, hasReply, hasUser }: Reading): string[] {
  const problems = [];
  if (damagedLines > 0) problems.push(`Passed over ${counted(damagedLines, "damaged line")} in ${path}.`);
  if (hasReply && !hasUser) {
    problems.push(
      `Found replies but no user turn in ${path}, so nothing was stored. ` +
        "The host's format may have changed: update Kevin, then run `kevin import`.",
    );
  }
  return problems;
}

async function captureLocked(recorder: Recorder, transcript: Transcript, options: CaptureOptions): Promise<Captured> {
  using file = TRANSCRIPTS[transcript.host].open(transcript.path);
  recorder.archive.refresh();
  const stored = readStored(recorder.archive, transcript.host, options.session ?? transcript.id, options.hint);
  const { drafts, reading } = unstored(recorder.archive, transcript, file, stored);
  const ending: Ending = { awaited: [] };
  for (const block of stored.blocks) follow(ending, block);
  let [batch, size, turns] = [[] as Block[], 0, 0];
  const add = (block: Block): void => {
    follow(ending, block);
    batch.push(block);
    size += BLOCK_CHARACTERS + ("text" in block ? block.text.length : 0);
    if ("time" in block) turns++;
  };
  for (const draft of drafts) {
    if (size >= BATCH_CHARACTERS && reading.hasUser) {
      await write(recorder, transcript, stored, batch, false);
      [batch, size] = [[], 0];
    }
    add(unlessEarly(ending, await blockOf(draft, transcript.cwd ?? "", recorder)));
  }
  const problems = problemsOf(transcript, reading);
  // With no prompt the cursor must not move, so that a Kevin that knows the format can still find them.
  if (!reading.hasUser) return { path: stored.path, turns: 0, lacksReply: options.reply !== undefined, problems };
  const reply = options.reply && await recorder.redact(options.reply);
  const early = reply && options.isLastTry && !endsWith(ending, reply) &&
    earlyBlock(ending, reply, recorder.local(Date.now()));
  if (early) add(early);
  if (batch.length > 0) await write(recorder, transcript, stored, batch, true);
  return { path: stored.path, turns, lacksReply: Boolean(reply && !endsWith(ending, reply)), problems };
}

/** Appends a transcript's new turns, redacted, to its session's file. A subagent's transcript has none. */
export function capture(recorder: Recorder, transcript: Transcript, options: CaptureOptions = {}): Promise<Captured> {
  if (transcript.isSubagent) return Promise.resolve({ turns: 0, lacksReply: false, problems: [] });
  return withSessionsLock(recorder.archive.home, () => captureLocked(recorder, transcript, options));
}
