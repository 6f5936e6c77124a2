import { isObject, valueAt } from "../../../home/json.ts";
import type { FailureCode, SearchFailure } from "../failure.ts";
import { fetchJson, type JsonResponse, retryAfterMs } from "../http.ts";
import {
  type ProviderAnswer,
  type ProviderQuery,
  requireObjects,
  responseFailure,
  withParameters,
} from "./provider.ts";

const FRESHNESS = { day: "pd", week: "pw", month: "pm", year: "py" };

const NOT_IN_PLAN = "OPTION_NOT_IN_PLAN";

/** Brave answers 422 to a bad key and 429 to a used-up quota, so its error code decides. */
const CODES = new Map<unknown, FailureCode>([
  ["SUBSCRIPTION_TOKEN_INVALID", "unauthorized"],
  ["QUOTA_LIMITED", "quota_exhausted"],
  [NOT_IN_PLAN, "forbidden"],
]);

/** The keys whose plan has no extra excerpts, so that a server asks for them only once. */
const plainKeys = new Set<string>();

/** Each header has one number for each rate-limit window. The wait lasts until every used-up window resets. */
function resetMs({ headers }: JsonResponse): number | undefined {
  const numbers = (name: string): number[] => headers.get(`x-ratelimit-${name}`)?.split(",").map(Number) ?? [];
  const [limits, remaining] = [numbers("limit"), numbers("remaining")];
  const waits = numbers("reset").filter((wait, at) => wait >= 0 && remaining[at] === 0 && limits[at] !== 0);
  return waits.length > 0 ? Math.max(...waits) * 1000 : undefined;
}

function failure(reply: JsonResponse): SearchFailure {
  const error = valueAt(reply.json, "error");
  const waitMs = retryAfterMs(reply) ?? (reply.status === 429 ? resetMs(reply) : undefined);
  return responseFailure(reply, valueAt(error, "detail"), CODES.get(valueAt(error, "code")), waitMs);
}

function send({ request, count, url, key, signal }: ProviderQuery, wantsExcerpts: boolean): Promise<JsonResponse> {
  const sites = request.domain_filter?.map((domain) => `$site=${domain}`);
  return fetchJson({
    url: withParameters(`${url}/res/v1/web/search`, {
      q: request.query,
      count: Math.min(count, 20),
      text_decorations: "false",
      result_filter: "web",
      extra_snippets: wantsExcerpts ? "true" : undefined,
      freshness: request.recency && FRESHNESS[request.recency],
      goggles: sites && ["$discard", ...sites].join("\n"),
    }),
    headers: { "x-subscription-token": key },
    secret: key,
  }, signal);
}

/** Queries Brave. Tiers above `fast` also ask for extra excerpts of each page, if the key's plan has them. */
export async function brave(query: ProviderQuery): Promise<ProviderAnswer> {
  const wantsExcerpts = query.tier !== "fast" && !plainKeys.has(query.key);
  let reply = await send(query, wantsExcerpts);
  if (wantsExcerpts && valueAt(reply.json, "error", "code") === NOT_IN_PLAN) {
    reply = await send(query, false);
    if (reply.status === 200) plainKeys.add(query.key);
  }
  if (reply.status !== 200 || !isObject(reply.json) || reply.json.error) throw failure(reply);
  const altered = valueAt(reply.json, "query", "altered");
  return {
    pages: requireObjects(reply, valueAt(reply.json, "web", "results") ?? []).map((page) => ({
      url: page.url,
      title: page.title,
      snippet: [page.description, page.extra_snippets].flat().filter((text) => typeof text === "string").join(" "),
      published: page.page_age,
    })),
    note: typeof altered === "string" && altered ? `It searched for "${altered}" instead.` : undefined,
  };
}
