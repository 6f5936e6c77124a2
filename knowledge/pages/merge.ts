/** Merges two clones' versions of a page, or of the memory index. @module */
import { fieldName } from "../../home/fields.ts";
import { markdownText, mergeMarkdown } from "../../home/merge/markdown.ts";
import { type Decisions, type Dispute, type Divergence, mergeSets } from "../../home/merge/sides.ts";
import { compareText } from "../../home/text.ts";
import { factOf, lineFingerprint, parsePage, rewritePage, withReplaced } from "./page.ts";

/** Each compile words these anew, so two versions of them are not two facts. */
const DESCRIPTIVE_FIELDS = ["title", "summary"];

const dayOf = (replaced: string): string => replaced.split(":", 1)[0]!;

/** A page without the replaced lines that have these fingerprints. Its other bytes stay. */
export function withoutReplacedLines(text: string, fingerprints: Set<string>): string {
  return text.replace(/^- Until .*\r?\n?/gm, (line) => fingerprints.has(lineFingerprint(line.trimEnd())) ? "" : line);
}

/** A page with these lines added under `## Replaced`, unless they are there already. */
export function withReplacedLines(text: string, path: string, lines: Omit<Dispute, "stands">[]): string {
  const page = parsePage(text, path);
  const known = new Set(page.history.map(factOf));
  const added = lines.filter(({ replaced }) => !known.has(factOf(replaced)))
    .flatMap(({ replaced, day }) => withReplaced([], [factOf(replaced)], day));
  return added.length > 0
    ? rewritePage(text, path, { ...page, fields: {}, history: [...page.history, ...added] })
    : text;
}

/** The facts that a page has replaced since `base` and no longer states. Give the memory index with its history. */
export function outdatedFacts(base: string, text: string, path: string): string[] {
  const [was, page] = [parsePage(base, path), parsePage(text, path)];
  const known = new Set([...was.history, ...page.body.split("\n")].map(factOf));
  return page.history.map(factOf).filter((fact) => !known.has(fact));
}

/**
 * Merges a page's facts and its replaced lines. The caller stores what lost a dispute, with `withReplacedLines`.
 * `replacedElsewhere` are the `outdatedFacts` of the memory index, which keeps them in another file.
 */
export async function mergePage(
  { path, base, sides }: Divergence,
  replacedElsewhere: string[] = [],
): Promise<Decisions & { text: string }> {
  const pages = [base, sides[0].text, sides[1].text].map((text) => parsePage(text, path));
  const outdated = new Set([...replacedElsewhere, ...sides.flatMap(({ text }) => outdatedFacts(base, text, path))]);
  const withoutHistory = (text: string): string =>
    text && rewritePage(text, path, { ...parsePage(text, path), fields: {}, history: [] });
  const merged = await mergeMarkdown({
    path,
    base: withoutHistory(base),
    sides: sides.map((side) => ({ ...side, text: withoutHistory(side.text) })) as Divergence["sides"],
    isOutdated: (line) => outdated.has(factOf(line)),
  });
  const text = markdownText(merged);
  const history = mergeSets(pages[0]!.history, pages[1]!.history, pages[2]!.history, factOf)
    .sort((a, b) => compareText(dayOf(a), dayOf(b)));
  const fieldDisputes = merged.fieldDisputes.filter(({ key }) => !DESCRIPTIVE_FIELDS.includes(fieldName(key) ?? ""));
  return {
    ...merged,
    text: rewritePage(text, path, { fields: {}, body: parsePage(text, path).body, history }),
    disputes: [...fieldDisputes, ...merged.disputes],
  };
}
