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

/** Brave answers 422 to a bad key and 429 to a used-up quota, so its error code decides. */
const CODES = new Map<unknown, FailureCode>([
  ["SUBSCRIPTION_TOKEN_INVALID", "unauthorized"],
  ["QUOTA_LIMITED", "quota_exhausted"],
]);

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

/** Queries Brave. Tiers above `fast` also ask for extra excerpts of each page. */
export async function brave({ request, tier, count, url, key, signal }: ProviderQuery): Promise<ProviderAnswer> {
  const sites = request.domain_filter?.map((domain) => `$site=${domain}`);
  const reply = await fetchJson({
    url: withParameters(`${url}/res/v1/web/search`, {
      q: request.query,
      count: Math.min(count, 20),
      text_decorations: "false",
      result_filter: "web",
      extra_snippets: tier === "fast" ? undefined : "true",
      freshness: request.recency && FRESHNESS[request.recency],
      goggles: sites && ["$discard", ...sites].join("\n"),
    }),
    headers: { "x-subscription-token": key },
    secret: key,
  }, signal);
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
