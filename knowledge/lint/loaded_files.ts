/** Checks the files that every session loads. @module */
import { readIfText } from "../../home/derived_files.ts";
import { fileInfo } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { INDEXES, LAYOUT } from "../../home/layout.ts";
import { withoutImports } from "../../home/text.ts";
import { LOADED_BUDGETS } from "../budgets.ts";
import { catalogueIfStale } from "../pages/catalogue.ts";
import { withoutCode } from "../pages/links.ts";
import type { LintFinding } from "./problem.ts";

const GENERATED: string[] = [LAYOUT.catalogue, LAYOUT.taskSummary];

/**
 * Finds each `@path` outside code that Claude Code would import. A bare `@handle` counts only in an index, and not in
 * the files that the user writes.
 */
function importsIn(text: string, path: string): RegExpExecArray[] {
  const prose = withoutCode(text);
  return [...prose.matchAll(/@[\w~./][^\s@]*/g)].filter(({ 0: word, index }) => {
    const start = prose.slice(Math.max(0, index - 2), index + 1);
    return withoutImports(start).endsWith("\u200B@") && !start.endsWith("\u200B@") &&
      (INDEXES.includes(path) || /[./]./.test(word));
  });
}

function checkFile(path: string, budget: number, text: string): LintFinding[] {
  const repair = (current: string): string =>
    importsIn(current, path).reduceRight(
      (result, { index }) => result.slice(0, index) + withoutImports("@") + result.slice(index + 1),
      current,
    );
  const findings = importsIn(text, path).map(({ 0: word, index }): LintFinding => ({
    kind: "import",
    severity: "error",
    path,
    line: text.slice(0, index).split("\n").length,
    message: `${word} makes Claude Code load that file into every session. Put it in backticks.`,
    repair,
  }));
  const { length } = text.replaceAll("\r\n", "\n").trim();
  if (length <= budget) return findings;
  const advice = GENERATED.includes(path) ? "It is generated: delete it." : "Move detail to a page.";
  const message = `Every session loads its ${length} characters, and its budget is ${budget}. ${advice}`;
  return [...findings, { kind: "over-budget", severity: "error", path, message }];
}

/** Checks size budgets, `@path` imports, and whether the catalogue matches the pages. */
export async function checkLoadedFiles(home: Home): Promise<LintFinding[]> {
  const update = await catalogueIfStale(home);
  const findings = Object.entries(LOADED_BUDGETS).filter(([path]) => path !== LAYOUT.catalogue)
    .flatMap(([path, budget]) => checkFile(path, budget, readIfText(home, path) ?? ""));
  // Git does not store the catalogue, so a fresh clone has none until its first session writes one.
  if (update === undefined || !fileInfo(home, LAYOUT.catalogue)) return findings;
  const message = "It does not match the pages.";
  return [...findings, {
    kind: "stale-catalogue",
    severity: "error",
    path: LAYOUT.catalogue,
    message,
    repair: () => update,
  }];
}
