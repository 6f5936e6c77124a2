import { valueAt } from "../../../home/json.ts";
import { counted } from "../../../home/text.ts";
import { SearchFailure } from "../failure.ts";
import { exchange } from "../http.ts";
import { type Answer, listIn, type Question, refusal, withParameters } from "./provider.ts";

const JSON_IS_OFF = "its JSON format is off. Set `search.formats: [html, json]` in its settings.yml";
const IS_LIMITED = "its limiter is on. Turn `server.limiter` off, or put this machine on its pass list";

/** SearXNG reads `!name`, `:fr` and `<3` as commands, and `!!g` as a redirect to another site. In quotes they are words. */
function asWords(query: string): string {
  return query.replace(/(?<![^\s\p{Cc}])(?:[!?]|:(?!:)|<(?![a-z/]))[^\s\p{Cc}]+/giu, '"$&"');
}

async function askPage({ request, url, signal }: Question, pageno: number): Promise<Answer> {
  const sites = request.domain_filter?.map((domain) => `site:${domain}`).join(" OR ");
  const q = asWords(request.query) + (sites ? ` ${sites}` : "");
  const parameters = { q, format: "json", pageno, time_range: request.recency };
  const reply = await exchange({ url: withParameters(`${url}/search`, parameters) }, signal);
  if (reply.status !== 200) {
    throw refusal(reply, valueAt(reply.json, "error") ?? { 403: JSON_IS_OFF, 429: IS_LIMITED }[reply.status]);
  }
  const pages = listIn(reply, valueAt(reply.json, "results"))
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

/** A SearXNG instance. It takes no count, so `max` reads a second page. */
export async function searxng(question: Question): Promise<Answer> {
  const second = question.tier === "max" ? askPage(question, 2).then(({ pages }) => pages, () => []) : [];
  const [first, more] = await Promise.all([askPage(question, 1), second]);
  return { ...first, pages: [...first.pages, ...more] };
}
