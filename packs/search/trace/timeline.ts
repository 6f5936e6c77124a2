/** `kevin trace`: the searches and turn ends on this machine, in order. @module */
import type { Home } from "../../../home/home.ts";
import { timeZone } from "../../../home/identity.ts";
import { loadRedactor, type Redact } from "../../../home/redaction/mod.ts";
import { homePlaces, machinePlaces } from "../places.ts";
import { readRecords, removeRecords } from "./log.ts";
import { DESTINATIONS, readSetbacks, waitingFor, withdraw } from "./outbox.ts";
import { hashedId, type TraceRecord } from "./record.ts";

/** A stretch of the trace. */
export interface Timeline {
  time_zone: string;
  /** Oldest first. */
  events: TraceRecord[];
  /** How many records wait to be sent. */
  waiting: number;
  export_failures: { destination: string; message: string }[];
}

/** What has been stored or forgotten since a record was made is not shown. */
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
    waiting: DESTINATIONS.flatMap((destination) => waitingFor(traces, destination)).length,
    export_failures: readSetbacks(traces).map(({ destination, message }) => ({ destination, message })),
  };
}

/** Removes the trace of a session, given the host's id of it, with what of it has not been sent yet. */
export async function forgetTrace(home: Home, session: string): Promise<void> {
  const [{ traces }, id] = [homePlaces(home), await hashedId(session)];
  withdraw(traces, id);
  removeRecords(traces, id);
}
