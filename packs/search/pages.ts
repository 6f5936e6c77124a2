/** Cleans the providers' results, merges them by rank, and applies the size limits. @module */
import type { Json } from "../../home/json.ts";
import { clip, oneLine } from "../../home/text.ts";
import { webUrl } from "../host_list.ts";
import type { RawPage } from "./providers/provider.ts";
import type { SearchRequest } from "./request.ts";

export interface WebPage {
  url: string;
  title: string;
  snippet: string;
  published?: string;
}

export interface MergedPage extends WebPage {
  found_by: string[];
  /** The page's best rank in any provider's list, counting from 0. */
  best_rank: number;
}

const MAX_URL = 2048;
const MAX_TITLE = 200;
const MAX_SNIPPET = 4000;
const DEFAULT_LIMITS = { pages: 16, pageChars: 500, totalChars: 20_000 };
/** The constant of reciprocal rank fusion. It makes agreement between providers outweigh one high rank. */
const RRF_CONSTANT = 60;
const TRACKING = /^(?:utm_\w+|gclid|fbclid|msclkid|mc_[ce]id|srsltid)=/i;

/** Puts outside text on one line, and removes Unicode tag characters, which models read but people cannot see. */
export function plainText(value: Json | undefined, limit: number): string {
  if (typeof value !== "string") return "";
  return clip(oneLine(value.slice(0, limit * 8).replace(/[\u{E0000}-\u{E007F}]/gu, "")).toWellFormed(), limit);
}

/** A key that is equal for URLs that differ only in scheme, `www.`, tracking parameters and the like. */
function urlKey({ host, pathname, search, hash }: URL): string {
  const parameters = search.slice(1).split("&").filter((pair) => !TRACKING.test(pair)).sort().join("&");
  const route = /^#[/!]/.test(hash) ? hash : "";
  const path = pathname.replace(/\/$/, "").replace(/%[\da-f]{2}/gi, (escape) => escape.toUpperCase());
  return `${host.replace(/^www\./, "")}${path}?${parameters}${route}`;
}

/** One provider's valid pages, deduplicated. Some providers ignore domains and counts, so both are enforced here. */
export function usablePages(found: RawPage[], domains: string[] | undefined, count: number): WebPage[] {
  const hosts = domains?.map((domain) => new URL(`https://${domain}`).hostname);
  const pages = new Map<string, WebPage>();
  for (const { url: given, title, snippet, published } of found) {
    if (pages.size === count) break;
    const url = typeof given === "string" ? webUrl(given) : undefined;
    if (!url || url.href.length > MAX_URL) continue;
    if (hosts && !hosts.some((host) => `.${url.hostname}`.endsWith(`.${host}`))) continue;
    const page = { url: url.href, title: plainText(title, MAX_TITLE), snippet: plainText(snippet, MAX_SNIPPET) };
    const [key, date] = [urlKey(url), plainText(published, 40)];
    if (!pages.has(key)) pages.set(key, date ? { ...page, published: date } : page);
  }
  return [...pages.values()];
}

/** Merges the providers' lists, best first. Ties keep the providers' order. */
export function mergeByRank(lists: { provider: string; pages: WebPage[] }[]): MergedPage[] {
  const merged = new Map<string, { page: MergedPage; score: number }>();
  for (const { provider, pages } of lists) {
    for (const [rank, found] of pages.entries()) {
      const key = urlKey(new URL(found.url));
      const entry = merged.get(key) ?? { page: { ...found, found_by: [], best_rank: rank }, score: 0 };
      merged.set(key, entry);
      const { page } = entry;
      entry.score += 1 / (RRF_CONSTANT + rank + 1);
      page.found_by.push(provider);
      page.best_rank = Math.min(page.best_rank, rank);
      page.title ||= found.title;
      if (found.published) page.published ??= found.published;
      if (found.snippet.length > page.snippet.length) page.snippet = found.snippet;
    }
  }
  return [...merged.values()].sort((a, b) => b.score - a.score).map(({ page }) => page);
}

/** The best pages that fit the request's size limits. */
export function applySizeLimits<P extends WebPage>(
  pages: P[],
  { merged_limit, page_chars, max_chars }: SearchRequest,
): P[] {
  const hasLimits = [merged_limit, page_chars, max_chars].some((limit) => limit !== undefined);
  const kept: P[] = [];
  let [snippetCharsLeft, totalCharsLeft] = [max_chars ?? Infinity, hasLimits ? Infinity : DEFAULT_LIMITS.totalChars];
  for (const page of pages.slice(0, merged_limit ?? DEFAULT_LIMITS.pages)) {
    const snippet = clip(page.snippet, Math.min(page_chars ?? DEFAULT_LIMITS.pageChars, snippetCharsLeft));
    totalCharsLeft -= page.url.length + page.title.length + snippet.length;
    if (snippetCharsLeft <= 0 || totalCharsLeft < 0) break;
    snippetCharsLeft -= snippet.length;
    kept.push({ ...page, snippet });
  }
  return kept;
}
