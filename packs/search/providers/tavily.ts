import { valueAt } from "../../../home/json.ts";
import { exchange } from "../http.ts";
import { type Answer, listIn, type Question, refusal } from "./provider.ts";

/** `advanced` costs two credits. */
const DEPTHS = { fast: "fast", balanced: "basic", max: "advanced" };

/** Its own statuses for a plan's limit and a spending limit. */
const SPENT = [432, 433];

/** Tavily's search. */
export async function tavily({ request, tier, count, url, key, signal }: Question): Promise<Answer> {
  const reply = await exchange({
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
    const code = SPENT.includes(reply.status) ? "quota_exhausted" : undefined;
    throw refusal(reply, valueAt(reply.json, "detail", "error"), code);
  }
  return {
    pages: listIn(reply, valueAt(reply.json, "results"))
      .map(({ url, title, content, published_date }) => ({ url, title, snippet: content, published: published_date })),
  };
}
