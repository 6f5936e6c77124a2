/** Works out what was made from a session: its lines in pages, its lessons, its records and its undo data. @module */
import { readIfText } from "../../home/derived_files.ts";
import { listFiles, readText } from "../../home/files.ts";
import { FrontmatterError } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import {
  type CompileRecord,
  formatRecord,
  type PageRecord,
  readRecord,
  recordPaths,
} from "../../knowledge/compile/records.ts";
import { sourceKey } from "../../knowledge/compile/sources.ts";
import { reasonPath } from "../../knowledge/lessons/changes.ts";
import { RETIRED } from "../../knowledge/lessons/read.ts";
import { linkResolver, linksIn } from "../../knowledge/pages/links.ts";
import { parseNote } from "../../knowledge/notes/notes.ts";
import { linePrint, parsePage, rewritePage, sourcesOf, textField } from "../../knowledge/pages/page.ts";
import { MEMORY_HISTORY, pagePaths } from "../../knowledge/pages/list.ts";
import { stem } from "../../knowledge/raw_names.ts";
import type { Change } from "../../knowledge/transaction.ts";
import { LAYOUT } from "../../home/layout.ts";
import { FORGOTTEN } from "../../home/redaction/span.ts";
import { survey, treatmentOf } from "./searched_files.ts";

/** What forgetting a session does besides removing its file. */
export interface SessionPlan {
  changes: Change[];
  /** The pages that stay, and that later compiles or the user may have reworded its facts in. */
  review: string[];
}

/** A page without the lines that have these prints, or `undefined` when it was all the session's. */
function withoutLines(
  text: string,
  path: string,
  key: string,
  prints: Set<string>,
  isItsOwn: boolean,
): string | undefined {
  const page = parsePage(text, path);
  const keeps = (line: string): boolean => !prints.has(linePrint(line));
  const sources = sourcesOf(page).filter((source) => sourceKey(source) !== key);
  const lines = page.body.split("\n").filter(keeps);
  if (isItsOwn && lines.every((line) => /^#|^[^\p{L}\p{N}]*$/u.test(line))) return undefined;
  const fields = {
    ...page.fields.sources !== undefined && { sources: sources.length > 0 ? sources : undefined },
    ...!keeps(textField(page.fields.title)) && { title: stem(path) },
    ...!keeps(textField(page.fields.summary)) && { summary: undefined },
  };
  const body = lines.join("\n").replace(/\n{3,}/g, "\n\n").trim();
  const history = page.history.filter(keeps);
  const isSame = lines.join("\n") === page.body && history.length === page.history.length &&
    sources.length === sourcesOf(page).length && keeps(textField(page.fields.summary));
  return isSame ? text : rewritePage(text, path, { fields, body, history });
}

/** A record without the session. Sources whose facts shared its lines are taken off too, to be compiled again. */
function withoutSource(record: CompileRecord, key: string, lessons: string[]): CompileRecord {
  const { cited = [], others = [] } = Object.groupBy(
    record.pages,
    ({ from }) => from.includes(key) ? "cited" : "others",
  );
  const again = new Set([key, ...lessons, ...cited.flatMap(({ from }) => from)]);
  return { ...record, covered: record.covered.filter(({ key }) => !again.has(key)), pages: others, skipped: undefined };
}

function planPages(home: Home, key: string, written: PageRecord[], texts: Map<string, string | undefined>): string[] {
  const review: string[] = [];
  for (const path of [...pagePaths(home), LAYOUT.memory, MEMORY_HISTORY]) {
    const text = readIfText(home, path);
    const own = written.filter((page) => page.path === (path === MEMORY_HISTORY ? LAYOUT.memory : path));
    if (text === undefined || (own.length === 0 && !text.includes(key))) continue;
    // A page that the user has renamed is known by its sources.
    const records = own.length > 0 ? own : written;
    const isItsOwn = path !== LAYOUT.memory && path !== MEMORY_HISTORY && records.some(({ created }) => created);
    try {
      texts.set(path, withoutLines(text, path, key, new Set(records.flatMap(({ lines }) => lines)), isItsOwn));
    } catch (error) {
      if (!(error instanceof FrontmatterError)) throw error;
      texts.set(path, text);
    }
    if (texts.get(path) !== undefined && path !== MEMORY_HISTORY) review.push(path);
  }
  return review;
}

/** Links to the files that go would keep their names, and lead nowhere. */
function planLinks(home: Home, lessons: string[], texts: Map<string, string | undefined>): void {
  const paths = [...pagePaths(home), LAYOUT.memory, MEMORY_HISTORY, ...lessons];
  const isGone = (path: string): boolean => texts.has(path) && texts.get(path) === undefined;
  const resolve = linkResolver(paths);
  for (const path of paths.filter((path) => !isGone(path))) {
    const text = texts.get(path) ?? readIfText(home, path) ?? "";
    const dead = linksIn(text).filter(({ text, target }) => {
      const found = resolve(target, path);
      return text.startsWith("[[") && found.length > 0 && found.every(isGone);
    });
    if (dead.length > 0) texts.set(path, dead.reduce((result, link) => result.replaceAll(link.text, FORGOTTEN), text));
  }
}

/** Plans for the session in this file. */
export function planSession(home: Home, sessionPath: string): SessionPlan {
  const key = sourceKey(sessionPath);
  const lessons = listFiles(home, LAYOUT.lessons);
  const learned = lessons.filter((path) =>
    sourceKey(textField(parseNote(readIfText(home, path) ?? "", path).fields.source)) === key
  );
  const texts = new Map<string, string | undefined>(
    learned.flatMap((path) => [path, reasonPath(path)]).filter((path) => lessons.includes(path)).map((
      path,
    ) => [path, undefined]),
  );
  const written: PageRecord[] = [];
  for (const path of recordPaths(home)) {
    const record = readRecord(home, path);
    const own = record?.pages.filter(({ from }) => from.includes(key)) ?? [];
    if (!record || (own.length === 0 && !record.covered.some((source) => source.key === key))) continue;
    written.push(...own);
    const rest = withoutSource(record, key, learned.map((lesson) => lesson.replace(RETIRED, LAYOUT.lessons)));
    texts.set(path, rest.covered.length + rest.pages.length > 0 ? formatRecord(rest) : undefined);
  }
  const review = planPages(home, key, written, texts);
  planLinks(home, lessons, texts);
  // Undo data and leases hold whole copies of the pages and turns that they touch.
  const names = [key, ...texts.keys()].map((name) => JSON.stringify(name).slice(1, -1));
  for (
    const path of survey(home).holders.filter((path) => path.startsWith(LAYOUT.local) && treatmentOf(path) === "delete")
  ) {
    const text = readIfText(home, path) ?? "";
    if (names.some((name) => text.includes(name))) texts.set(path, undefined);
  }
  const changes = [...texts].map(([path, after]) => ({ path, before: readText(home, path), after }));
  return { changes: changes.filter(({ before, after }) => before !== after), review };
}
