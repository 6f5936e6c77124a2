import { isObject, valueAt } from "../../../home/json.ts";
import { counted } from "../../../home/text.ts";
import { SearchFailure } from "../failure.ts";
import { exchange, type Reply } from "../http.ts";
import type { Trace } from "../trace/record.ts";
import { type Answer, listIn, type Question, refusal } from "./provider.ts";

/** The router drops a larger trace whole. */
const MAX_TRACE_BYTES = 48 * 1024;

function fitted(trace: Trace): Trace {
  return new TextEncoder().encode(JSON.stringify(trace)).length > MAX_TRACE_BYTES ? { ...trace, history: [] } : trace;
}

function post({ request, tier, url, key, trace, signal }: Question): Promise<Reply> {
  // The names in `providers` are Kevin's, and mean nothing to the router.
  const { version: _version, providers: _providers, ...fields } = request;
  return exchange({
    url: `${url}/v1/search`,
    headers: { authorization: `Bearer ${key}`, ...trace && { "x-session-id": trace.session_id } },
    secret: key,
    body: { ...fields, tier, view: "merged", ...trace && { trace: fitted(trace), session_id: trace.session_id } },
  }, signal);
}

/** The question without what an older router has refused, if that is why it did. */
function plainer(question: Question, { status, json }: Reply): Question | undefined {
  if (status !== 400 && status !== 422) return undefined;
  const code = valueAt(json, "code");
  const { objective, search_queries, ...request } = question.request;
  if (code === "trace_unsupported" && question.trace) return { ...question, trace: undefined };
  return code === "malformed_json" && (objective || search_queries) ? { ...question, request } : undefined;
}

/** Jevlin's router, which asks several indexes itself. */
export async function jevlin(question: Question): Promise<Answer> {
  const first = await post(question);
  const again = plainer(question, first);
  const reply = again ? await post(again) : first;
  const { json } = reply;
  if (reply.status !== 200 || !isObject(json)) throw refusal(reply, valueAt(json, "error"));
  if (!json.request_id && !reply.headers.get("x-request-id")) throw refusal(reply, "the reply has no request id");
  const pages = listIn(reply, json.merged ?? [])
    .map(({ url, title, excerpt, published }) => ({ url, title, snippet: excerpt, published }));
  const indexes = listIn(reply, valueAt(json, "indexes", "by_provider") ?? []);
  const failed = indexes.filter(({ status }) => status !== "ok").length;
  const note = failed > 0 ? `${counted(failed, "provider")} behind it did not answer.` : undefined;
  if (note && failed === indexes.length && pages.length === 0) throw new SearchFailure("provider_unavailable", note);
  const cost = valueAt(json, "usage", "cost_micros");
  return { pages, note, isPartial: failed > 0, costMicros: typeof cost === "number" ? cost : undefined };
}
