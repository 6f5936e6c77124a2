/** `kevin trace`: the searches and turn ends on this machine, in order. @module */
import type { Home } from "../../../home/home.ts";
import { timeZone } from "../../../home/identity.ts";
import { loadRedactor, type Redact } from "../../../home/redaction/mod.ts";
import { homePlaces, machinePlaces } from "../places.ts";
import { readRecords, removeRecords } from "./log.ts";
import { DESTINATIONS, dropQueued, queuedFiles, readExportFailures } from "./outbox.ts";
import { hashedId, type TraceRecord } from "./record.ts";

/** The latest records, and the state of the export queue. */
export interface Timeline {
  time_zone: string;
  /** Oldest first. */
  events: TraceRecord[];
  /** How many records wait to be sent. */
  waiting: number;
  export_failures: { destination: string; message: string }[];
}

/** Redacts every string again, because a secret may have been stored or a string forgotten since it was recorded. */
async function redacted(value: unknown, redact: Redact): Promise<unknown> {
  if (typeof value === "string") return redact(value);
  if (typeof value !== "object" || value === null) return value;
  const pairs = await Promise.all(
    Object.entries(value).map(async ([key, item]) => [key, await redacted(item, redact)]),
  );
  return Array.isArray(value) ? pairs.map(([, item]) => item) : Object.fromEntries(pairs);
}

/** The last records of a home, or of searches outside any. `session` is a host's id, or the start of a hashed one. */
export async function readTimeline(
  home: Home | undefined,
  session: string | undefined,
  limit: number,
): Promise<Timeline> {
  const { traces } = home ? homePlaces(home) : machinePlaces();
  const prefix = /^[\da-f]{0,32}$/.test(session ?? "") ? session ?? "" : await hashedId(session!);
  const events = readRecords(traces, prefix, limit);
  return {
    time_zone: home ? timeZone(home) : Temporal.Now.timeZoneId(),
    events: home ? await redacted(events, await loadRedactor(home, "show")) as TraceRecord[] : events,
    waiting: DESTINATIONS.flatMap((destination) => queuedFiles(traces, destination)).length,
    export_failures: readExportFailures(traces).map(({ destination, message }) => ({ destination, message })),
  };
}

/** Removes a session's logged and queued records. `session` is the host's id. */
export async function forgetTrace(home: Home, session: string): Promise<void> {
  const [{ traces }, id] = [homePlaces(home), await hashedId(session)];
  dropQueued(traces, id);
  removeRecords(traces, id);
}
