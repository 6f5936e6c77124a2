/** Finds what is wrong with the home's knowledge, and mends what needs no judgement. @module */
import { readIfText } from "../../home/derived_files.ts";
import { realPath, replaceFile } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { readText, writeText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { refreshCatalogue } from "../pages/catalogue.ts";
import { withKnowledge } from "../transaction.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { isStoreVisible } from "../../home/secrets.ts";
import { clip, oneLine } from "../../home/text.ts";
import { checkLoadedFiles } from "./loaded_files.ts";
import { checkPages } from "./pages.ts";
import type { Finding, Problem } from "./problem.ts";

/** What lint found. */
export interface LintReport {
  /** How many problems are left, of each severity, and how many `fix` mended. */
  errors: number;
  warnings: number;
  fixed: number;
  /** Errors first. */
  problems: (Problem & { fixable: boolean })[];
  /** The `offset` of the next page of problems. */
  next_offset?: number;
}

/** How to lint. */
export interface LintOptions {
  fix?: boolean;
  offset?: number;
  limit?: number;
}

async function check(home: Home): Promise<Finding[]> {
  return [...await checkLoadedFiles(home), ...checkPages(home)];
}

/** Writes a mended file, and says whether it could: the user's rules may protect it, or it may be a link. */
function rewrite(home: Home, path: string, text: string): boolean {
  const written = `${home.root}/${path}`;
  if (home.denial(written, "write") || realPath(written) !== written) return false;
  if (path.includes("/")) writeText(home, path, text);
  else replaceFile(written, text);
  return true;
}

async function mendAll(home: Home): Promise<number> {
  let fixed = 0;
  const mendable = (await check(home)).filter(({ mend }) => mend);
  for (const [path, findings] of Map.groupBy(mendable, ({ path }) => path)) {
    const before = (path === LAYOUT.catalogue ? readIfText : readText)(home, path) ?? "";
    if (rewrite(home, path, findings.reduce((text, { mend }) => mend!(text), before))) fixed += findings.length;
  }
  await refreshCatalogue(home);
  return fixed;
}

/** Lints a home. */
export async function lint(home: Home, { fix, offset = 0, limit = Infinity }: LintOptions = {}): Promise<LintReport> {
  if (fix && !isStoreVisible(home)) {
    throw new KevinError("Cannot fix from the agent's shell, or before `kevin init`. Use the `knowledge_lint` tool.");
  }
  const fixed = fix ? await withKnowledge(home, () => mendAll(home)) : 0;
  const { error: errors = [], warning: warnings = [] } = Object.groupBy(await check(home), ({ severity }) => severity);
  const redact = await loadRedactor(home, "show");
  const problems = [];
  for (const { mend, message, ...problem } of [...errors, ...warnings].slice(offset, offset + limit)) {
    problems.push({ ...problem, message: clip(oneLine(await redact(message)), 240), fixable: mend !== undefined });
  }
  const hasMore = offset + limit < errors.length + warnings.length;
  return {
    errors: errors.length,
    warnings: warnings.length,
    fixed,
    problems,
    ...hasMore && { next_offset: offset + limit },
  };
}
