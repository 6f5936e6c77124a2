import { isObject, valueAt } from "../../../home/json.ts";
import type { FailureCode, SearchFailure } from "../failure.ts";
import { exchange, type Reply, retryAfterMs } from "../http.ts";
import { type Answer, listIn, type Question, refusal, withParameters } from "./provider.ts";

const FRESHNESS = { day: "pd", week: "pw", month: "pm", year: "py" };

/** A bad key is a 422, and a spent quota a 429. */
const CODES = new Map<unknown, FailureCode>([
  ["SUBSCRIPTION_TOKEN_INVALID", "unauthorized"],
  ["QUOTA_LIMITED", "quota_exhausted"],
]);

/** The headers hold one number for each window. The wait lasts until every spent window has reset. */
function resetMs({ headers }: Reply): number | undefined {
  const numbers = (name: string): number[] => headers.get(`x-ratelimit-${name}`)?.split(",").map(Number) ?? [];
  const [limits, remaining] = [numbers("limit"), numbers("remaining")];
  const waits = numbers("reset").filter((wait, at) => wait >= 0 && remaining[at] === 0 && limits[at] !== 0);
  return waits.length > 0 ? Math.max(...waits) * 1000 : undefined;
}

function failure(reply: Reply): SearchFailure {
  const error = valueAt(reply.json, "error");
  const waitMs = retryAfterMs(reply) ?? (reply.status === 429 ? resetMs(reply) : undefined);
  return refusal(reply, valueAt(error, "detail"), CODES.get(valueAt(error, "code")), waitMs);
}

/** Brave's web search. Above `fast` it adds more excerpts of each page. */
export async function brave({ request, tier, count, url, key, signal }: Question): Promise<Answer> {
  const sites = request.domain_filter?.map((domain) => `$site=${domain}`);
  const reply = await exchange({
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
    pages: listIn(reply, valueAt(reply.json, "web", "results") ?? []).map((page) => ({
      url: page.url,
      title: page.title,
      snippet: [page.description, page.extra_snippets].flat().filter((text) => typeof text === "string").join(" "),
      published: page.page_age,
    })),
    note: typeof altered === "string" && altered ? `It searched for "${altered}" instead.` : undefined,
  };
}
