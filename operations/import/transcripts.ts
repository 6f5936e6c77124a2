/** Brings in transcripts that no hook captured. @module */
import { entries, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import type { Home } from "../../home/home.ts";
import { afterMoves, readMoves } from "../../home/moves.ts";
import { listInWords } from "../../home/text.ts";
import { type HostName, MANIFESTS } from "../../hosts/mod.ts";
import { TranscriptError } from "../../hosts/transcript.ts";
import { findTranscripts, TRANSCRIPTS, transcriptsInDatabase } from "../../hosts/transcripts.ts";
import { openRecorder } from "../../sessions/capture/capture.ts";
import { belongsTo } from "../../sessions/capture/launch_folder.ts";
import { captureAndCount, type CaptureTotals } from "../../sessions/capture/totals.ts";
import { describeTranscript, parentsFirst, type Transcript } from "../../sessions/capture/transcript.ts";

/** The transcripts to import, and the files that could not be read. */
export interface TranscriptPlan {
  transcripts: Transcript[];
  errors: string[];
}

/** What an import did. */
export interface TranscriptsImported extends CaptureTotals {
  /** How many transcripts were read. */
  transcripts: number;
}

const FORMATS = Object.values(TRANSCRIPTS);

/** Reads from a file. If it cannot be read, the plan gets the error. */
function tryReading<T>(plan: TranscriptPlan, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
    plan.errors.push(error.message);
  }
}

function transcriptsIn(file: string): Transcript[] {
  const found: { path: string; host?: HostName }[] = transcriptsInDatabase(file) ?? [{ path: file }];
  return found.flatMap(({ path, host }) => describeTranscript(path, host) ?? []);
}

function filesUnder(folder: string): string[] {
  return entries(folder).flatMap(({ name, isDirectory }) => {
    if (isDirectory) return filesUnder(`${folder}/${name}`);
    return FORMATS.some((format) => format.isTranscriptName(name)) ? [`${folder}/${name}`] : [];
  });
}

/** Finds the transcripts in these files and folders, whichever host wrote them. Other files in a folder are skipped. */
export function planPaths(paths: string[]): TranscriptPlan {
  const missing = paths.find((path) => !stat(path));
  if (missing) throw new KevinError(`Cannot import ${missing}: it does not exist. Nothing was imported.`);
  const plan: TranscriptPlan = { transcripts: [], errors: [] };
  for (const given of new Set(paths)) {
    const before = plan.transcripts.length + plan.errors.length;
    const isFolder = stat(given)!.isDirectory;
    for (const path of isFolder ? filesUnder(given) : [given]) {
      for (const transcript of tryReading(plan, () => transcriptsIn(path)) ?? []) plan.transcripts.push(transcript);
    }
    if (plan.transcripts.length + plan.errors.length > before) continue;
    const reason = isFolder ? "no file in it is" : "it is not";
    const hosts = listInWords(MANIFESTS.map(({ title }) => title), "or");
    const kinds = [...new Set(FORMATS.map(({ fileKind }) => fileKind))].join("; or ");
    plan.errors.push(`Cannot import ${given}: ${reason} a ${hosts} transcript (${kinds}).`);
  }
  return plan;
}

/** Finds every host's transcripts of the sessions that were launched in or under a folder, or a home's old paths. */
export function planProject(folder: string): TranscriptPlan {
  const plan: TranscriptPlan = { transcripts: [], errors: [] };
  const moves = readMoves(folder);
  for (const { host, path } of findTranscripts(folder, ...moves.map(({ from }) => from)).files) {
    const transcript = tryReading(plan, () => describeTranscript(path, host));
    if (!transcript?.cwd || transcript.isSubagent) continue;
    if (belongsTo(afterMoves(transcript.cwd, transcript.created ?? 0, moves, folder), folder)) {
      plan.transcripts.push(transcript);
    }
  }
  return plan;
}

/** Stores the turns in these transcripts that the home does not have. Running it again adds nothing. */
export async function importTranscripts(
  home: Home,
  { transcripts, errors }: TranscriptPlan,
  progress: (done: number, total: number) => void,
): Promise<TranscriptsImported> {
  const result: TranscriptsImported = {
    transcripts: transcripts.length,
    sessions: 0,
    turns: 0,
    errors: [...errors],
    warnings: [],
  };
  const recorder = await openRecorder(home);
  for (const [done, transcript] of parentsFirst(transcripts).entries()) {
    progress(done, transcripts.length);
    await captureAndCount(result, recorder, transcript);
  }
  progress(transcripts.length, transcripts.length);
  return result;
}
