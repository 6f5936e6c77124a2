/** The export queue. It has a file for each record and destination, so no two processes write one file. @module */
import type { SearchSettings } from "../settings.ts";
import { filesIn, pruneFolder, readJsonFile, removeFile, writeJsonFile } from "./json_files.ts";
import { appendRecord } from "./log.ts";
import { rootSession, type TraceRecord } from "./record.ts";

export const DESTINATIONS = ["otlp", "jevlin"] as const;

export type Destination = typeof DESTINATIONS[number];

export interface ExportFailure {
  at: number;
  code: string;
  message: string;
  /** The time before which the destination has asked not to be called. */
  notBefore?: number;
}

const RETENTION = { days: 7, files: 500, bytes: 16 * 1024 * 1024 };

export function outboxFolder(traces: string): string {
  return `${traces}/outbox`;
}

/** The file that holds a destination's last `ExportFailure`. A successful export removes it. */
export function failureFile(traces: string, destination: Destination): string {
  return `${traces}/${destination}-setback`;
}

/** The files queued for a destination, oldest first. */
export function queuedFiles(traces: string, destination: Destination): string[] {
  return filesIn(outboxFolder(traces), destination);
}

/** The failure of each destination whose last export failed. */
export function readExportFailures(traces: string): (ExportFailure & { destination: Destination })[] {
  return DESTINATIONS.flatMap((destination) => {
    const failure = readJsonFile<ExportFailure>(failureFile(traces, destination));
    return failure ? [{ destination, ...failure }] : [];
  });
}

export function pruneOutbox(traces: string): void {
  pruneFolder(outboxFolder(traces), RETENTION);
}

/** Drops the queued records of a session and its subagents. */
export function dropQueued(traces: string, session: string): void {
  for (const path of filesIn(outboxFolder(traces))) {
    const record = readJsonFile<TraceRecord>(path);
    if (record && rootSession(record) === session) removeFile(path);
  }
}

/** Logs a record and queues it for export. Jevlin is queued only turns: it gets a search's trace in the request. */
export function saveRecord(traces: string, settings: SearchSettings, record: TraceRecord): void {
  appendRecord(traces, record);
  const isWanted = { otlp: settings.otlp, jevlin: record.kind === "turn" && settings.forwardTo };
  for (const destination of DESTINATIONS.filter((name) => isWanted[name])) {
    writeJsonFile(`${outboxFolder(traces)}/${destination}-${Date.now()}-${crypto.randomUUID()}`, record);
    pruneOutbox(traces);
  }
}
