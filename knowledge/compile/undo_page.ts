/** Takes one item's lines out of a page that has gained others since. @module */
import { hasWords, isHeading } from "../../home/merge/alignment.ts";
import { isCompiledPage } from "../pages/list.ts";
import { factOf, linesNotIn, parsePage, rewritePage, sourcesOf } from "../pages/page.ts";
import type { FileChange } from "../transaction.ts";

/** The lines with each of `removed` back after the line that it followed in `original`. */
function withRestored(lines: string[], original: string[], removed: Set<string>): string[] {
  const result = [...lines];
  let [at, gap] = [0, 0];
  for (const line of original) {
    const found = hasWords(line) ? result.indexOf(line, at) : -1;
    if (found >= 0) [at, gap] = [found + 1, 0];
    else if (!removed.has(line)) gap += Number(line === "");
    else {
      for (; gap > 0; gap--, at++) if (result[at] !== "") result.splice(at, 0, "");
      result.splice(at++, 0, line);
    }
  }
  return result;
}

/**
 * The change that reverses `change` line by line, or `undefined` when a line that it added is no longer there.
 * `isStillCited` says whether another item drew on a source for this page.
 */
export function pageReversal(
  { path, before, after }: FileChange,
  text: string,
  isStillCited: (source: string) => boolean,
): FileChange | undefined {
  const [was, written, current] = [parsePage(before ?? "", path), parsePage(after!, path), parsePage(text, path)];
  const added = linesNotIn(written.body, was.body);
  if (linesNotIn(added.filter((line) => !isHeading(line)).join("\n"), current.body).length > 0) return undefined;
  // A fence or a table's rule has no words. It goes with the item's other lines, unless the page had one already.
  const marks = written.body.split("\n").filter((line) => !hasWords(line) && !was.body.split("\n").includes(line));
  const own = new Set([...added, ...marks].map(factOf).filter(Boolean));
  const isOwn = (line: string): boolean => own.has(factOf(line));
  const hasLinesUnder = (heading: number, lines: string[]): boolean => {
    const level = (line: string): number => isHeading(line) ? line.indexOf(" ") : Infinity;
    const end = lines.findIndex((line, at) => at > heading && level(line) <= level(lines[heading]!));
    return lines.slice(heading + 1, end < 0 ? undefined : end).some((line) => hasWords(line) && !isHeading(line));
  };
  const kept = current.body.split("\n").filter((line) => isHeading(line) || !isOwn(line));
  const lines = withRestored(kept, was.body.split("\n"), new Set(linesNotIn(was.body, written.body)))
    .filter((line, at, all) => !isHeading(line) || !isOwn(line) || hasLinesUnder(at, all));
  const body = lines.join("\n").replace(/\n{3,}/g, "\n\n").trim();
  if (isCompiledPage(path) && (before === undefined || was.body !== "") && !hasWords(body.replace(/^#+ .*/gm, ""))) {
    return { path, before: text };
  }
  const isAsWritten = (key: string): boolean => current.fields[key] === written.fields[key];
  const sources = sourcesOf(current).filter((source) =>
    sourcesOf(was).includes(source) || !sourcesOf(written).includes(source) || isStillCited(source)
  );
  const fields = {
    ...before !== undefined && isAsWritten("title") && { title: was.fields.title },
    ...isAsWritten("summary") && { summary: was.fields.summary },
    ...sources.length < sourcesOf(current).length && { sources: sources.length > 0 ? sources : undefined },
  };
  const history = current.history.filter((line) => was.history.includes(line) || !written.history.includes(line));
  return { path, before: text, after: rewritePage(text, path, { fields, body, history }) };
}
