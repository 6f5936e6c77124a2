/** Sends what waits in the outbox. A record is removed only once it has been answered, so it may arrive twice. @module */
import { valueAt } from "../../../home/json.ts";
import { lockFile } from "../../../home/lock.ts";
import { SearchFailure } from "../failure.ts";
import { exchange, type Outgoing, retryAfterMs } from "../http.ts";
import { type Keys, otlpHeaders, providerKey } from "../keys.ts";
import type { SearchPlaces } from "../places.ts";
import type { SearchSettings } from "../settings.ts";
import { get, openFile, put, remove } from "./folder.ts";
import { otlpBody } from "./otlp.ts";
import { type Destination, DESTINATIONS, pruneOutbox, type Setback, setbackFile, waitingFor } from "./outbox.ts";
import type { TraceRecord, TurnRecord, TurnReport } from "./record.ts";

/** What sending depends on. */
export interface Sender {
  places: SearchPlaces;
  settings: SearchSettings;
  keys: Keys;
}

interface Route {
  /** How many records go in one request. */
  batch: number;
  request(records: TraceRecord[]): Outgoing;
  isRetried(status: number): boolean;
}

const MAX_WAIT_MS = 3_600_000;

function turnReport({ kind: _kind, at: _at, ms: _ms, ...report }: TurnRecord): TurnReport {
  return { ...report, steps: report.steps.map((step) => step.kind === "tool" ? { ...step, at: undefined } : step) };
}

function routes({ places, settings, keys }: Sender): Partial<Record<Destination, Route>> {
  const { otlp, forwardTo, reportsTurns } = settings;
  return {
    otlp: otlp === undefined ? undefined : {
      batch: 16,
      request: (records) => ({
        url: otlp,
        headers: otlpHeaders(otlp, keys, places),
        body: otlpBody(records, reportsTurns),
      }),
      // OTLP forbids sending again after any other status.
      isRetried: (status) => [429, 502, 503, 504].includes(status),
    },
    jevlin: forwardTo && {
      batch: 1,
      request: ([record]) => ({
        url: `${forwardTo.url}/v1/turns`,
        headers: { authorization: `Bearer ${providerKey(forwardTo, keys, places)}` },
        body: turnReport(record as TurnRecord),
      }),
      isRetried: (status) => status === 429 || status >= 500,
    },
  };
}

/** Sends one batch. It throws when the batch must wait, and gives the reason when it was refused for good. */
async function deliver(route: Route, records: TraceRecord[], signal: AbortSignal): Promise<SearchFailure | undefined> {
  const reply = await exchange(route.request(records), signal);
  const { status, json } = reply;
  if (route.isRetried(status)) {
    throw new SearchFailure("provider_unavailable", `It answered ${status}.`, { retry_after_ms: retryAfterMs(reply) });
  }
  const rejected = Number(valueAt(json, "partialSuccess", "rejectedSpans") ?? 0);
  if (status >= 300) return new SearchFailure("refused", `It answered ${status}, so that export was dropped.`);
  return rejected > 0 ? new SearchFailure("refused", `It rejected ${rejected} of the spans.`) : undefined;
}

async function drain(route: Route, files: string[], signal: AbortSignal): Promise<SearchFailure | undefined> {
  let refusal: SearchFailure | undefined;
  try {
    for (let first = 0; first < files.length; first += route.batch) {
      const batch = files.slice(first, first + route.batch);
      const records = batch.flatMap((path) => get<TraceRecord>(path) ?? []);
      if (records.length > 0) refusal = await deliver(route, records, signal) ?? refusal;
      batch.forEach(remove);
    }
    return refusal;
  } catch (error) {
    if (error instanceof SearchFailure) return error;
    throw error;
  }
}

/** Sends for at most `patienceMs`. What waits for a destination that has been turned off is dropped. */
export async function sendWaiting(sender: Sender, patienceMs: number): Promise<void> {
  const { traces } = sender.places;
  using lock = openFile(`${traces}/sending`);
  await lockFile(lock, "sending traces", patienceMs);
  const signal = AbortSignal.timeout(patienceMs);
  pruneOutbox(traces);
  await Promise.all(DESTINATIONS.map(async (destination) => {
    const [route, files, note] = [
      routes(sender)[destination],
      waitingFor(traces, destination),
      setbackFile(traces, destination),
    ];
    if (!route) return [...files, note].forEach(remove);
    if (files.length === 0 || Date.now() < (get<Setback>(note)?.notBefore ?? 0)) return;
    const failure = await drain(route, files, signal);
    if (!failure) return void remove(note);
    const { code, message, detail: { retry_after_ms: wait = 0 } } = failure;
    put(note, { at: Date.now(), code, message, notBefore: Date.now() + Math.min(wait, MAX_WAIT_MS) } satisfies Setback);
  }));
}
