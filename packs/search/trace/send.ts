/** Sends the outbox. A record is removed only after the endpoint answers, so it may arrive twice. @module */
import { valueAt } from "../../../home/json.ts";
import { lockFile } from "../../../home/lock.ts";
import { SearchFailure } from "../failure.ts";
import { fetchJson, type JsonRequest, retryAfterMs } from "../http.ts";
import { type Keys, otlpHeaders, providerKey } from "../keys.ts";
import type { SearchPlaces } from "../places.ts";
import type { SearchSettings } from "../settings.ts";
import { openPrivateFile, readJsonFile, removeFile, writeJsonFile } from "./json_files.ts";
import { otlpBody } from "./otlp.ts";
import { type Destination, DESTINATIONS, type ExportFailure, failureFile, pruneOutbox, queuedFiles } from "./outbox.ts";
import type { TraceRecord, TurnRecord, TurnReport } from "./record.ts";

interface ExportContext {
  places: SearchPlaces;
  settings: SearchSettings;
  keys: Keys;
}

interface Route {
  /** How many records go in one request. */
  batch: number;
  request(records: TraceRecord[]): JsonRequest;
  isRetried(status: number): boolean;
}

const MAX_WAIT_MS = 3_600_000;

function turnReport({ kind: _kind, at: _at, ms: _ms, ...report }: TurnRecord): TurnReport {
  return { ...report, steps: report.steps.map((step) => step.kind === "tool" ? { ...step, at: undefined } : step) };
}

function routes({ places, settings, keys }: ExportContext): Partial<Record<Destination, Route>> {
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

/** Sends one batch. Throws if it should be retried later, and returns the failure if it was refused for good. */
async function sendBatch(
  route: Route,
  records: TraceRecord[],
  signal: AbortSignal,
): Promise<SearchFailure | undefined> {
  const reply = await fetchJson(route.request(records), signal);
  const { status, json } = reply;
  if (route.isRetried(status)) {
    throw new SearchFailure("provider_unavailable", `It answered ${status}.`, { retry_after_ms: retryAfterMs(reply) });
  }
  const rejected = Number(valueAt(json, "partialSuccess", "rejectedSpans") ?? 0);
  if (status >= 300) return new SearchFailure("refused", `It answered ${status}, so that export was dropped.`);
  return rejected > 0 ? new SearchFailure("refused", `It rejected ${rejected} of the spans.`) : undefined;
}

async function sendBatches(route: Route, files: string[], signal: AbortSignal): Promise<SearchFailure | undefined> {
  let refusal: SearchFailure | undefined;
  try {
    for (let first = 0; first < files.length; first += route.batch) {
      const batch = files.slice(first, first + route.batch);
      const records = batch.flatMap((path) => readJsonFile<TraceRecord>(path) ?? []);
      if (records.length > 0) refusal = await sendBatch(route, records, signal) ?? refusal;
      batch.forEach(removeFile);
    }
    return refusal;
  } catch (error) {
    if (error instanceof SearchFailure) return error;
    throw error;
  }
}

/** Sends for at most `timeoutMs`. Records queued for a destination that has been turned off are dropped. */
export async function sendQueued(context: ExportContext, timeoutMs: number): Promise<void> {
  const { traces } = context.places;
  using lock = openPrivateFile(`${traces}/sending`);
  await lockFile(lock, "sending traces", timeoutMs);
  const signal = AbortSignal.timeout(timeoutMs);
  pruneOutbox(traces);
  await Promise.all(DESTINATIONS.map(async (destination) => {
    const route = routes(context)[destination];
    const [files, failurePath] = [queuedFiles(traces, destination), failureFile(traces, destination)];
    if (!route) return [...files, failurePath].forEach(removeFile);
    if (files.length === 0 || Date.now() < (readJsonFile<ExportFailure>(failurePath)?.notBefore ?? 0)) return;
    const failure = await sendBatches(route, files, signal);
    if (!failure) return void removeFile(failurePath);
    const { code, message, detail: { retry_after_ms: wait = 0 } } = failure;
    writeJsonFile(
      failurePath,
      { at: Date.now(), code, message, notBefore: Date.now() + Math.min(wait, MAX_WAIT_MS) } satisfies ExportFailure,
    );
  }));
}
