/** Captures what either host's hooks have missed in this home. @module */
import { bareHome, type Home } from "../../home/home.ts";
import { isObject } from "../../home/json.ts";
import type { HostName } from "../../hosts/mod.ts";
import { TranscriptError } from "../../hosts/transcript.ts";
import { findTranscripts, TRANSCRIPTS } from "../../hosts/transcripts.ts";
import { Archive } from "../archive.ts";
import { type Bookmark, bookmarkName, isBookmarked, readDerived, stampOf, writeDerived } from "./bookmark.ts";
import { openRecorder, type Recorder } from "./capture.ts";
import { belongsTo } from "./launch_folder.ts";
import { captureInto, type Tally } from "./tally.ts";
import { describeTranscript, parentsFirst, type Transcript } from "./transcript.ts";
import { readStored, unstored } from "./unstored.ts";
import { placesOf, type Stamped, watch } from "./watch_list.ts";

/** In the ledger, in place of a stamp: launched elsewhere, or a subagent's. That never changes. */
const FOREIGN = "-";

/** What a catch-up did. */
export interface CaughtUp {
  /** How many sessions got new turns, and how many turns. */
  sessions: number;
  turns: number;
  /** False when time ran out. The next catch-up goes on from there. */
  isComplete: boolean;
  problems: string[];
}

interface Ledger {
  places: string;
  /** Each transcript's stamp when it was last dealt with. */
  stamps: Record<string, string>;
}

interface Survey extends ReturnType<typeof findTranscripts> {
  stamps: Record<string, string>;
  /** This home's transcripts that have changed, newest first. */
  changed: (Transcript & Stamped)[];
  isComplete: boolean;
  problems: string[];
}

function survey(home: Home, deadline: number): Survey {
  const ledger = readDerived<Ledger>(home, "ledger");
  const known = ledger?.places === placesOf(home) && isObject(ledger.stamps) ? ledger.stamps : {};
  const result: Survey = { ...findTranscripts(home.root), stamps: {}, changed: [], isComplete: true, problems: [] };
  const unknown: (Stamped & { host: HostName })[] = [];
  for (const { host, path } of result.files) {
    const stamp = known[path] === FOREIGN ? FOREIGN : stampOf(path);
    if (stamp === known[path]) result.stamps[path] = stamp;
    else if (stamp) unknown.push({ host, path, stamp });
  }
  for (const { host, path, stamp } of unknown.sort((a, b) => parseInt(b.stamp) - parseInt(a.stamp))) {
    if (performance.now() > deadline) return { ...result, isComplete: false };
    try {
      const transcript = describeTranscript(path, host)!;
      // One that names no folder yet is looked at again when it has grown.
      if (!transcript.cwd) result.stamps[path] = stamp;
      else if (transcript.isSubagent || !belongsTo(transcript.cwd, home.root)) result.stamps[path] = FOREIGN;
      else result.changed.push({ ...transcript, stamp });
    } catch (error) {
      if (!(error instanceof TranscriptError)) throw error;
      result.problems.push(error.message);
      result.stamps[path] = stamp;
    }
  }
  return result;
}

/** How many transcripts are captured together. The newest go first, and among them a parent before its fork. */
const ROUND = 20;

function inRounds<T extends Transcript>(newestFirst: T[]): T[] {
  return newestFirst.flatMap((_, at) => at % ROUND === 0 ? parentsFirst(newestFirst.slice(at, at + ROUND)) : []);
}

/** Captures this home's uncaptured turns in both hosts, newest first, and starts on no more after `budgetMs`. */
export async function catchUp(home: Home, budgetMs = 30_000): Promise<CaughtUp> {
  const deadline = performance.now() + budgetMs;
  const { changed, stamps, folders, problems, ...surveyed } = survey(home, performance.now() + budgetMs / 2);
  const tally: Tally = { sessions: 0, turns: 0, errors: problems, warnings: problems };
  let recorder: Recorder | undefined;
  for (const transcript of inRounds(changed)) {
    const bookmark = readDerived<Bookmark>(home, bookmarkName(transcript.path));
    if (!isBookmarked(home, bookmark, transcript.stamp)) {
      if (recorder && performance.now() > deadline) break;
      await captureInto(tally, recorder ??= await openRecorder(home), transcript, { hint: bookmark?.path });
    }
    stamps[transcript.path] = transcript.stamp;
  }
  writeDerived(home, "ledger", { places: placesOf(home), stamps } satisfies Ledger);
  const isComplete = surveyed.isComplete && changed.every(({ path }) => path in stamps);
  if (isComplete) {
    const own = Object.entries(stamps).flatMap(([path, stamp]) => stamp === FOREIGN ? [] : [{ path, stamp }]);
    const stamped = (leaves: boolean): Stamped[] =>
      folders.filter(({ isLeaf }) => isLeaf === leaves).map(({ path, info }) => ({
        path,
        stamp: info ? `${info.mtime?.getTime()} ${info.size}` : "",
      }));
    watch(home, stamped(false), stamped(true), own);
  }
  return { sessions: tally.sessions, turns: tally.turns, isComplete, problems };
}

/** This home's sessions that have turns which are not stored. It writes nothing. */
export function uncapturedSessions(home: Home): { host: HostName; id: string; transcript: string }[] {
  const archive = new Archive(bareHome(home.root));
  return survey(home, Infinity).changed.filter((transcript) => {
    using file = TRANSCRIPTS[transcript.host].open(transcript.path);
    const stored = readStored(archive, transcript.host, transcript.id);
    for (const { kind } of unstored(archive, transcript, file, stored).drafts) if (kind !== "work") return true;
    return false;
  }).map(({ host, id, path }) => ({ host, id, transcript: path }));
}
