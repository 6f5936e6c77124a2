/** Records that wait to go out: a file for each record and destination, so that no two processes share one. @module */
import type { SearchSettings } from "../settings.ts";
import { filesIn, get, prune, put, remove } from "./folder.ts";
import { appendRecord } from "./log.ts";
import { rootSession, type TraceRecord } from "./record.ts";

/** Where records can go. */
export const DESTINATIONS = ["otlp", "jevlin"] as const;

/** A destination. */
export type Destination = typeof DESTINATIONS[number];

/** How the last attempt to reach a destination failed. */
export interface Setback {
  at: number;
  code: string;
  message: string;
  /** The time before which the destination has asked not to be called. */
  notBefore?: number;
}

const KEPT = { days: 7, files: 500, bytes: 16 * 1024 * 1024 };

/** The folder of waiting records. */
export function outboxFolder(traces: string): string {
  return `${traces}/outbox`;
}

/** The file that holds a destination's `Setback`, while it has one. */
export function setbackFile(traces: string, destination: Destination): string {
  return `${traces}/${destination}-setback`;
}

/** The files that wait for a destination, oldest first. */
export function waitingFor(traces: string, destination: Destination): string[] {
  return filesIn(outboxFolder(traces), destination);
}

/** How each destination's last attempt failed, where it did. */
export function readSetbacks(traces: string): (Setback & { destination: Destination })[] {
  return DESTINATIONS.flatMap((destination) => {
    const setback = get<Setback>(setbackFile(traces, destination));
    return setback ? [{ destination, ...setback }] : [];
  });
}

/** Drops the oldest waiting records, until the rest are within bounds. */
export function pruneOutbox(traces: string): void {
  prune(outboxFolder(traces), KEPT);
}

/** Drops the waiting records of a session and its subagents. */
export function withdraw(traces: string, session: string): void {
  for (const path of filesIn(outboxFolder(traces))) {
    const record = get<TraceRecord>(path);
    if (record && rootSession(record) === session) remove(path);
  }
}

/** Stores a record, and queues it for each destination that is on now. The router gets a search's trace with the search. */
export function keepRecord(traces: string, settings: SearchSettings, record: TraceRecord): void {
  appendRecord(traces, record);
  const isWanted = { otlp: settings.otlp, jevlin: record.kind === "turn" && settings.forwardTo };
  for (const destination of DESTINATIONS.filter((name) => isWanted[name])) {
    put(`${outboxFolder(traces)}/${destination}-${Date.now()}-${crypto.randomUUID()}`, record);
    pruneOutbox(traces);
  }
}
