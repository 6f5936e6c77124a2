import { valueAt } from "../../../home/json.ts";
import { counted } from "../../../home/text.ts";
import { SearchFailure } from "../failure.ts";
import { fetchJson } from "../http.ts";
import {
  type ProviderAnswer,
  type ProviderQuery,
  requireObjects,
  responseFailure,
  withParameters,
} from "./provider.ts";

const JSON_IS_OFF = "its JSON format is off. Set `search.formats: [html, json]` in its settings.yml";
const IS_LIMITED = "its limiter is on. Turn `server.limiter` off, or put this machine on its pass list";

/** SearXNG treats `!name`, `:fr` and `<3` as commands, and `!!g` as a redirect. Quoting makes them plain words. */
function quoteCommands(query: string): string {
  return query.replace(/(?<![^\s\p{Cc}])(?:[!?]|:(?!:)|<(?![a-z/]))[^\s\p{Cc}]+/giu, '"$&"');
}

async function askPage({ request, url, signal }: ProviderQuery, pageno: number): Promise<ProviderAnswer> {
  const sites = request.domain_filter?.map((domain) => `site:${domain}`).join(" OR ");
  const q = quoteCommands(request.query) + (sites ? ` ${sites}` : "");
  const parameters = { q, format: "json", pageno, time_range: request.recency };
  const reply = await fetchJson({ url: withParameters(`${url}/search`, parameters) }, signal);
  if (reply.status !== 200) {
    throw responseFailure(reply, valueAt(reply.json, "error") ?? { 403: JSON_IS_OFF, 429: IS_LIMITED }[reply.status]);
  }
  const pages = requireObjects(reply, valueAt(reply.json, "results"))
    .map(({ url, title, content, publishedDate }) => ({ url, title, snippet: content, published: publishedDate }));
  const unresponsive = valueAt(reply.json, "unresponsive_engines");
  const failed = Array.isArray(unresponsive) ? unresponsive.length : 0;
  if (failed > 0) {
    const note = `${counted(failed, "engine")} behind it did not answer.`;
    if (pages.length === 0) throw new SearchFailure("provider_unavailable", note);
    return { pages, note, isPartial: true };
  }
  if (pages.length > 0 || !request.recency) return { pages };
  return { pages, note: "It skips engines that cannot filter by date. Try without recency." };
}

/** Queries SearXNG. It has no parameter for the number of results, so `max` fetches a second page. */
export async function searxng(query: ProviderQuery): Promise<ProviderAnswer> {
  const second = query.tier === "max" ? askPage(query, 2).then(({ pages }) => pages, () => []) : [];
  const [first, more] = await Promise.all([askPage(query, 1), second]);
  return { ...first, pages: [...first.pages, ...more] };
}
