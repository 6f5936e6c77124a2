/** Captures the turns that the hosts' hooks have missed in this home and its linked folders. @module */
import { readJson, writeCache } from "../../home/derived_files.ts";
import { stat } from "../../home/disk.ts";
import { bareHome, type Home } from "../../home/home.ts";
import { isObject } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { foldersOf, linkFinder, readLinks } from "../../home/links.ts";
import { afterMoves, readMoves } from "../../home/moves.ts";
import type { HostName } from "../../hosts/mod.ts";
import { type TranscriptCandidates, TranscriptError } from "../../hosts/transcript.ts";
import { findTranscripts, TRANSCRIPTS, transcriptVersion } from "../../hosts/transcripts.ts";
import { SessionLookup } from "../lookup.ts";
import { isBookmarkCurrent, readBookmark } from "./bookmark.ts";
import { openRecorder, type Recorder } from "./capture.ts";
import { belongsTo } from "./launch_folder.ts";
import { captureAndCount, type CaptureTotals } from "./totals.ts";
import { describeTranscript, parentsFirst, type Transcript } from "./transcript.ts";
import { readStoredSession, unstoredDrafts } from "./unstored.ts";
import { byNewest, searchKey, type SeenPath, seenPath, writeWatchList } from "./watch_list.ts";

const LEDGER = `${LAYOUT.cache}/sessions/ledger.json`;
/** This replaces the stamp of a subagent's or another folder's transcript, which is then never read again. */
const FOREIGN = "-";

/** What a catch-up did. */
export interface CatchUpResult {
  /** How many sessions got new turns, and how many turns. */
  sessions: number;
  turns: number;
  /** It is false when time ran out. The next catch-up continues from there. */
  isComplete: boolean;
  problems: string[];
}

/** A cache of the transcripts that earlier catch-ups have handled. */
interface Ledger {
  searchKey: string;
  /** Each transcript's stamp when it was last handled, by path. */
  stamps: Record<string, number | typeof FOREIGN>;
}

interface Survey {
  folders: TranscriptCandidates["folders"];
  /** The transcripts that exist, apart from those that were already known to be foreign. */
  seen: (SeenPath & { host: HostName })[];
  /** The stamps of the transcripts that need no capture. */
  stamps: Ledger["stamps"];
  /** This home's transcripts that have changed, newest first. */
  changed: (Transcript & { stamp: number })[];
  isComplete: boolean;
  problems: string[];
}

/** The ledger's stamps. Which transcripts are foreign depends on the search, but one that was captured stays so. */
function knownStamps(home: Home): Record<string, unknown> {
  const ledger = readJson<Partial<Ledger>>(home, LEDGER);
  if (!isObject(ledger?.stamps)) return {};
  if (ledger.searchKey === searchKey(home)) return ledger.stamps;
  return Object.fromEntries(Object.entries(ledger.stamps).filter(([, stamp]) => stamp !== FOREIGN));
}

/** Compares the hosts' transcripts with the ledger, and reads the first rows of those that differ. */
function survey(home: Home, deadline: number): Survey {
  const [known, moves] = [knownStamps(home), readMoves(home.root)];
  const links = readLinks();
  const findLink = linkFinder(links);
  const linked = links.filter((link) => link.home === home.root).flatMap(foldersOf);
  const { files, folders } = findTranscripts(home.root, ...linked, ...moves.map(({ from }) => from));
  const result: Survey = { folders, seen: [], stamps: {}, changed: [], isComplete: true, problems: [] };
  for (const { host, path } of files) {
    if (known[path] === FOREIGN) {
      result.stamps[path] = FOREIGN;
      continue;
    }
    const seen = { path, ...transcriptVersion(host, path) };
    // Version 0.1.0 wrote the second form. Without it, an upgrade would bring back session files that the user deleted.
    const hasOldForm = typeof known[path] === "string" && known[path] === `${seen.mtime} ${stat(path)?.size}`;
    if (known[path] === seen.stamp || hasOldForm) result.stamps[path] = seen.stamp;
    if (seen.stamp) result.seen.push({ ...seen, host });
  }
  for (
    const { host, path, stamp, mtime } of result.seen.filter(({ path }) => !(path in result.stamps)).sort(byNewest)
  ) {
    if (performance.now() > deadline) return { ...result, isComplete: false };
    try {
      const transcript = describeTranscript(path, host)!;
      const folder = afterMoves(transcript.cwd ?? "", transcript.created ?? mtime, moves, home.root);
      const link = findLink(folder);
      const isOwn = link ? link.home === home.root : belongsTo(folder, home.root);
      // A transcript that does not name its folder yet, or that is older than its link, is read again when it has grown.
      if (!transcript.cwd || (link && isOwn && mtime < link.since)) result.stamps[path] = stamp;
      else if (transcript.isSubagent || !isOwn) result.stamps[path] = FOREIGN;
      else result.changed.push({ ...transcript, stamp });
    } catch (error) {
      if (!(error instanceof TranscriptError)) throw error;
      result.problems.push(error.message);
      result.stamps[path] = stamp;
    }
  }
  return result;
}

/** Transcripts are captured in rounds of this size, newest first. Within a round, a parent goes before its fork. */
const ROUND_SIZE = 20;

function inRounds<T extends Transcript>(newestFirst: T[]): T[] {
  return newestFirst.flatMap((_, at) =>
    at % ROUND_SIZE === 0 ? parentsFirst(newestFirst.slice(at, at + ROUND_SIZE)) : []
  );
}

/** Captures this home's missed turns, newest first. After `budgetMs` it starts no further transcript. */
export async function catchUp(home: Home, budgetMs = 30_000): Promise<CatchUpResult> {
  const deadline = performance.now() + budgetMs;
  const { changed, stamps, folders, seen, problems, ...surveyed } = survey(home, performance.now() + budgetMs / 2);
  const totals: CaptureTotals = { sessions: 0, turns: 0, errors: problems, warnings: problems };
  let recorder: Recorder | undefined;
  for (const transcript of inRounds(changed)) {
    const bookmark = readBookmark(home, transcript.path);
    if (!isBookmarkCurrent(home, bookmark, transcript.stamp)) {
      if (recorder && performance.now() > deadline) break;
      await captureAndCount(totals, recorder ??= await openRecorder(home), transcript, { hint: bookmark.path });
    }
    stamps[transcript.path] = transcript.stamp;
  }
  writeCache(home, LEDGER, { searchKey: searchKey(home), stamps } satisfies Ledger);
  const isComplete = surveyed.isComplete && changed.every(({ path }) => path in stamps);
  if (isComplete) {
    const seenFolders = (areLeaves: boolean): SeenPath[] =>
      folders.filter(({ isLeaf }) => isLeaf === areLeaves).map(({ path, info }) => seenPath(path, info));
    const files = seen.filter(({ host, path }) => stamps[path] !== FOREIGN && !TRANSCRIPTS[host].database);
    writeWatchList(home, seenFolders(false), seenFolders(true), files);
  }
  return { sessions: totals.sessions, turns: totals.turns, isComplete, problems };
}

/** This home's sessions that have turns which are not stored. It writes nothing. */
export function uncapturedSessions(home: Home): { host: HostName; id: string; transcript: string }[] {
  const lookup = new SessionLookup(bareHome(home.root));
  return survey(home, Infinity).changed.filter((transcript) => {
    using file = TRANSCRIPTS[transcript.host].open(transcript.path);
    const stored = readStoredSession(lookup, transcript.host, transcript.id);
    for (const draft of unstoredDrafts(lookup, transcript, file, stored).drafts) if ("text" in draft) return true;
    return false;
  }).map(({ host, id, path }) => ({ host, id, transcript: path }));
}
