/** One search from start to end: settings, providers, and the trace. @module */
import { clipBytes } from "../../home/byte_budget.ts";
import { ifAccessible } from "../../home/disk.ts";
import { messageOf } from "../../home/error.ts";
import { runSearch } from "./engine.ts";
import { type Envelope, envelopeOf } from "./envelope.ts";
import { SearchFailure } from "./failure.ts";
import type { SearchRequest } from "./request.ts";
import type { WebSearchScope } from "./scope.ts";
import { readSearchSettings } from "./settings.ts";
import { readPreferences } from "./status.ts";
import { countSearch } from "./trace/counters.ts";
import { markServed, type PendingTrace, takePendingTrace } from "./trace/handover.ts";
import { pruneLog } from "./trace/log.ts";
import { saveRecord } from "./trace/outbox.ts";
import { hashedId } from "./trace/record.ts";

const MAX_QUERY_BYTES = 4096;
const SEND_HEAD_START_MS = 10;

interface Caller {
  /** The `harness` to record if no hook saw the call. */
  harness: "cli" | "mcp";
  /** The name of the file where a hook left the call's trace. */
  ticket?: string;
  signal?: AbortSignal;
}

/** Searches that no hook saw share one session for each day. Its id is derived from no user data. */
async function traceWithoutHook(harness: string, traces: string | undefined): Promise<PendingTrace> {
  const session_id = await hashedId(harness, new Date().toISOString().slice(0, 10));
  const position = ifAccessible(() => traces && countSearch(traces, session_id)) || { window: "none", seq: 1 };
  return {
    trace: { v: 1, harness, session_id, call_id: crypto.randomUUID().replaceAll("-", ""), ...position, history: [] },
  };
}

async function tracedSearch(scope: WebSearchScope, request: SearchRequest, caller: Caller): Promise<Envelope> {
  const { places } = scope;
  const settings = readSearchSettings(places.settings);
  const traces = settings.isTraced && settings.providers.length > 0 ? places.traces : undefined;
  const tier = request.tier ?? readPreferences(places).tier ?? settings.tier ?? "fast";
  const pending = ifAccessible(() => traces && takePendingTrace(traces, caller.ticket)) ||
    await traceWithoutHook(caller.harness, traces);
  const { trace } = pending;
  const signal = caller.signal ?? new AbortController().signal;
  const at = new Date();
  const searching = runSearch({ request, tier, settings, keys: scope.readKeys(), places, trace, signal });
  if (!traces) return searching;
  const record = async (): Promise<void> => {
    // Send the requests first, then load the scrubber while waiting for replies. `setTimeout` takes 7 ms to load.
    await Promise.race([
      searching,
      new Promise((resolve) => AbortSignal.timeout(SEND_HEAD_START_MS).onabort = resolve),
    ]);
    if (trace.seq === 1) pruneLog(traces);
    const scrub = await scope.loadScrubber();
    const query = clipBytes(await scrub(request.query), MAX_QUERY_BYTES, "start");
    const { ok, code, result } = await searching;
    const timing = { at: at.toISOString(), ms: Date.now() - at.getTime() };
    const urls = await Promise.all(result!.merged.map(({ url }) => scrub(url)));
    const indexes = result!.indexes.map(({ message: _, ...index }) => index);
    saveRecord(traces, settings, { kind: "search", ...timing, ...trace, query, tier, code, urls, indexes });
    if (ok && settings.reportsTurns) markServed(traces, pending);
  };
  // The results are returned even if the trace cannot be scrubbed or written, as on a full disk.
  await record().catch(() => {});
  return searching;
}

/** Turns any error from preparing or running a search into an envelope. */
export function failedSearch(error: unknown): Envelope {
  if (error instanceof SearchFailure) return envelopeOf(error);
  const isBug = error instanceof TypeError || error instanceof RangeError;
  return envelopeOf(new SearchFailure(isBug ? "internal_error" : "config_unreadable", messageOf(error)));
}

/** Runs a search and records its trace. It never rejects: a failure is returned as an envelope. */
export function searchWeb(scope: WebSearchScope, request: SearchRequest, caller: Caller): Promise<Envelope> {
  return tracedSearch(scope, request, caller).catch(failedSearch);
}
