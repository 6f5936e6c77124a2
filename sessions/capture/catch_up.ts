/** Captures the turns that the hosts' hooks have missed in this home and its linked folders. @module */
import { OutOfTime, timeLeft } from "../../home/deadline.ts";
import { bareHome, type Home } from "../../home/home.ts";
import type { HostName } from "../../hosts/mod.ts";
import { TRANSCRIPTS } from "../../hosts/transcripts.ts";
import { SessionLookup } from "../lookup.ts";
import { isBookmarkCurrent, readBookmark } from "./bookmark.ts";
import { openRecorder, type Recorder } from "./capture.ts";
import { readStoredSession } from "./stored_session.ts";
import { saveSurvey, survey } from "./survey.ts";
import { captureAndCount, type CaptureTotals } from "./totals.ts";
import { parentsFirst, type Transcript } from "./transcript.ts";
import { unstoredDrafts } from "./unstored.ts";
import type { WatchList } from "./watch_list.ts";

/** What a catch-up did. */
export interface CatchUpResult {
  /** How many sessions got new turns, and how many turns. */
  sessions: number;
  turns: number;
  /** It is false when time ran out. The next catch-up continues from there. */
  isComplete: boolean;
  problems: string[];
}

/** Transcripts are captured in rounds of this size, newest first. Within a round, a parent goes before its fork. */
const ROUND_SIZE = 20;

function inRounds<T extends Transcript>(newestFirst: T[]): T[] {
  return newestFirst.flatMap((_, at) =>
    at % ROUND_SIZE === 0 ? parentsFirst(newestFirst.slice(at, at + ROUND_SIZE)) : []
  );
}

/**
 * Captures this home's missed turns, newest first. After `budgetMs` it starts no further transcript, and at a hook's
 * deadline it stops within one. Given a `recent` watch list, it looks only at those transcripts and at new ones.
 */
export async function catchUp(home: Home, budgetMs = 30_000, recent?: WatchList): Promise<CatchUpResult> {
  const [start, allowed] = [performance.now(), Math.min(budgetMs, timeLeft())];
  const surveyed = survey(home, start + allowed / 2, recent);
  const { changed, stamps, problems } = surveyed;
  const totals: CaptureTotals = { sessions: 0, turns: 0, errors: problems, warnings: problems };
  let recorder: Recorder | undefined;
  try {
    for (const transcript of inRounds(changed)) {
      const bookmark = readBookmark(home, transcript.path);
      if (!isBookmarkCurrent(home, bookmark, transcript.stamp)) {
        // The pause lets the server answer calls.
        if (recorder) await new Promise((resolve) => setTimeout(resolve));
        if (recorder && performance.now() > start + allowed) break;
        await captureAndCount(totals, recorder ??= await openRecorder(home), transcript, { hint: bookmark.path });
      }
      stamps[transcript.path] = transcript.stamp;
    }
  } catch (error) {
    // Without a deadline, this is a lock that has been held for a whole minute.
    if (!(error instanceof OutOfTime) || timeLeft() === Infinity) throw error;
  }
  const isComplete = surveyed.isComplete && changed.every(({ path }) => path in stamps);
  saveSurvey(home, surveyed, isComplete);
  return { sessions: totals.sessions, turns: totals.turns, isComplete, problems };
}

/** This home's sessions that have turns which are not stored. It writes nothing. */
export function uncapturedSessions(home: Home): { host: HostName; id: string; transcript: string }[] {
  const lookup = new SessionLookup(bareHome(home.root));
  return survey(home, Infinity).changed.filter((transcript) => {
    using file = TRANSCRIPTS[transcript.host].open(transcript.path);
    const stored = readStoredSession(lookup, transcript, transcript.id);
    for (const draft of unstoredDrafts(lookup, transcript, file, stored).drafts) if ("text" in draft) return true;
    return false;
  }).map(({ host, id, path }) => ({ host, id, transcript: path }));
}
