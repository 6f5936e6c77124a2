/**
 * Finds what goes with a session or a file: its lines in pages, its lessons, links to it, its records and undo data.
 * @module
 */
import { readIfText } from "../../home/derived_files.ts";
import { documentName } from "../../home/documents.ts";
import { listFiles, readText } from "../../home/files.ts";
import { FrontmatterError, parseLeniently } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { isDerived, LAYOUT } from "../../home/layout.ts";
import { FORGOTTEN } from "../../home/redaction/span.ts";
import {
  type CompileRecord,
  compileRecordPaths,
  type Coverage,
  formatRecord,
  type PageRecord,
  readRecord,
} from "../../knowledge/compile/records.ts";
import { sourceKey } from "../../knowledge/compile/sources.ts";
import { reasonPath } from "../../knowledge/lessons/changes.ts";
import { RETIRED_FOLDER } from "../../knowledge/lessons/read.ts";
import { type Link, linkableFiles, linkResolver, linksIn } from "../../knowledge/pages/links.ts";
import { MEMORY_HISTORY, pagePaths } from "../../knowledge/pages/list.ts";
import { lineFingerprint, parsePage, rewritePage, sourcesOf, textField } from "../../knowledge/pages/page.ts";
import type { FileChange } from "../../knowledge/transaction.ts";
import type { SessionHeader } from "../../sessions/mod.ts";
import { deletedLines } from "./deletion_records.ts";
import { listHomeFiles, rewriteMethodOf } from "./searched_files.ts";

/** What forgetting a session or a file changes. */
export interface DeletionPlan {
  /** The `sourceKey` of what is forgotten, and the fingerprints of the lines that go with it. */
  key: string;
  lines: string[];
  changes: FileChange[];
  /** The remaining pages that drew on it. A later compile or the user may have reworded its facts there. */
  review: string[];
}

/**
 * A page without the lines that have these fingerprints, or `undefined` when the source created the page and no fact
 * is left.
 */
function withoutLines(
  text: string,
  path: string,
  key: string,
  fingerprints: Set<string>,
  wasCreatedBySource: boolean,
): string | undefined {
  const page = parsePage(text, path);
  const keeps = (line: string): boolean => !fingerprints.has(lineFingerprint(line));
  const sources = sourcesOf(page).filter((source) => sourceKey(source) !== key);
  const lines = page.body.split("\n").filter(keeps);
  if (wasCreatedBySource && lines.every((line) => /^#|^[^\p{L}\p{N}]*$/u.test(line))) return undefined;
  const fields = {
    ...page.fields.sources !== undefined && { sources: sources.length > 0 ? sources : undefined },
    ...!keeps(textField(page.fields.title)) && { title: documentName(path) },
    ...!keeps(textField(page.fields.summary)) && { summary: undefined },
  };
  const body = lines.join("\n").replace(/\n{3,}/g, "\n\n").trim();
  const history = page.history.filter(keeps);
  const isSame = lines.join("\n") === page.body && history.length === page.history.length &&
    sources.length === sourcesOf(page).length && keeps(textField(page.fields.summary));
  return isSame ? text : rewritePage(text, path, { fields, body, history });
}

/**
 * A record without a source. Other sources that were cited for the same lines are removed too, so that they are
 * compiled again.
 */
function withoutSource(record: CompileRecord, key: string, lessons: string[]): CompileRecord {
  const { cited = [], others = [] } = Object.groupBy(
    record.pages,
    ({ from }) => from.includes(key) ? "cited" : "others",
  );
  const toRecompile = new Set([key, ...lessons, ...cited.flatMap(({ from }) => from)]);
  return {
    ...record,
    covered: record.covered.filter(({ key }) => !toRecompile.has(key)),
    pages: others,
    skipped: undefined,
  };
}

/**
 * Two clones may have compiled the same material, and the merge then kept only one wording. So what `withoutSource`
 * sends to be compiled again must leave the other clone's record too.
 */
function withoutUnits(record: CompileRecord, dropped: Coverage[]): CompileRecord {
  const covered = record.covered.flatMap((entry) => {
    const units = entry.units.filter((id) =>
      !dropped.some(({ key, units }) => key === entry.key && units.includes(id))
    );
    return units.length > 0 || entry.units.length === 0 ? [{ ...entry, units }] : [];
  });
  return { ...record, covered };
}

/** `written` is what was compiled from the source, and `others` what was compiled without it. */
function planPages(
  home: Home,
  key: string,
  { written, others }: Record<"written" | "others", PageRecord[]>,
  texts: Map<string, string | undefined>,
): string[] {
  const review: string[] = [];
  // A merge can bring a page back after the records of its lines are gone.
  const earlier = deletedLines(home, key) ?? [];
  for (const path of [...pagePaths(home), LAYOUT.memory, MEMORY_HISTORY]) {
    const text = readIfText(home, path);
    const isOfPage = (page: PageRecord): boolean => page.path === (path === MEMORY_HISTORY ? LAYOUT.memory : path);
    const own = written.filter(isOfPage);
    if (text === undefined || texts.has(path) || (own.length === 0 && !text.includes(key))) continue;
    // No record has the path of a page that the user renamed, so it is checked against all the source's records.
    const records = own.length > 0 ? own : written;
    const wasCreatedBySource = path !== LAYOUT.memory && path !== MEMORY_HISTORY &&
      records.some(({ created }) => created);
    // A line that went with the source may have been learned again since, from one that is not forgotten.
    const relearned = new Set(others.filter(isOfPage).flatMap(({ lines }) => lines));
    const lines = [...records.flatMap(({ lines }) => lines), ...earlier.filter((line) => !relearned.has(line))];
    try {
      texts.set(path, withoutLines(text, path, key, new Set(lines), wasCreatedBySource));
    } catch (error) {
      if (!(error instanceof FrontmatterError)) throw error;
      texts.set(path, text);
    }
    if (texts.get(path) !== undefined && path !== MEMORY_HISTORY) review.push(path);
  }
  return review;
}

/** Replaces the links to files that will be deleted. They would be broken, and would still show those files' names. */
function planLinks(home: Home, texts: Map<string, string | undefined>): void {
  const paths = linkableFiles(home).filter((path) => path.includes("/") && !path.startsWith(`${LAYOUT.sessions}/`));
  const isGone = (path: string): boolean => texts.has(path) && texts.get(path) === undefined;
  const resolve = linkResolver(paths);
  for (
    const path of paths.filter((path) => rewriteMethodOf(path) === "markdown" && !isGone(path) && !isDerived(path))
  ) {
    const text = texts.get(path) ?? readIfText(home, path) ?? "";
    const broken = linksIn(text).filter(({ target }) => {
      const found = resolve(target, path);
      return found.length > 0 && found.every(isGone);
    });
    const without = (result: string, link: Link): string =>
      result.replaceAll(link.text, link.text.startsWith("[[") ? FORGOTTEN : "]");
    if (broken.length > 0) texts.set(path, broken.reduce(without, text));
  }
}

/** The changes that remove every log event which mentions a session. */
function sessionLogChanges(home: Home, id: string): FileChange[] {
  const mentionsSession = new RegExp(`(?<![\\w])${RegExp.escape(id)}(?![\\w-])`);
  return listFiles(home, LAYOUT.logs, "").flatMap((path) => {
    const before = readIfText(home, path);
    const after = before?.split("\n").filter((line) => !mentionsSession.test(line)).join("\n");
    return after === before ? [] : [{ path, before, after }];
  });
}

/** Records know a retired lesson by the path that it had before. */
function activePath(path: string): string {
  return path.replace(RETIRED_FOLDER, LAYOUT.lessons);
}

/** Plans the changes that forget the source with this key, and delete these files. It writes nothing. */
export function planDeletion(home: Home, key: string, deleted: string[]): DeletionPlan {
  const lessons = listFiles(home, LAYOUT.lessons);
  const learned = lessons.filter((path) =>
    sourceKey(textField(parseLeniently(readIfText(home, path) ?? "", path).fields.source)) === key
  );
  const reasons = [...deleted, ...learned].map(reasonPath).filter((path) => lessons.includes(path));
  const texts = new Map<string, string | undefined>(
    [...deleted, ...learned, ...reasons].map((path) => [path, undefined]),
  );
  const records = compileRecordPaths(home).flatMap((path) => {
    const record = readRecord(home, path);
    if (!record) return [];
    const isSource = record.pages.some(({ from }) => from.includes(key)) ||
      record.covered.some((source) => source.key === key);
    return [{ path, record, rest: isSource ? withoutSource(record, key, learned.map(activePath)) : record }];
  });
  const dropped = records.flatMap(({ record, rest }) =>
    record.covered.filter((entry) => !rest.covered.includes(entry))
  );
  for (const { path, record, rest } of records) {
    const pages = rest.pages.filter((page) => !deleted.includes(page.path));
    const left = { ...withoutUnits(rest, dropped), pages };
    if (formatRecord(left) === formatRecord(record)) continue;
    texts.set(path, left.covered.length + pages.length > 0 ? formatRecord(left) : undefined);
  }
  const { written = [], others = [] } = Object.groupBy(
    records.flatMap(({ record }) => record.pages),
    ({ from }) => from.includes(key) ? "written" : "others",
  );
  const review = planPages(home, key, { written, others }, texts);
  planLinks(home, texts);
  // Undo data and leases hold whole copies of the pages and turns that they touch.
  const names = [key, ...texts.keys()].map((name) => JSON.stringify(name).slice(1, -1));
  for (const path of listHomeFiles(home).editable) {
    if (!path.startsWith(LAYOUT.local) || rewriteMethodOf(path) !== "delete") continue;
    const text = readIfText(home, path) ?? "";
    if (names.some((name) => text.includes(name))) texts.set(path, undefined);
  }
  const changes = [...texts].map(([path, after]) => ({ path, before: readText(home, path), after }))
    .filter(({ before, after }) => before !== after);
  return { key, lines: written.flatMap(({ lines }) => lines), changes, review };
}

/** Plans the changes that forget a session, apart from removing its own files. It writes nothing. */
export function planSession(home: Home, session: SessionHeader): DeletionPlan {
  const plan = planDeletion(home, sourceKey(session.path), []);
  return { ...plan, changes: [...plan.changes, ...sessionLogChanges(home, session.id)] };
}

/** Plans the changes that forget a note, lesson, page or report, and remove it and its copies. It writes nothing. */
export function planFile(home: Home, path: string, copies: string[]): DeletionPlan {
  return planDeletion(home, activePath(path), [...copies, path]);
}
