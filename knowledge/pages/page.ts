/**
 * Reads and writes one page. A page has frontmatter, a body of facts, and under `## Replaced` the lines that newer
 * facts replaced.
 * @module
 */
import { keyFor, knownFields, valuesOf } from "../../home/fields.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { formatMarkdown, parseMarkdown, withFields } from "../../home/frontmatter.ts";
import { writtenDay } from "../../home/written_date.ts";
import { normalized } from "../raw_names.ts";
import { repairMergedPage } from "./merge_repair.ts";

const HISTORY_HEADING = "## Replaced";
const HISTORY_LINE = /^- Until \d{4}-\d\d-\d\d: ~~(.*)~~\s*$/;

/** What the memory index's history starts as. */
export const EMPTY_MEMORY_HISTORY = "# Earlier lines of the memory index\n";

/** How many replaced lines a page keeps from earlier compiles. Git has the rest. */
const MAX_HISTORY = 50;

/** The fields of a page that Kevin reads. Any other keeps its key, so that a `tags` which the model writes stays `tags`. */
const PAGE_FIELDS = ["title", "summary", "updated", "sources", "untrusted"];

export interface ParsedPage {
  fields: Record<string, unknown>;
  /** The body, without the replaced lines. */
  body: string;
  history: string[];
}

/** A frontmatter value as text, or `""`. */
export function textField(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
}

/** The day that a frontmatter value means or starts with, if there is exactly one. */
export function dayIn(value: unknown): string | undefined {
  const text = valuesOf(value).join(", ");
  return writtenDay(/^\d{4}-\d\d-\d\d/.exec(text)?.[0] ?? text);
}

/** The sources in a page's frontmatter. */
export function sourcesOf({ fields }: Pick<ParsedPage, "fields">): string[] {
  return [fields.sources ?? []].flat(3).map(textField).filter(Boolean);
}

/** Reads a page. Throws a `FrontmatterError` for frontmatter that is broken by more than a merge. */
export function parsePage(text: string, path: string): ParsedPage {
  const { fields, body } = parseMarkdown(repairMergedPage(text), path);
  const lines = body.split("\n");
  const history = lines.filter((line) => HISTORY_LINE.test(line));
  const rest = lines.filter((line) => !HISTORY_LINE.test(line) && (history.length === 0 || line !== HISTORY_HEADING));
  return {
    fields: knownFields(fields, PAGE_FIELDS),
    body: rest.join("\n").replace(/^\s*\n/, "").trimEnd(),
    history: [...new Set(history)],
  };
}

/** A page as the model sees and edits it: its title, summary and body, without its sources or replaced lines. */
export function pageView({ fields: { title, summary }, body }: ParsedPage): string {
  const text = `${body.replaceAll("\u200B@", "@")}\n`;
  return title === undefined && summary === undefined
    ? text
    : formatMarkdown({ fields: { title, summary }, body: `\n${text}` });
}

/**
 * A page's text with this body and history, and with these fields changed. The rest of its frontmatter, and its
 * line ends, stay as they are.
 */
export function rewritePage(text: string, path: string, { fields, body, history }: ParsedPage): string {
  let plain = repairMergedPage(text).replaceAll("\r\n", "\n");
  const written = parseMarkdown(plain, path).fields;
  const [known, sourcesKey] = [knownFields(written, PAGE_FIELDS), keyFor(written, "sources")];
  const changed = Object.entries(fields).filter(([key, value]) => JSON.stringify(known[key]) !== JSON.stringify(value));
  // Sources go one a line, so that two clones' additions merge. `withFields` keeps a list in the style that it finds.
  if (changed.some(([key, value]) => key === "sources" && value) && !/^sources:\n\s*- /im.test(plain)) {
    plain = withFields(plain, { ...Object.fromEntries(changed), sources: undefined }, path);
    plain = withFields(plain, { [sourcesKey]: 0 }, path).replace(/^(sources): 0$/im, "$1:\n  - 0");
  }
  if (changed.length > 0) plain = withFields(plain, Object.fromEntries(changed), path);
  const head = plain.slice(0, plain.length - parseMarkdown(plain, path).body.length);
  const sections = [body, ...history.length > 0 ? [HISTORY_HEADING, history.join("\n")] : []].filter(Boolean);
  const result = `${head}${head.includes("---") ? "\n" : ""}${sections.join("\n\n")}\n`;
  return text.includes("\r\n") ? result.replaceAll("\n", "\r\n") : result;
}

/** What a line says, without its bullet or the marks of a replaced line. */
export function factOf(line: string): string {
  const text = HISTORY_LINE.exec(line)?.[1] ?? line.replace(/^\s*(?:[-*+]|\d+[.)])\s+/, "");
  return normalized(text.replaceAll("\u200B", ""));
}

/**
 * Identifies a line in a compile record without storing its text. It stays the same when the line moves under `##
 * Replaced`.
 */
export function lineFingerprint(line: string): string {
  return fingerprint(factOf(line));
}

/** The lines of `text` that say something which `other` does not. */
export function linesNotIn(text: string, other: string): string[] {
  const known = new Set(other.split("\n").map(factOf));
  return text.split("\n").filter((line) => /[\p{L}\p{N}]/u.test(line) && !known.has(factOf(line)));
}

/** The facts that a new body no longer states. A line that was only extended at its end does not count as replaced. */
export function replacedFacts(before: string, after: string): string[] {
  const added = linesNotIn(after, before).map(factOf);
  const isStillStated = (fact: string): boolean => {
    const core = fact.replace(/[.!。]$/, "");
    return added.some((line) => line.startsWith(core) && /^(?:[.,;] |[。，、]|\.?$)/.test(line.slice(core.length)));
  };
  return linesNotIn(before, after).filter((line) => !/^#+ /.test(line)).map(factOf).filter((fact) =>
    !isStillStated(fact)
  );
}

/** A history with these facts added, as replaced on `day`. */
export function withReplaced(history: string[], facts: string[], day: string): string[] {
  return [...history.slice(-MAX_HISTORY), ...facts.map((fact) => `- Until ${day}: ~~${fact}~~`)];
}
