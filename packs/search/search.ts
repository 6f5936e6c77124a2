/** One search from start to end: settings, providers, and the trace. @module */
import { messageOf } from "../../home/error.ts";
import { runSearch } from "./engine.ts";
import { type Envelope, envelopeOf } from "./envelope.ts";
import { SearchFailure } from "./failure.ts";
import { readPreferences } from "./preferences.ts";
import type { SearchRequest } from "./request.ts";
import { readSettings } from "./settings.ts";
import { countSearch } from "./trace/counters.ts";
import { type Announced, markServed, redeem } from "./trace/handover.ts";
import { pruneLog } from "./trace/log.ts";
import { keepRecord } from "./trace/outbox.ts";
import { hashedId } from "./trace/record.ts";
import { cut } from "./trace/scrub.ts";
import type { Scope } from "./scope.ts";

const MAX_QUERY_BYTES = 4096;
const SENDING_MS = 10;

/** Who asks. */
export interface Caller {
  /** What the trace calls them when no hook has seen the call. */
  harness: "cli" | "mcp";
  /** The name under which a hook has left the call's trace. */
  ticket?: string;
  signal?: AbortSignal;
}

/** A search is served also where its trace cannot be kept, as on a full disk or in a sandbox. */
async function ifPossible<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch {
    return undefined;
  }
}

/** Searches that no hook saw make one session a day. Its id is made from nothing that is the user's. */
async function unannounced(harness: string, traces: string | undefined): Promise<Announced> {
  const session_id = await hashedId(harness, new Date().toISOString().slice(0, 10));
  const place = await ifPossible(() => traces && countSearch(traces, session_id)) || { window: "none", seq: 1 };
  return {
    trace: { v: 1, harness, session_id, call_id: crypto.randomUUID().replaceAll("-", ""), ...place, history: [] },
  };
}

async function tracedSearch(scope: Scope, request: SearchRequest, caller: Caller): Promise<Envelope> {
  const { places } = scope;
  const settings = readSettings(places.settings);
  const traces = settings.isTraced && settings.providers.length > 0 ? places.traces : undefined;
  const tier = request.tier ?? readPreferences(places).tier ?? settings.tier ?? "fast";
  const announced = await ifPossible(() => traces && redeem(traces, caller.ticket)) ||
    await unannounced(caller.harness, traces);
  const { trace } = announced;
  const signal = caller.signal ?? new AbortController().signal;
  const at = new Date();
  const searching = runSearch({ request, tier, settings, keys: scope.readKeys(), places, trace, signal });
  if (!traces) return searching;
  // This work is done while the providers think, once their requests are on the way. `setTimeout` takes 7 ms to load.
  const preparing = ifPossible(async () => {
    await Promise.race([searching, new Promise((resolve) => AbortSignal.timeout(SENDING_MS).onabort = resolve)]);
    if (trace.seq === 1) pruneLog(traces);
    const scrub = await scope.loadScrubber();
    return { scrub, query: cut(await scrub(request.query), MAX_QUERY_BYTES, "start") };
  });
  const [envelope, prepared] = await Promise.all([searching, preparing]);
  const ms = Date.now() - at.getTime();
  await ifPossible(async () => {
    if (!prepared) return;
    const { code, result } = envelope;
    const urls = await Promise.all(result!.merged.map(({ url }) => prepared.scrub(url)));
    const indexes = result!.indexes.map(({ message: _, ...index }) => index);
    const { query } = prepared;
    keepRecord(traces, settings, {
      kind: "search",
      at: at.toISOString(),
      ms,
      ...trace,
      query,
      tier,
      code,
      urls,
      indexes,
    });
    if (envelope.ok && settings.reportsTurns) markServed(traces, announced);
  });
  return envelope;
}

/** The envelope for anything thrown on the way to a search. */
export function failedSearch(error: unknown): Envelope {
  if (error instanceof SearchFailure) return envelopeOf(error);
  const isOurs = error instanceof TypeError || error instanceof RangeError;
  return envelopeOf(new SearchFailure(isOurs ? "internal_error" : "config_unreadable", messageOf(error)));
}

/** Searches, and keeps the trace. Every failure is an envelope. */
export function search(scope: Scope, request: SearchRequest, caller: Caller): Promise<Envelope> {
  return tracedSearch(scope, request, caller).catch(failedSearch);
}
