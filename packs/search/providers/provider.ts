/** The interface that every provider sits behind, and what their adapters share. @module */
import { isObject, type Json, type JsonObject } from "../../../home/json.ts";
import { clip, oneLine } from "../../../home/text.ts";
import { type FailureCode, SearchFailure } from "../failure.ts";
import { type Reply, retryAfterMs } from "../http.ts";
import type { SearchRequest, Tier } from "../request.ts";
import type { Trace } from "../trace/record.ts";

/** What one provider is asked. */
export interface Question {
  request: SearchRequest;
  tier: Tier;
  /** How many results are wanted. */
  count: number;
  /** The provider's base URL. */
  url: string;
  key: string;
  /** Present only for the provider to which the user forwards traces. */
  trace?: Trace;
  signal: AbortSignal;
}

/** A page as a provider gave it. Nothing in it is trusted yet. */
export interface Found {
  url?: Json;
  title?: Json;
  snippet?: Json;
  published?: Json;
}

/** What a provider answered. */
export interface Answer {
  /** Best first. */
  pages: Found[];
  /** Something about the answer that the caller should know. */
  note?: string;
  /** Whether some of the indexes behind the provider failed. */
  isPartial?: boolean;
  costMicros?: number;
}

/** Asks one provider. It fails with a `SearchFailure`. */
export type Provider = (question: Question) => Promise<Answer>;

const BY_STATUS: Record<number, FailureCode> = {
  400: "invalid_request",
  401: "unauthorized",
  402: "quota_exhausted",
  403: "forbidden",
  413: "invalid_request",
  414: "invalid_request",
  422: "invalid_request",
  429: "rate_limited",
};

/** The failure that a reply stands for. `code` is for a provider whose status misleads, and `said` is its own words. */
export function refusal(reply: Reply, said?: Json, code?: FailureCode, waitMs = retryAfterMs(reply)): SearchFailure {
  const { status } = reply;
  const kind = code ?? BY_STATUS[status] ??
    (status >= 500 ? "provider_unavailable" : status >= 400 ? "refused" : "unusable_reply");
  const standard = status >= 400 ? "" : status >= 300 ? "Kevin follows no redirect" : "this is not a list of results";
  const words = clip(oneLine(typeof said === "string" ? said : standard), 300).replace(/\.$/, "");
  return new SearchFailure(kind, `It answered ${status}${words && `: ${words}`}.`, {
    http_status: status,
    ...waitMs !== undefined && { retry_after_ms: waitMs },
  });
}

/** The objects in a list that a reply must have. */
export function listIn(reply: Reply, list: Json | undefined): JsonObject[] {
  if (!Array.isArray(list)) throw refusal(reply);
  return list.filter(isObject);
}

/** The address of a GET, with each parameter that has a value. */
export function withParameters(url: string, parameters: Record<string, string | number | undefined>): string {
  const given = Object.entries(parameters).flatMap(([name, value]) => value === undefined ? [] : [[name, `${value}`]]);
  return `${url}?${new URLSearchParams(given)}`;
}
