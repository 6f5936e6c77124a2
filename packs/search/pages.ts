/** From what providers gave to one list: cleaned, fused by rank, and bounded. @module */
import type { Json } from "../../home/json.ts";
import { clip, oneLine } from "../../home/text.ts";
import type { Found } from "./providers/provider.ts";
import type { SearchRequest } from "./request.ts";

/** A page that one provider found. */
export interface Page {
  url: string;
  title: string;
  snippet: string;
  published?: string;
}

/** A page in the merged list. */
export interface MergedPage extends Page {
  found_by: string[];
  /** Its best place in any provider's list, from 0. */
  best_rank: number;
}

const MAX_URL = 2048;
const MAX_TITLE = 200;
const MAX_SNIPPET = 4000;
const UNSIZED = { pages: 16, pageChars: 500, totalChars: 20_000 };
/** The constant of reciprocal rank fusion, with which agreement between providers outweighs one high place. */
const DAMPING = 60;
const TRACKING = /^(?:utm_\w+|gclid|fbclid|msclkid|mc_[ce]id|srsltid)=/i;

/** Outside text on one line, without the tag characters that a model reads and a person cannot see. */
export function plain(value: Json | undefined, limit: number): string {
  if (typeof value !== "string") return "";
  return clip(oneLine(value.slice(0, limit * 8).replace(/[\u{E0000}-\u{E007F}]/gu, "")).toWellFormed(), limit);
}

/** The same for the spellings of one address. */
function identity({ host, pathname, search, hash }: URL): string {
  const parameters = search.slice(1).split("&").filter((pair) => !TRACKING.test(pair)).sort().join("&");
  const route = /^#[/!]/.test(hash) ? hash : "";
  const path = pathname.replace(/\/$/, "").replace(/%[\da-f]{2}/gi, (escape) => escape.toUpperCase());
  return `${host.replace(/^www\./, "")}${path}?${parameters}${route}`;
}

/** One provider's usable pages, each once. Providers do not all honour domains and counts, so both are enforced here. */
export function usablePages(found: Found[], domains: string[] | undefined, count: number): Page[] {
  const hosts = domains?.map((domain) => new URL(`https://${domain}`).hostname);
  const pages = new Map<string, Page>();
  for (const { url: given, title, snippet, published } of found) {
    if (pages.size === count) break;
    const url = typeof given === "string" ? URL.parse(given) : null;
    if (!url || !/^https?:$/.test(url.protocol) || url.href.length > MAX_URL || url.username || url.password) continue;
    if (hosts && !hosts.some((host) => `.${url.hostname}`.endsWith(`.${host}`))) continue;
    const page = { url: url.href, title: plain(title, MAX_TITLE), snippet: plain(snippet, MAX_SNIPPET) };
    const [key, date] = [identity(url), plain(published, 40)];
    if (!pages.has(key)) pages.set(key, date ? { ...page, published: date } : page);
  }
  return [...pages.values()];
}

/** The providers' lists as one, best first. Ties keep the providers' order. */
export function fuse(lists: { provider: string; pages: Page[] }[]): MergedPage[] {
  const merged = new Map<string, { page: MergedPage; score: number }>();
  for (const { provider, pages } of lists) {
    for (const [rank, found] of pages.entries()) {
      const key = identity(new URL(found.url));
      const entry = merged.get(key) ?? { page: { ...found, found_by: [], best_rank: rank }, score: 0 };
      merged.set(key, entry);
      const { page } = entry;
      entry.score += 1 / (DAMPING + rank + 1);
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
export function bounded<P extends Page>(pages: P[], { merged_limit, page_chars, max_chars }: SearchRequest): P[] {
  const isSized = [merged_limit, page_chars, max_chars].some((limit) => limit !== undefined);
  const kept: P[] = [];
  let [forSnippets, forAll] = [max_chars ?? Infinity, isSized ? Infinity : UNSIZED.totalChars];
  for (const page of pages.slice(0, merged_limit ?? UNSIZED.pages)) {
    const snippet = clip(page.snippet, Math.min(page_chars ?? UNSIZED.pageChars, forSnippets));
    forAll -= page.url.length + page.title.length + snippet.length;
    if (forSnippets <= 0 || forAll < 0) break;
    forSnippets -= snippet.length;
    kept.push({ ...page, snippet });
  }
  return kept;
}
