/** The one object that a search gives back, whatever happens. @module */
import { type HttpDetail, type NextStep, type SearchFailure, type Status, STATUSES } from "./failure.ts";
import type { MergedPage, Page } from "./pages.ts";
import type { Tier } from "./request.ts";

/** How one provider did. */
export interface Index extends HttpDetail {
  provider: string;
  /** `ok`, or the code of its failure. */
  status: string;
  results: number;
  latency_ms: number;
  message?: string;
}

/** What was found, and who was asked. */
export interface Result {
  untrusted: true;
  notice: string;
  merged: MergedPage[];
  /** How many more pages were found than fit. */
  omitted: number;
  /** Whether a provider failed, so that a missing page may exist all the same. */
  degraded: boolean;
  indexes: Index[];
  decision: { tier: Tier };
  usage?: { cost_micros: number };
  /** Each provider's own list, under `view: "full"`. */
  candidates?: { provider: string; citations: Page[] }[];
}

/** A search's outcome. */
export interface Envelope extends HttpDetail {
  version: 1;
  command: "search";
  ok: boolean;
  exit_code: number;
  status: Status;
  code: string;
  retryable: boolean;
  action: NextStep;
  request_id?: string;
  error?: { message: string };
  /** Present whenever a provider was asked, also when all of them failed. */
  result?: Result;
}

/** The envelope of a search that was served, or of this failure. */
export function envelopeOf(failure?: SearchFailure): Envelope {
  const { status, code, action } = failure ?? { status: "ok", code: "ok", action: "none" } as const;
  return {
    version: 1,
    command: "search",
    ok: !failure,
    exit_code: STATUSES.indexOf(status),
    status,
    code,
    retryable: action === "retry",
    action,
    ...failure && { error: { message: failure.message }, ...failure.detail },
  };
}

/** The envelope with as many of its pages as fit in `maxBytes` of JSON. The providers' own lists give way first. */
export function withinBytes(envelope: Envelope, maxBytes: number): Envelope {
  const { result, ...rest } = structuredClone(envelope);
  if (!result) return envelope;
  const fitted = { ...rest, result };
  while (new TextEncoder().encode(JSON.stringify(fitted)).length > maxBytes) {
    const longest = result.candidates?.toSorted((a, b) => b.citations.length - a.citations.length)[0];
    if (longest?.citations.pop()) continue;
    if (!result.merged.pop()) break;
    result.omitted++;
  }
  return fitted;
}
