/** Finds problems in the home's knowledge, and repairs those that need no judgement. @module */
import { readIfText } from "../../home/derived_files.ts";
import { realPath, replaceFile } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { readText, writeText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { isStoreVisible } from "../../home/secrets.ts";
import { clip, oneLine } from "../../home/text.ts";
import { catalogueIfStale, refreshCatalogue } from "../pages/catalogue.ts";
import { withKnowledgeLock } from "../transaction.ts";
import { checkLoadedFiles } from "./loaded_files.ts";
import { checkPages } from "./pages.ts";
import type { LintFinding, LintProblem } from "./problem.ts";

/** What lint found. */
export interface LintReport {
  /** How many errors and warnings remain, and how many problems `fix` repaired. */
  errors: number;
  warnings: number;
  fixed: number;
  /** Errors first. */
  problems: (LintProblem & { fixable: boolean })[];
  /** The `offset` of the next page of problems. */
  next_offset?: number;
}

/** `fix` repairs what it can first. `offset` and `limit` select a page of the problems. */
export interface LintOptions {
  fix?: boolean;
  offset?: number;
  limit?: number;
}

async function check(home: Home): Promise<LintFinding[]> {
  const catalogue = await catalogueIfStale(home) ?? readIfText(home, LAYOUT.catalogue) ?? "";
  return [...await checkLoadedFiles(home), ...checkPages(home, catalogue)];
}

/** Writes a repaired file and returns true, unless a deny rule protects the file or its path goes through a link. */
function writeIfAllowed(home: Home, path: string, text: string): boolean {
  const absolute = `${home.root}/${path}`;
  if (home.denial(absolute, "write") || realPath(absolute) !== absolute) return false;
  if (path.includes("/")) writeText(home, path, text);
  else replaceFile(absolute, text);
  return true;
}

async function repairAll(home: Home): Promise<number> {
  let fixed = 0;
  const repairable = (await check(home)).filter(({ repair }) => repair);
  for (const [path, findings] of Map.groupBy(repairable, ({ path }) => path)) {
    const before = (path === LAYOUT.catalogue ? readIfText : readText)(home, path) ?? "";
    if (writeIfAllowed(home, path, findings.reduce((text, { repair }) => repair!(text), before))) {
      fixed += findings.length;
    }
  }
  await refreshCatalogue(home);
  return fixed;
}

export async function lint(home: Home, { fix, offset = 0, limit = Infinity }: LintOptions = {}): Promise<LintReport> {
  if (fix && !isStoreVisible(home)) {
    throw new KevinError("Cannot fix from the agent's shell, or before `kevin init`. Use the `knowledge_lint` tool.");
  }
  const fixed = fix ? await withKnowledgeLock(home, () => repairAll(home)) : 0;
  const { error: errors = [], warning: warnings = [] } = Object.groupBy(await check(home), ({ severity }) => severity);
  const redact = await loadRedactor(home, "show");
  const problems = [];
  for (const { repair, message, ...problem } of [...errors, ...warnings].slice(offset, offset + limit)) {
    problems.push({ ...problem, message: clip(oneLine(await redact(message)), 240), fixable: repair !== undefined });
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
