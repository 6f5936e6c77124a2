/** The envelope: the object that every search returns, whether it succeeds or fails. @module */
import { largestFit } from "../../home/byte_budget.ts";
import {
  ENVELOPE_STATUSES,
  type EnvelopeStatus,
  type HttpDetail,
  type NextStep,
  type SearchFailure,
} from "./failure.ts";
import type { MergedPage, WebPage } from "./pages.ts";
import type { Tier } from "./request.ts";

export interface ProviderReport extends HttpDetail {
  provider: string;
  /** `ok`, or the code of its failure. */
  status: string;
  results: number;
  latency_ms: number;
  message?: string;
}

interface SearchResult {
  untrusted: true;
  notice: string;
  merged: MergedPage[];
  /** How many more pages were found than fit. */
  omitted: number;
  /** True if a provider failed wholly or partly, so the results may be incomplete. */
  degraded: boolean;
  indexes: ProviderReport[];
  decision: { tier: Tier };
  usage?: { cost_micros: number };
  /** Each provider's own list, under `view: "full"`. */
  candidates?: { provider: string; citations: WebPage[] }[];
}

export interface Envelope extends HttpDetail {
  version: 1;
  command: "search";
  ok: boolean;
  exit_code: number;
  status: EnvelopeStatus;
  code: string;
  retryable: boolean;
  action: NextStep;
  request_id?: string;
  error?: { message: string };
  /** Present whenever a provider was asked, also when all of them failed. */
  result?: SearchResult;
}

/** The envelope's fixed fields, for this failure or for a success. */
export function envelopeOf(failure?: SearchFailure): Envelope {
  const { status, code, action } = failure ?? { status: "ok", code: "ok", action: "none" } as const;
  return {
    version: 1,
    command: "search",
    ok: !failure,
    exit_code: ENVELOPE_STATUSES.indexOf(status),
    status,
    code,
    retryable: action === "retry",
    action,
    ...failure && { error: { message: failure.message }, ...failure.detail },
  };
}

/** Drops pages until the envelope's JSON fits in `maxBytes`. The providers' own lists are cut before `merged`. */
export function fitEnvelope(envelope: Envelope, maxBytes: number): Envelope {
  const { result } = envelope;
  if (!result) return envelope;
  const citations = (result.candidates ?? []).toReversed().flatMap(({ citations }) => [...citations.entries()]);
  const byPriority = [...result.merged, ...citations.sort(([a], [b]) => a - b).map(([, page]) => page)];
  const withPages = (count: number): Envelope => {
    const [kept, merged] = [new Set(byPriority.slice(0, count)), result.merged.slice(0, count)];
    const omitted = result.omitted + result.merged.length - merged.length;
    const candidates = result.candidates
      ?.map(({ provider, citations }) => ({ provider, citations: citations.filter((page) => kept.has(page)) }));
    return { ...envelope, result: { ...result, merged, omitted, ...candidates && { candidates } } };
  };
  return withPages(largestFit(byPriority.length, maxBytes, withPages));
}
