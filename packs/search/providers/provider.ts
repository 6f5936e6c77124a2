/** The interface of a provider adapter, and the code that adapters share. @module */
import { isObject, type Json, type JsonObject } from "../../../home/json.ts";
import { clip, oneLine } from "../../../home/text.ts";
import { type FailureCode, SearchFailure } from "../failure.ts";
import { type JsonResponse, retryAfterMs } from "../http.ts";
import type { SearchRequest, Tier } from "../request.ts";
import type { Trace } from "../trace/record.ts";

export interface ProviderQuery {
  request: SearchRequest;
  tier: Tier;
  count: number;
  /** The provider's base URL. */
  url: string;
  key: string;
  /** Present only for the provider to which the user forwards traces. */
  trace?: Trace;
  signal: AbortSignal;
}

/** A page as a provider returned it. Its fields have not been validated. */
export interface RawPage {
  url?: Json;
  title?: Json;
  snippet?: Json;
  published?: Json;
}

export interface ProviderAnswer {
  /** Best first. */
  pages: RawPage[];
  /** A caveat for the caller, such as that the provider changed the query. */
  note?: string;
  /** Whether some of the indexes behind the provider failed. */
  isPartial?: boolean;
  costMicros?: number;
}

/** Queries one provider. It rejects with a `SearchFailure`. */
export type Provider = (query: ProviderQuery) => Promise<ProviderAnswer>;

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

/** Turns a response into a failure. `message` is the provider's message, and `code` overrides a misleading status. */
export function responseFailure(
  reply: JsonResponse,
  message?: Json,
  code?: FailureCode,
  waitMs = retryAfterMs(reply),
): SearchFailure {
  const { status } = reply;
  const kind = code ?? BY_STATUS[status] ??
    (status >= 500 ? "provider_unavailable" : status >= 400 ? "refused" : "unusable_reply");
  const standard = status >= 400 ? "" : status >= 300 ? "Kevin follows no redirect" : "this is not a list of results";
  const words = clip(oneLine(typeof message === "string" ? message : standard), 300).replace(/\.$/, "");
  return new SearchFailure(kind, `It answered ${status}${words && `: ${words}`}.`, {
    http_status: status,
    ...waitMs !== undefined && { retry_after_ms: waitMs },
  });
}

/** The objects in a required list of a response. Throws if the value is not a list. */
export function requireObjects(reply: JsonResponse, list: Json | undefined): JsonObject[] {
  if (!Array.isArray(list)) throw responseFailure(reply);
  return list.filter(isObject);
}

/** Adds a query string to a URL, skipping undefined values. */
export function withParameters(url: string, parameters: Record<string, string | number | undefined>): string {
  const given = Object.entries(parameters).flatMap(([name, value]) => value === undefined ? [] : [[name, `${value}`]]);
  return `${url}?${new URLSearchParams(given)}`;
}
