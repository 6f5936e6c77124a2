import { jsonBytes } from "../../../home/byte_budget.ts";
import { isObject, valueAt } from "../../../home/json.ts";
import { counted } from "../../../home/text.ts";
import { SearchFailure } from "../failure.ts";
import { fetchJson, type JsonResponse } from "../http.ts";
import type { Trace } from "../trace/record.ts";
import { type ProviderAnswer, type ProviderQuery, requireObjects, responseFailure } from "./provider.ts";

/** Jevlin discards any trace that is larger than this. */
const MAX_TRACE_BYTES = 48 * 1024;

function fitTrace(trace: Trace): Trace {
  return jsonBytes(trace) > MAX_TRACE_BYTES ? { ...trace, history: [] } : trace;
}

function post({ request, tier, url, key, trace, signal }: ProviderQuery): Promise<JsonResponse> {
  // `providers` holds Kevin's names for providers, which Jevlin does not know.
  const { version: _version, providers: _providers, ...fields } = request;
  return fetchJson({
    url: `${url}/v1/search`,
    headers: { authorization: `Bearer ${key}`, ...trace && { "x-session-id": trace.session_id } },
    secret: key,
    body: { ...fields, tier, view: "merged", ...trace && { trace: fitTrace(trace), session_id: trace.session_id } },
  }, signal);
}

/** The query to retry with, if an older Jevlin server refused a field that can be left out. */
function withoutUnsupported(query: ProviderQuery, { status, json }: JsonResponse): ProviderQuery | undefined {
  if (status !== 400 && status !== 422) return undefined;
  const code = valueAt(json, "code");
  const { objective, search_queries, ...request } = query.request;
  if (code === "trace_unsupported" && query.trace) return { ...query, trace: undefined };
  return code === "malformed_json" && (objective || search_queries) ? { ...query, request } : undefined;
}

/** Queries Jevlin, a router that itself queries several search indexes. */
export async function jevlin(query: ProviderQuery): Promise<ProviderAnswer> {
  const first = await post(query);
  const again = withoutUnsupported(query, first);
  const reply = again ? await post(again) : first;
  const { json } = reply;
  if (reply.status !== 200 || !isObject(json)) throw responseFailure(reply, valueAt(json, "error"));
  if (!json.request_id && !reply.headers.get("x-request-id")) {
    throw responseFailure(reply, "the reply has no request id");
  }
  const pages = requireObjects(reply, json.merged ?? [])
    .map(({ url, title, excerpt, published }) => ({ url, title, snippet: excerpt, published }));
  const indexes = requireObjects(reply, valueAt(json, "indexes", "by_provider") ?? []);
  const failed = indexes.filter(({ status }) => status !== "ok").length;
  const note = failed > 0 ? `${counted(failed, "provider")} behind it did not answer.` : undefined;
  if (note && failed === indexes.length && pages.length === 0) throw new SearchFailure("provider_unavailable", note);
  const cost = valueAt(json, "usage", "cost_micros");
  return { pages, note, isPartial: failed > 0, costMicros: typeof cost === "number" ? cost : undefined };
}
