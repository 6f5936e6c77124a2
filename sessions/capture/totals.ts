import { TranscriptError } from "../../hosts/transcript.ts";
import { type CaptureOptions, captureTranscript, type Recorder } from "./capture.ts";
import type { Transcript } from "./transcript.ts";

/** The totals of a series of captures. */
export interface CaptureTotals {
  /** How many transcripts had new turns, and how many turns. */
  sessions: number;
  turns: number;
  /** The errors of files that could not be read. */
  errors: string[];
  /** The problems in files that were read. */
  warnings: string[];
}

/** Captures one transcript and adds it to the totals. An unreadable one is recorded as an error and does not throw. */
export async function captureAndCount(
  totals: CaptureTotals,
  recorder: Recorder,
  transcript: Transcript,
  options?: CaptureOptions,
): Promise<void> {
  try {
    const { turns, problems } = await captureTranscript(recorder, transcript, options);
    totals.warnings.push(...problems);
    totals.turns += turns;
    if (turns > 0) totals.sessions++;
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
    totals.errors.push(error.message);
  }
}
