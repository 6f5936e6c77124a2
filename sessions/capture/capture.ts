/** Stores what is new in one transcript, exactly once. @module */
import { OutOfTime, timeLeft } from "../../home/deadline.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { bareHome, type Home } from "../../home/home.ts";
import { timeZone } from "../../home/identity.ts";
import { linkFinder, readLinks } from "../../home/links.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { withoutRepeats } from "../../home/redaction/private.ts";
import { clip, counted, oneLine } from "../../home/text.ts";
import { TRANSCRIPTS } from "../../hosts/transcripts.ts";
import { appendBlocks, createSession } from "../append.ts";
import { withSessionsLock } from "../edit.ts";
import { type Block, joinProjects, splitProjects } from "../format.ts";
import { SessionLookup } from "../lookup.ts";
import { sessionPath } from "../names.ts";
import { recordContinued } from "../recent.ts";
import type { Draft, ReadState } from "./drafts.ts";
import { advanceTail, confirmIfEarly, earlyReplyBlock, endsWithReply, type SessionTail } from "./early_reply.ts";
import { type Exchange, retoldIn } from "./recalled.ts";
import { lastTitle, readStoredSession, type StoredSession, writeOutline } from "./stored_session.ts";
import type { Transcript } from "./transcript.ts";
import { unstoredDrafts } from "./unstored.ts";
import { usesOf, workLine } from "./work_line.ts";
import { workProjects } from "./work_projects.ts";
import { worktreeLaunches } from "./worktree_launches.ts";

/** How much text is buffered before it is written. */
const BATCH_CHARACTERS = 128 * 1024;
/** The overhead that each block adds to a batch's size. Without it, thousands of short blocks would fill the heap. */
const BLOCK_CHARACTERS = 256;
const MAX_TITLE_LENGTH = 200;

/** The state that a series of captures shares. */
export interface Recorder {
  lookup: SessionLookup;
  redact: Redact;
  /** A time in milliseconds, as ISO 8601 at the user's offset. */
  localTime(time: number): string;
  /** The project of a path in one of the home's linked folders. It is absent when the home has none. */
  projectOf?(path: string): string | undefined;
}

/** What a hook knows besides the transcript. */
export interface CaptureOptions {
  session?: string;
  /** The path that the session's file had last time, which saves a search. */
  hint?: string;
  /** The reply that the session should end with. */
  reply?: string;
  /** Whether to store that reply if the transcript lacks it. */
  isLastTry?: boolean;
}

/** What a capture did. */
export interface CaptureResult {
  /** The session's file, if it has one. */
  path?: string;
  turns: number;
  lacksReply: boolean;
  /** What is wrong with the transcript. */
  problems: string[];
}

/** Formatting is slow, so this caches the date for each minute and the zone's offset for each quarter hour. */
function localTimeFormatter(zone: string): Recorder["localTime"] {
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

function projectFinder(home: Home): Recorder["projectOf"] {
  const links = readLinks();
  if (!links.some((link) => link.home === home.root)) return undefined;
  const [findLink, launches] = [linkFinder(links), worktreeLaunches(home, links)];
  return (path) => {
    const link = findLink(path) ?? launches.find(({ folder }) => folder === path)?.link;
    return link?.home === home.root ? link.project : undefined;
  };
}

/** The reply that a host passes to the hook is usually the turn that has just been redacted. */
function rememberingLast(redact: Redact): Redact {
  let last: [text: string, redacted: Promise<string>] | undefined;
  return (text) => (last = last?.[0] === text ? last : [text, redact(text)])[1];
}

/** Prepares to capture into a home. Throws where the secret store is hidden. */
export async function openRecorder({ root }: Home): Promise<Recorder> {
  // The user's deny rules are for the agent, and must not stop a capture.
  const home = bareHome(root);
  return {
    lookup: new SessionLookup(home, true),
    redact: rememberingLast(await loadRedactor(home, "store")),
    localTime: localTimeFormatter(timeZone(home)),
    projectOf: projectFinder(home),
  };
}

/** Redacts what the agent said or did in an exchange, which may repeat the prompt's private text without its tags. */
function forAgent(redact: Redact, { prompt }: Exchange): Redact {
  return async (text) => withoutRepeats(await redact(text), prompt);
}

async function blockOf(
  draft: Draft,
  cwd: string,
  exchange: Exchange,
  { redact, localTime, projectOf }: Recorder,
): Promise<Block> {
  const mark = { id: draft.id, read: draft.read };
  if (draft.kind === "rewind") {
    const { undone, restored } = draft;
    const text = counted(undone.length, "earlier turn") +
      (restored.length > 0 ? `, and returned to ${counted(restored.length, "undone turn")}.` : ".");
    return { kind: "rewind", mark: { ...mark, undone: undone.join(), restored: restored.join() }, text };
  }
  if (draft.kind !== "work") {
    const text = await (draft.kind === "user" ? redact : forAgent(redact, exchange))(draft.text);
    const retold = draft.kind === "assistant" ? retoldIn(text, exchange) : undefined;
    return { kind: draft.kind, mark: { ...mark, retold }, time: localTime(draft.time), text };
  }
  const text = await workLine(draft.steps, cwd, forAgent(redact, exchange));
  if (!text) return { kind: "mark", mark };
  const projects = projectOf ? workProjects(draft.steps, cwd, projectOf).filter((name) => name !== projectOf(cwd)) : [];
  return { kind: "work", mark: { ...mark, uses: usesOf(draft.steps), projects: joinProjects(projects) }, text };
}

/** The block for the user's name for a session, or `undefined` when that is stored already. */
async function titleBlock(name: string, stored: StoredSession, redact: Redact): Promise<Block | undefined> {
  const last = lastTitle(stored);
  const named = fingerprint(name).slice(0, 4);
  if (named === last?.named) return undefined;
  const mark = { id: fingerprint(`title ${last?.id ?? stored.key} ${named}`), named };
  return { kind: "title", mark, text: clip(oneLine(await redact(name)), MAX_TITLE_LENGTH) };
}

async function writeBatch(
  { lookup, redact, projectOf }: Recorder,
  from: Transcript,
  stored: StoredSession,
  blocks: Block[],
  isLast: boolean,
): Promise<void> {
  const first = blocks.find((block) => "time" in block);
  const project = projectOf?.(from.cwd ?? "");
  if (stored.path) {
    appendBlocks(lookup.home, stored.path, blocks, isLast);
    if (isLast) recordContinued(lookup.home, stored.path);
    const worked = blocks.flatMap(({ mark }) => mark.projects ? splitProjects(mark.projects) : []);
    for (const name of new Set([project, ...worked])) if (name) recordContinued(lookup.home, stored.path, name);
  } else if (first) {
    const header = { id: stored.id, host: from.host, started: first.time, cwd: await redact(from.cwd ?? ""), project };
    stored.path = sessionPath(header);
    lookup.addSession(stored.key, stored.path);
    createSession(lookup.home, { ...header, path: stored.path }, blocks);
  }
  for (const { mark } of stored.path ? blocks : []) lookup.addBlock(mark.id);
}

function problemsOf({ path }: Transcript, { damagedLines, hasReply, hasUser }: ReadState): string[] {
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

async function captureLocked(
  recorder: Recorder,
  transcript: Transcript,
  options: CaptureOptions,
): Promise<CaptureResult> {
  using file = TRANSCRIPTS[transcript.host].open(transcript.path);
  recorder.lookup.refresh();
  const stored = readStoredSession(recorder.lookup, transcript, options.session ?? transcript.id, options.hint);
  const { drafts, state } = unstoredDrafts(recorder.lookup, transcript, file, stored);
  const tail: SessionTail = { pending: [] };
  for (const block of stored.blocks) advanceTail(tail, block);
  let [batch, size, turns, isOneBatch] = [[] as Block[], 0, 0, true];
  const add = (block: Block): void => {
    advanceTail(tail, block);
    batch.push(block);
    size += BLOCK_CHARACTERS + ("text" in block ? block.text.length : 0);
    if ("time" in block) turns++;
  };
  for (const draft of drafts) {
    if (size >= BATCH_CHARACTERS && state.hasUser) {
      await writeBatch(recorder, transcript, stored, batch, false);
      if (timeLeft() < 0) throw new OutOfTime(`There was no time to capture all of ${transcript.path}.`);
      [batch, size, isOneBatch] = [[], 0, false];
    }
    add(confirmIfEarly(tail, await blockOf(draft, transcript.cwd ?? "", state.exchange, recorder)));
  }
  const problems = problemsOf(transcript, state);
  // If no prompt was recognised, nothing is stored. The cursor then stays put, so that a newer Kevin can read the
  // turns.
  if (!state.hasUser) return { path: stored.path, turns: 0, lacksReply: options.reply !== undefined, problems };
  const reply = options.reply && await forAgent(recorder.redact, state.exchange)(options.reply);
  const early = reply && options.isLastTry && !endsWithReply(tail, reply) &&
    earlyReplyBlock(tail, reply, recorder.localTime(Date.now()));
  if (early) add({ ...early, mark: { ...early.mark, retold: retoldIn(reply, state.exchange) } });
  const name = TRANSCRIPTS[transcript.host].titleOf?.(stored.id) ?? state.title;
  // Hosts repeat a name on each resume, which would bring back that of a forgotten session.
  const title = name && !recorder.lookup.forgottenAt(stored.key) && await titleBlock(name, stored, recorder.redact);
  if (title) add(title);
  if (batch.length > 0) await writeBatch(recorder, transcript, stored, batch, true);
  if (isOneBatch) writeOutline(recorder.lookup.home, stored, batch);
  return { path: stored.path, turns, lacksReply: Boolean(reply && !endsWithReply(tail, reply)), problems };
}

/**
 * Appends a transcript's new turns, redacted, to its session's file. A subagent's transcript has none. At a
 * hook's deadline it throws `OutOfTime`, and the next capture goes on from the last block that was stored.
 */
export function captureTranscript(
  recorder: Recorder,
  transcript: Transcript,
  options: CaptureOptions = {},
): Promise<CaptureResult> {
  if (transcript.isSubagent) return Promise.resolve({ turns: 0, lacksReply: false, problems: [] });
  return withSessionsLock(recorder.lookup.home, () => captureLocked(recorder, transcript, options));
}
