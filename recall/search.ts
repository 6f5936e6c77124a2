import { basename } from "path";
import type { Home } from "../home/home.ts";
import { now } from "../home/identity.ts";
import { counted } from "../home/text.ts";
import { keepWatching } from "../home/watch.ts";
import { lookupIn } from "./database.ts";
import type { Period } from "./dates.ts";
import { filterLabel, type IndexEntry } from "./entry.ts";
import { type Hit, hitFor } from "./hit.ts";
import type { DocumentKind } from "./kinds.ts";
import { parseQuery } from "./query.ts";
import { rank, type RankedDocument } from "./rank.ts";
import { loadDocument, type LoadedDocument } from "./ranked_document.ts";
import { rerank } from "./rerank.ts";
import { type IndexView, type WaitOptions, withCurrentIndex } from "./update.ts";

/** What to search for, and where. */
export interface RecallRequest extends WaitOptions {
  /** A question, or a text of any length to find similar documents for. */
  query: string;
  kinds?: readonly DocumentKind[];
  host?: string;
  project?: string;
  /** Limits the search to these days. */
  within?: Period;
  limit: number;
}

/** What a search found, the best first. */
export interface RecallResult {
  hits: Hit[];
  /** What was not searched, and why. */
  warnings?: string[];
}

/** The total number of characters for all snippets of one search. */
const SNIPPET_BUDGET = 8000;
const MAX_SNIPPET_LENGTH = 400;
const MAX_WARNINGS = 3;
/** How many of the best documents are read from disk for reranking. */
const RERANKED = 10;

/** Clones in different time zones can file one session under two names. */
function isSameSession(a: Hit, b: Hit): boolean {
  return a.kind === "session" && b.kind === "session" && a.id === b.id && a.host === b.host;
}

function filterOf({ kinds, host, project }: RecallRequest): (entry: IndexEntry) => boolean {
  const labels = [
    ...host ? [filterLabel("host", host)] : [],
    ...project ? [filterLabel("project", basename(project))] : [],
  ];
  return (entry) => (!kinds || kinds.includes(entry.kind)) && labels.every((one) => entry.labels.includes(one));
}

function warningsOf({ index, sources, pending }: IndexView): string[] {
  const warnings = pending > 0
    ? [`The index is being built and lacks ${counted(pending, "file")}. Ask again soon.`]
    : [];
  index.catalogue.entries.forEach(({ key, problem }) => {
    if (problem) warnings.push(`Cannot search ${sources.get(key)?.path}: ${problem}.`);
  });
  const more = warnings.length - MAX_WARNINGS;
  return [...warnings.slice(0, MAX_WARNINGS), ...more > 0 ? [`And ${counted(more, "more file")}.`] : []];
}

/**
 * Searches a home's markdown, first bringing the index up to date.
 *
 * ```ts
 * const { hits } = await search(home, { query: "when do I water the basil?", kinds: ["page"], limit: 5 });
 * ```
 */
export async function searchMemory(home: Home, request: RecallRequest): Promise<RecallResult> {
  const query = await parseQuery(request.query, now(home).toPlainDate());
  const { ranked, weights, sources, context, warnings } = await withCurrentIndex(home, request, (view) => {
    const scope = { entries: view.index.catalogue.entries, passesFilters: filterOf(request), within: request.within };
    return { ...view, ...rank(lookupIn(view.index), query, scope), warnings: warningsOf(view) };
  });
  const read = async (one: RankedDocument): Promise<LoadedDocument | undefined> => {
    const path = sources.get(one.entry.key)?.path;
    return path === undefined ? undefined : await loadDocument(context, path, one);
  };
  const documents = await Promise.all(ranked.slice(0, query.phrase.length > 1 ? RERANKED : 0).map(read));
  const reranked = await rerank(documents.filter((loaded) => loaded !== undefined), query.phrase, weights);
  const others = ranked.filter(({ number }) => !reranked.some((document) => document.number === number));

  const snippetOptions = { weights, length: Math.min(MAX_SNIPPET_LENGTH, Math.floor(SNIPPET_BUDGET / request.limit)) };
  const hits: Hit[] = [];
  for (const [at, one] of [...reranked, ...others].entries()) {
    if (hits.length === request.limit) break;
    const loaded = reranked[at] ?? await read(one);
    const hit = loaded && await hitFor(loaded, context.redact, snippetOptions);
    if (hit && !hits.some((other) => isSameSession(hit, other))) hits.push(hit);
  }
  return { hits, ...warnings.length > 0 && { warnings: await Promise.all(warnings.map(context.redact)) } };
}

/** For a process that will search many times: watches the home's files, and brings the index up to date. */
export function keepIndexWarm(home: Home): Promise<void> {
  keepWatching(home);
  return withCurrentIndex(home, { isBackground: true }, () => {});
}
