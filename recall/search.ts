import type { Home } from "../home/home.ts";
import { now } from "../home/identity.ts";
import { counted } from "../home/text.ts";
import { findDocuments, hitsAmong, type SearchRequest } from "./find.ts";
import type { Hit } from "./hit.ts";
import { type Substitution, substitutionsIn } from "./home_words.ts";
import { overviewOf } from "./overview.ts";
import type { RankedDocument } from "./rank.ts";
import { loadDocument, type LoadedDocument } from "./ranked_document.ts";
import { type IndexView, type WaitOptions, withCurrentIndex } from "./update.ts";

/** A search, with how long it may wait for the index. */
export interface RecallRequest extends SearchRequest, WaitOptions {
  limit: number;
}

/** What a search found, the best first. */
export interface RecallResult {
  hits: Hit[];
  /** Each word of the question that the home lacks, with the home's word that was searched for instead. */
  substitutions?: Substitution[];
  /** What was not searched, and why. */
  warnings?: string[];
}

const MAX_WARNINGS = 3;

function warningsOf({ index, sources, pending }: IndexView): string[] {
  const warnings = pending > 0
    ? [`The index is being built and lacks ${counted(pending, "file")}. Ask again soon.`]
    : [];
  for (const number of overviewOf(index.catalogue).unsearchable) {
    const { key, problem, shapes } = index.catalogue.entries.get(number)!;
    warnings.push(`Cannot search ${shapes ? "all of " : ""}${sources.get(key)?.path}: ${problem}.`);
  }
  const more = warnings.length - MAX_WARNINGS;
  return [...warnings.slice(0, MAX_WARNINGS), ...more > 0 ? [`And ${counted(more, "more file")}.`] : []];
}

/**
 * Searches a home's markdown, first bringing the index up to date.
 *
 * ```ts
 * const { hits } = await searchMemory(home, { query: "when do I water the basil?", kinds: ["page"], limit: 5 });
 * ```
 */
export async function searchMemory(home: Home, request: RecallRequest): Promise<RecallResult> {
  const today = now(home).toPlainDate();
  const { found, sources, context, warnings } = await withCurrentIndex(home, request, async (view) => ({
    ...view,
    found: await findDocuments(view.index, request, today),
    warnings: warningsOf(view),
  }));
  if (found.warning) warnings.push(found.warning);
  const load = async (one: RankedDocument): Promise<LoadedDocument | undefined> => {
    const path = sources.get(one.entry.key)?.path;
    return path === undefined ? undefined : await loadDocument(context, path, one);
  };
  const hits = await hitsAmong(found, { load, redact: context.redact }, request.limit);
  const shown = hits.map(({ title, snippet }) => `${snippet}\n${title}`).join("\n");
  const substitutions = hits.length > 0 ? await substitutionsIn(shown, found.standIns, context.redact) : [];
  return {
    hits,
    ...substitutions.length > 0 && { substitutions },
    ...warnings.length > 0 && { warnings: await Promise.all(warnings.map(context.redact)) },
  };
}
