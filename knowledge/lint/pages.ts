/** Checks pages, and that notes and lessons can be read. @module */
import { documentName, isDocument } from "../../home/documents.ts";
import { KevinError } from "../../home/error.ts";
import { dateProblems, isUntrusted } from "../../home/fields.ts";
import { readText } from "../../home/files.ts";
import { FrontmatterError, parseLeniently, parseMarkdown, withFields } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { IDENTITY_STACK, LAYOUT } from "../../home/layout.ts";
import { slug } from "../../home/text.ts";
import { PAGE_BUDGET } from "../budgets.ts";
import { sourceKey } from "../compile/sources.ts";
import { retiredPath } from "../lessons/changes.ts";
import { type Link, linkableFiles, type LinkResolver, linkResolver, linksIn } from "../pages/links.ts";
import { isCompiledPage, pagePaths } from "../pages/list.ts";
import { repairMergedPage } from "../pages/merge_repair.ts";
import { parsePage, sourcesOf, textField } from "../pages/page.ts";
import type { LintFinding } from "./problem.ts";

/** Lookups over all the home's files, built once for every check. */
interface FileLookup {
  resolve: LinkResolver;
  /** The `sourceKey` of every file. */
  keys: Set<string>;
  /** Pages by the `slug` of their name, for a link that differs from it only in spaces or punctuation. */
  bySlug: Map<string, string[]>;
}

function brokenLink(path: string, { text, target, line }: Link, { bySlug }: FileLookup): LintFinding {
  const [match, secondMatch] = bySlug.get(slug(documentName(target), "")) ?? [];
  const corrected = match && !secondMatch && text.startsWith("[[")
    ? text.replace(target, () => documentName(match))
    : undefined;
  return {
    kind: "broken-link",
    severity: "error",
    path,
    line,
    message: `No file answers to [[${target}]]. ${
      corrected ? `It may mean ${corrected}.` : "Write that page, or drop the link."
    }`,
    repair: corrected === undefined ? undefined : (current) => current.replaceAll(text, () => corrected),
  };
}

function checkCompiledPage(path: string, text: string, { resolve, keys }: FileLookup): LintFinding[] {
  const page = parsePage(text, path);
  const findings: LintFinding[] = [];
  const warn = (kind: LintFinding["kind"], message: string, more?: Partial<LintFinding>): unknown =>
    findings.push({ kind, severity: "warning", path, message, ...more });
  if (repairMergedPage(text) !== text) {
    warn("frontmatter", "A merge doubled part of its frontmatter.", { repair: repairMergedPage });
  }
  if (!textField(page.fields.title)) {
    const title = /^# +(.+)/m.exec(page.body)?.[1] ?? documentName(path);
    warn("frontmatter", "It has no `title`.", { repair: (current) => withFields(current, { title }, path) });
  }
  if (!textField(page.fields.summary)) warn("frontmatter", "It has no `summary` for the catalogue. Add one sentence.");
  if (sourcesOf(page).length === 0) warn("missing-source", "It names no source. If you wrote it, add `sources: me`.");
  for (const source of sourcesOf(page)) {
    const target = linksIn(source)[0]?.target ?? (!source.includes(":") && isDocument(source) ? source : undefined);
    if (!target || keys.has(sourceKey(target)) || keys.has(retiredPath(target)) || resolve(target, path).length > 0) {
      continue;
    }
    warn("missing-source", `Its source ${target} is gone. Restore it from git, or take it off the list.`, {
      severity: "error",
    });
  }
  if (page.body.length > PAGE_BUDGET) {
    warn(
      "over-budget",
      `It has ${page.body.length} characters, and compiling adds nothing past ${PAGE_BUDGET}. Split it.`,
    );
  }
  return findings;
}

function unreadable(path: string, error: unknown): LintFinding {
  if (!(error instanceof KevinError)) throw error;
  const base = { kind: "frontmatter", severity: "error", path } as const;
  if (!(error instanceof FrontmatterError)) return { ...base, message: error.message };
  return { ...base, line: error.line, message: `Its frontmatter cannot be read: ${error.reason}.` };
}

/** Checks links, orphans, sources, frontmatter and dates. A page that `catalogue` lists is no orphan. */
export function checkPages(home: Home, catalogue: string): LintFinding[] {
  const [files, pages] = [linkableFiles(home), pagePaths(home)];
  const lookup: FileLookup = {
    resolve: linkResolver(files),
    keys: new Set(files.map(sourceKey)),
    bySlug: Map.groupBy(pages, (path) => slug(documentName(path), path)),
  };
  const within = (...folders: string[]): string[] =>
    files.filter((path) => isDocument(path) && folders.some((folder) => path.startsWith(`${folder}/`)));
  const findings: LintFinding[] = [];
  const linked = new Set<string>();
  const visit = (paths: string[], check: (path: string, text: string) => void): void => {
    for (const path of paths) {
      try {
        const text = readText(home, path) ?? "";
        check(path, text);
        for (const problem of dateProblems(parseLeniently(text, path).fields)) {
          findings.push({ kind: "frontmatter", severity: "warning", path, message: `Its ${problem}.` });
        }
      } catch (error) {
        findings.push(unreadable(path, error));
      }
    }
  };
  /** Records which files a file links to, and returns its broken links. */
  const followLinks = (path: string, text: string): Link[] =>
    // Replaced lines are skipped, because they may link to a page that has since been deleted.
    linksIn(text.replace(/^- Until .*~~\s*?$/gm, "")).filter(({ target }) => {
      const found = lookup.resolve(target, path);
      for (const other of found) if (other !== path) linked.add(other);
      return found.length === 0;
    });
  visit([...pages, LAYOUT.memory], (path, text) => {
    findings.push(...followLinks(path, text).map((link) => brokenLink(path, link, lookup)));
    // An untrusted page is never reported as an orphan. Linking it from the memory index would put a name that outside
    // text chose into every session.
    if (isUntrusted(parseLeniently(text, path).fields)) linked.add(path);
    if (isCompiledPage(path)) findings.push(...checkCompiledPage(path, text, lookup));
    else parseMarkdown(text, path);
  });
  visit([...IDENTITY_STACK, ...within(LAYOUT.projects)], followLinks);
  visit(within(LAYOUT.inbox, LAYOUT.lessons), (path, text) => parseMarkdown(text, path));
  followLinks(LAYOUT.catalogue, catalogue);
  const message =
    "Nothing links to it, and the catalogue has no room for it. Link it from a related page, or from the memory index.";
  const orphans = pages.filter((path) => isCompiledPage(path) && !linked.has(path));
  return [...findings, ...orphans.map((path): LintFinding => ({ kind: "orphan", severity: "warning", path, message }))];
}
