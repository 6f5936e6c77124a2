import { basename } from "path";
import type { Home } from "../home/home.ts";
import { now } from "../home/identity.ts";
import { counted } from "../home/text.ts";
import { keepWatching } from "../home/watch.ts";
import { lookupIn } from "./database.ts";
import type { Period } from "./dates.ts";
import { type Entry, label } from "./entry.ts";
import { type Hit, hitFor } from "./hit.ts";
import type { Kind } from "./kinds.ts";
import { parseQuery } from "./query.ts";
import { rank, type Ranked } from "./rank.ts";
import { type Reading, readRanked } from "./ranked_document.ts";
import { type View, type Waiting, withCurrentIndex } from "./update.ts";
import { byWording } from "./rerank.ts";

/** What to search for, and where. */
export interface Search extends Waiting {
  /** A question, or a text of any length to find the like of. */
  query: string;
  kinds?: readonly Kind[];
  host?: string;
  project?: string;
  /** The only days that count. */
  within?: Period;
  limit: number;
}

/** What a search found, the best first. */
export interface Found {
  hits: Hit[];
  /** What was not searched, and why. */
  warnings?: string[];
}

/** The characters that the snippets of one search share. */
const SNIPPET_BUDGET = 8000;
const MAX_SNIPPET_LENGTH = 400;
const MAX_WARNINGS = 3;
/** How many documents are read, to order them by their wording. */
const LEADERS = 10;

/** Clones in different time zones can file one session under two names. */
function isSameSession(a: Hit, b: Hit): boolean {
  return a.kind === "session" && b.kind === "session" && a.id === b.id && a.host === b.host;
}

function filterOf({ kinds, host, project }: Search): (entry: Entry) => boolean {
  const labels = [...host ? [label("host", host)] : [], ...project ? [label("project", basename(project))] : []];
  return (entry) => (!kinds || kinds.includes(entry.kind)) && labels.every((one) => entry.labels.includes(one));
}

function warningsOf({ index, sources, pending }: View): string[] {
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
export async function search(home: Home, wanted: Search): Promise<Found> {
  const query = await parseQuery(wanted.query, now(home).toPlainDate());
  const { ranked, worth, sources, reader, warnings } = await withCurrentIndex(home, wanted, (view) => {
    const scope = { entries: view.index.catalogue.entries, admits: filterOf(wanted), within: wanted.within };
    return { ...view, ...rank(lookupIn(view.index), query, scope), warnings: warningsOf(view) };
  });
  const read = async (one: Ranked): Promise<Reading | undefined> => {
    const path = sources.get(one.entry.key)?.path;
    return path === undefined ? undefined : await readRanked(reader, path, one);
  };
  const readings = await Promise.all(ranked.slice(0, query.wording.length > 1 ? LEADERS : 0).map(read));
  const leaders = await byWording(readings.filter((reading) => reading !== undefined), query.wording, worth);
  const others = ranked.filter(({ number }) => !leaders.some((leader) => leader.number === number));

  const focus = { worth, length: Math.min(MAX_SNIPPET_LENGTH, Math.floor(SNIPPET_BUDGET / wanted.limit)) };
  const hits: Hit[] = [];
  for (const [at, one] of [...leaders, ...others].entries()) {
    if (hits.length === wanted.limit) break;
    const reading = leaders[at] ?? await read(one);
    const hit = reading && await hitFor(reading, reader.redact, focus);
    if (hit && !hits.some((other) => isSameSession(hit, other))) hits.push(hit);
  }
  return { hits, ...warnings.length > 0 && { warnings: await Promise.all(warnings.map(reader.redact)) } };
}

/** For a process that will search many times: watches the home's files, and brings the index up to date. */
export function keepIndexWarm(home: Home): Promise<void> {
  keepWatching(home);
  return withCurrentIndex(home, { isBackground: true }, () => {});
}
