import { valueAt } from "../../../home/json.ts";
import { fetchJson } from "../http.ts";
import { type ProviderAnswer, type ProviderQuery, requireObjects, responseFailure } from "./provider.ts";

/** `advanced` costs two credits. */
const DEPTHS = { fast: "fast", balanced: "basic", max: "advanced" };

/** Tavily's own status codes for reaching a plan's limit and a spending limit. */
const QUOTA_STATUSES = [432, 433];

export async function tavily({ request, tier, count, url, key, signal }: ProviderQuery): Promise<ProviderAnswer> {
  const reply = await fetchJson({
    url: `${url}/search`,
    headers: { authorization: `Bearer ${key}` },
    secret: key,
    body: {
      query: request.query,
      max_results: Math.min(count, 20),
      search_depth: DEPTHS[tier],
      time_range: request.recency,
      include_domains: request.domain_filter,
    },
  }, signal);
  if (reply.status !== 200) {
    const code = QUOTA_STATUSES.includes(reply.status) ? "quota_exhausted" : undefined;
    throw responseFailure(reply, valueAt(reply.json, "detail", "error"), code);
  }
  return {
    pages: requireObjects(reply, valueAt(reply.json, "results"))
      .map(({ url, title, content, published_date }) => ({ url, title, snippet: content, published: published_date })),
  };
}
