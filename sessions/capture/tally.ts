import { TranscriptError } from "../../hosts/transcript.ts";
import { capture, type CaptureOptions, type Recorder } from "./capture.ts";
import type { Transcript } from "./transcript.ts";

/** What a run of captures has done. */
export interface Tally {
  /** How many transcripts had new turns, and how many turns. */
  sessions: number;
  turns: number;
  /** Files that could not be read. */
  errors: string[];
  /** Faults in files that were read. */
  warnings: string[];
}

/** Captures one transcript of many. If it cannot be read, that is counted, and the others can go on. */
export async function captureInto(
  tally: Tally,
  recorder: Recorder,
  transcript: Transcript,
  options?: CaptureOptions,
): Promise<void> {
  try {
    const { turns, problems } = await capture(recorder, transcript, options);
    tally.warnings.push(...problems);
    tally.turns += turns;
    if (turns > 0) tally.sessions++;
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
    tally.errors.push(error.message);
  }
}
