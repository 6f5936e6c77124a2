/** Finds the transcripts of a home and its linked folders that have changed since the last catch-up. @module */
import { readJson, writeCache } from "../../home/derived_files.ts";
import { isWithin, stat } from "../../home/disk.ts";
import { fileStamp, isSettled } from "../../home/file_stamp.ts";
import type { Home } from "../../home/home.ts";
import { isObject } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { foldersOf, linkFinder, readLinks } from "../../home/links.ts";
import { afterMoves, readMoves } from "../../home/moves.ts";
import { TranscriptError } from "../../hosts/transcript.ts";
import {
  findNewTranscripts,
  findTranscripts,
  type FoundTranscripts,
  TRANSCRIPTS,
  transcriptVersion,
} from "../../hosts/transcripts.ts";
import { belongsTo } from "./launch_folder.ts";
import { describeTranscript, type Transcript } from "./transcript.ts";
import {
  byNewest,
  changedFolders,
  readWatchList,
  searchKey,
  type SeenPath,
  type WatchList,
  writeWatchList,
} from "./watch_list.ts";
import { worktreeLaunches } from "./worktree_launches.ts";

const LEDGER = `${LAYOUT.cache}/sessions/ledger.json`;
/** The names in a large ledger, by folder and joined by `/`. They take a tenth of the time to read. */
const NAMES = `${LAYOUT.cache}/sessions/ledger-names.json`;
/** This replaces the stamp of a subagent's or another folder's transcript, which is then never read again. */
const FOREIGN = "-";
/** How many transcripts and folders a session's start can look at in a few milliseconds. */
const MAX_SMALL = 300;
/** How many of the newest files, of the newest rows of a database, and of the newest leaf folders are watched. */
const WATCHED = { files: 48, rows: 8, folders: 48 };

/** A cache of the transcripts that earlier catch-ups have handled. */
interface Ledger {
  searchKey: string;
  /** Each transcript's stamp when it was last handled, by path. */
  stamps: Record<string, number | typeof FOREIGN>;
}

/** What a search of the hosts' transcripts found. */
export interface Survey {
  startedAt: number;
  /** Set when only new transcripts and those of this list were looked at. */
  recent?: WatchList;
  folders: FoundTranscripts["folders"];
  /** The transcripts that exist, apart from those that were already known to be foreign. */
  seen: SeenPath[];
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

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/"));
const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Those of these files that were not there at the last full search. */
function withoutKnown(home: Home, files: FoundTranscripts["files"]): FoundTranscripts["files"] {
  const names = files.length > 0 ? readJson<Record<string, string>>(home, NAMES) : undefined;
  return [...Map.groupBy(files, ({ path }) => folderOf(path))].flatMap(([folder, inFolder]) => {
    const known = new Set(String(names?.[folder]).split("/"));
    return inFolder.filter(({ path }) => !known.has(nameOf(path)));
  });
}

/** The watched transcripts, and those in changed folders that the ledger lacks. */
function findRecent(home: Home, projects: string[], list: WatchList): FoundTranscripts {
  const changed = changedFolders(list);
  const hosts = [...new Set(changed.map(({ host }) => host))];
  const isOld = (folder: string): boolean =>
    !changed.some(({ path }) => isWithin(path, folder)) && isSettled(stat(folder)?.ctime, list.at);
  const { files, folders } = findNewTranscripts(projects, hosts, isOld);
  const watched = list.transcripts.filter(({ host, isInDatabase }) => !isInDatabase || hosts.includes(host));
  const all = [...watched, ...withoutKnown(home, files)];
  return { folders, files: [...new Map(all.map((file) => [file.path, file])).values()] };
}

/**
 * Compares the hosts' transcripts with the ledger, and reads the first rows of those that differ. Given a `recent` watch
 * list, it passes over the old transcripts that are not in it.
 */
export function survey(home: Home, deadline: number, recent?: WatchList): Survey {
  const [startedAt, moves, links] = [Date.now(), readMoves(home.root), readLinks()];
  const findLink = linkFinder(links);
  const linked = links.filter((link) => link.home === home.root).flatMap(foldersOf);
  const launches = worktreeLaunches(home, links);
  const former = [...launches.map(({ folder }) => folder), ...moves.map(({ from }) => from)];
  const projects = [...new Set([home.root, ...linked, ...former])];
  const { files, folders } = recent ? findRecent(home, projects, recent) : findTranscripts(...projects);
  const known = recent ? {} : knownStamps(home);
  // A search of recent transcripts saves their stamps only in the watch list.
  const watched = new Map((recent ?? readWatchList(home))?.transcripts.map(({ path, stamp }) => [path, stamp]));
  const result: Survey = {
    startedAt,
    recent,
    folders,
    seen: [],
    stamps: {},
    changed: [],
    isComplete: true,
    problems: [],
  };
  for (const { host, path } of files) {
    if (known[path] === FOREIGN) {
      result.stamps[path] = FOREIGN;
      continue;
    }
    const seen: SeenPath = { host, path, ...transcriptVersion(host, path) };
    if (TRANSCRIPTS[host].database) seen.isInDatabase = true;
    // Version 0.1.0 wrote the second form. Without it, an upgrade would bring back session files that the user deleted.
    const hasOldForm = typeof known[path] === "string" && known[path] === `${seen.mtime} ${stat(path)?.size}`;
    if (known[path] === seen.stamp || watched.get(path) === seen.stamp || hasOldForm) result.stamps[path] = seen.stamp;
    if (seen.stamp) result.seen.push(seen);
  }
  for (
    const { host, path, stamp, mtime } of result.seen.filter(({ path }) => !(path in result.stamps)).sort(byNewest)
  ) {
    if (performance.now() > deadline) return { ...result, isComplete: false };
    try {
      const transcript = describeTranscript(path, host)!;
      const began = transcript.created ?? mtime;
      const folder = afterMoves(transcript.cwd ?? "", began, moves, home.root);
      const link = findLink(folder) ?? launches.find((it) => it.folder === folder && began <= it.until)?.link;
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

function newest(paths: SeenPath[], count: number): SeenPath[] {
  return paths.toSorted(byNewest).slice(0, count);
}

/** Saves what a catch-up has handled. If that is everything, it also saves the paths to watch until the next one. */
export function saveSurvey(home: Home, { startedAt, recent, folders, seen, stamps }: Survey, isDone: boolean): void {
  if (!recent) writeCache(home, LEDGER, { searchKey: searchKey(home), stamps } satisfies Ledger);
  if (!isDone) return;
  const isLarge = recent !== undefined || Object.keys(stamps).length + folders.length > MAX_SMALL;
  if (isLarge && !recent) {
    const groups = [...Map.groupBy(Object.keys(stamps), folderOf)];
    writeCache(home, NAMES, Object.fromEntries(groups.map(([folder, paths]) => [folder, paths.map(nameOf).join("/")])));
  }
  const seenFolders = (areLeaves: boolean): SeenPath[] =>
    folders.filter(({ isLeaf }) => isLeaf === areLeaves)
      .map(({ host, path, info }) => ({ host, path, stamp: fileStamp(info), mtime: Number(info?.mtime ?? 0) }));
  const updated = (before: SeenPath[] = [], now: SeenPath[]): SeenPath[] => [
    ...new Map([...before, ...now].map((one) => [one.path, one])).values(),
  ];
  const rows = recent?.transcripts.filter(({ isInDatabase }) => isInDatabase);
  const own = updated(rows, seen.filter(({ path }) => stamps[path] !== FOREIGN));
  writeWatchList(home, {
    at: recent?.at ?? startedAt,
    isLarge,
    folders: updated(recent?.folders, [...seenFolders(false), ...newest(seenFolders(true), WATCHED.folders)]),
    transcripts: [
      ...newest(own.filter(({ isInDatabase }) => !isInDatabase), WATCHED.files),
      ...newest(own.filter(({ isInDatabase }) => isInDatabase), WATCHED.rows),
    ],
  });
}
