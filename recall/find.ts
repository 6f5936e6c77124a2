/**
 * A search of an open index, in two steps: `findDocuments` ranks from the index alone, and `hitsAmong` reads the best
 * files. Nothing here updates, locks or writes the index.
 * @module
 */
import { basename } from "path";
import type { Home } from "../home/home.ts";
import type { Redact } from "../home/redaction/mod.ts";
import { askedValueFirst, inForceFirst } from "./current_fact.ts";
import { lookupIn, type SearchIndex } from "./database.ts";
import type { Period } from "./dates.ts";
import { filterLabel, type IndexEntry } from "./entry.ts";
import { type Hit, hitFor } from "./hit.ts";
import { queryInHomeWords, type StandIn } from "./home_words.ts";
import type { DocumentKind } from "./kinds.ts";
import type { RecallQuery } from "./query.ts";
import { overviewOf } from "./overview.ts";
import { dayAt, rank, type RankedDocument, type Ranking } from "./rank.ts";
import type { LoadedDocument } from "./ranked_document.ts";
import { rerank } from "./rerank.ts";
import { nearness } from "./score.ts";
import type { SearchScope } from "./search_scope.ts";
import { isAboutPast } from "./tense.ts";
import { vocabularyOf } from "./vocabulary.ts";

/** What to search for, and where. */
export interface SearchRequest {
  /** A question, or a text of any length to find similar documents for. */
  query: string;
  kinds?: readonly DocumentKind[];
  host?: string;
  project?: string;
  /** A project whose documents rank higher. Others are still found. */
  favouredProject?: string;
  /** Limits the search to these days. */
  within?: Period;
  ranker?: SecondRanker;
}

/** A search that has been ranked by words. */
export interface RankedSearch {
  question: string;
  found: Found;
  scope: SearchScope;
}

/** A second source of scores for one search. */
export interface SecondRanker extends Disposable {
  /** The documents again, best first, with any that it adds. Their scores stay on the scale of the scores by words. */
  rank(search: RankedSearch): Promise<{ ranked: RankedDocument[]; warning?: string }>;
}

/** How a higher layer gives recall a second source of scores. */
export interface RankerSource {
  rankerFor(home: Home): Promise<SecondRanker>;
  /** Runs once in the server, after it has started to answer. */
  onServe(home: Home): Promise<void>;
}

/** A ranking, with the query that it answers. */
export interface Found extends Ranking {
  query: RecallQuery;
  standIns: StandIn[];
  /** What the second ranker could not do. */
  warning?: string;
}

/** How to read the documents that were found. */
export interface DocumentReader {
  /** Gives `undefined` for a file that can no longer be read. */
  load(ranked: RankedDocument): Promise<LoadedDocument | undefined>;
  redact: Redact;
}

/** The total number of characters for all snippets of one search. */
const SNIPPET_BUDGET = 8000;
const MAX_SNIPPET_LENGTH = 400;
/** How many of the best documents are read from disk for reranking, and how many further pages and lessons. */
const [RERANKED, PAGES_READ] = [10, 3];

/** Makes the test of whether a document passes a request's filters. */
export function filterOf({ kinds, host, project }: Omit<SearchRequest, "query">): (entry: IndexEntry) => boolean {
  const labels = [
    ...host ? [filterLabel("host", host)] : [],
    ...project ? [filterLabel("project", basename(project))] : [],
  ];
  return (entry) => (!kinds || kinds.includes(entry.kind)) && labels.every((one) => entry.labels.includes(one));
}

/** Ranks an index's documents for a request. `today` is the user's date. */
export async function findDocuments(
  index: SearchIndex,
  request: SearchRequest,
  today: Temporal.PlainDate,
): Promise<Found> {
  const { query, standIns } = await queryInHomeWords(request.query, today, vocabularyOf(index));
  const scope: SearchScope = {
    entries: index.catalogue.entries,
    overview: overviewOf(index.catalogue),
    passesFilters: request.kinds || request.host || request.project ? filterOf(request) : undefined,
    isFavoured: request.favouredProject ? filterOf({ project: request.favouredProject }) : undefined,
    within: request.within,
  };
  const found = { ...rank(lookupIn(index), query, scope), query, standIns };
  if (!request.ranker) return found;
  const { ranked, warning } = await request.ranker.rank({ question: request.query, found, scope });
  const rivals = found.rivals.map((rival) => ranked.find(({ number }) => number === rival.number) ?? rival);
  return { ...found, ranked, rivals, warning };
}

/** The documents whose order depends on their text, in that order. */
async function leadersOf(found: Found, { load }: DocumentReader): Promise<LoadedDocument[]> {
  const { ranked, rivals, weights, subjects, query: { phrase, tense, periods } } = found;
  if (phrase.length === 0) return [];
  const loadAll = async (some: RankedDocument[]): Promise<LoadedDocument[]> =>
    (await Promise.all(some.map(load))).filter((loaded) => loaded !== undefined);
  const best = ranked.slice(0, RERANKED);
  const reranked = phrase.length > 1 ? await rerank(await loadAll(best), phrase, weights) : await loadAll(best);
  // "Today" asks for the current value only if the best match is not from today.
  const isDated = periods.length > 0 &&
    (!tense || !best[0] || nearness(dayAt(best[0].entry, best[0].passage), periods) === 1);
  if (isDated || subjects.length === 0) return reranked;

  const pages = ranked.slice(RERANKED).filter(({ entry }) => entry.kind === "page" || entry.kind === "lesson");
  const further = await loadAll([...new Set([...pages.slice(0, PAGES_READ), ...rivals]).difference(new Set(best))]);
  let order = await askedValueFirst([...reranked, ...further], subjects, found.query);
  if (!isAboutPast(tense)) order = inForceFirst(order, subjects);
  // A further document that passed none of the best documents keeps its place in the ranking.
  return order.slice(0, order.findLastIndex((document) => reranked.includes(document)) + 1 || 1);
}

/** Clones in different time zones can file one session under two names. */
function isSameSession(a: Hit, b: Hit): boolean {
  return a.kind === "session" && b.kind === "session" && a.id === b.id && a.host === b.host;
}

/** The first `limit` hits, best first. */
export async function hitsAmong(found: Found, reader: DocumentReader, limit: number): Promise<Hit[]> {
  const leaders = await leadersOf(found, reader);
  const others = found.ranked.filter(({ number }) => !leaders.some((document) => document.number === number));
  const options = { weights: found.weights, length: Math.min(MAX_SNIPPET_LENGTH, Math.floor(SNIPPET_BUDGET / limit)) };
  const hits: Hit[] = [];
  for (const [at, one] of [...leaders, ...others].entries()) {
    if (hits.length === limit) break;
    const loaded = leaders[at] ?? await reader.load(one);
    const hit = loaded && await hitFor(loaded, reader.redact, options);
    if (hit && !hits.some((other) => isSameSession(hit, other))) hits.push(hit);
  }
  return hits;
}
