/** Checks the files that every session loads. @module */
import { readIfText } from "../../home/derived_files.ts";
import type { Home } from "../../home/home.ts";
import { LOADED_BUDGETS } from "../budgets.ts";
import { catalogueUpdate } from "../pages/catalogue.ts";
import { withoutCode } from "../pages/links.ts";
import { INDEXES, LAYOUT } from "../../home/layout.ts";
import { withoutImports } from "../../home/text.ts";
import type { Finding } from "./problem.ts";

const GENERATED: string[] = [LAYOUT.catalogue, LAYOUT.taskSummary];

/** Where an `@` outside code starts a path. In the files that the user writes, a mere `@handle` is let be. */
function importsIn(text: string, path: string): RegExpExecArray[] {
  const prose = withoutCode(text);
  return [...prose.matchAll(/@[\w~./][^\s@]*/g)].filter(({ 0: word, index }) => {
    const start = prose.slice(Math.max(0, index - 2), index + 1);
    return withoutImports(start).endsWith("\u200B@") && !start.endsWith("\u200B@") &&
      (INDEXES.includes(path) || /[./]./.test(word));
  });
}

function checkFile(path: string, budget: number, text: string): Finding[] {
  const mend = (current: string): string =>
    importsIn(current, path).reduceRight(
      (result, { index }) => result.slice(0, index) + withoutImports("@") + result.slice(index + 1),
      current,
    );
  const findings = importsIn(text, path).map(({ 0: word, index }): Finding => ({
    kind: "import",
    severity: "error",
    path,
    line: text.slice(0, index).split("\n").length,
    message: `${word} makes Claude Code load that file into every session. Put it in backticks.`,
    mend,
  }));
  const { length } = text.replaceAll("\r\n", "\n").trim();
  if (length <= budget) return findings;
  const way = GENERATED.includes(path) ? "It is generated: delete it." : "Move detail to a page.";
  const message = `Every session loads its ${length} characters, and its budget is ${budget}. ${way}`;
  return [...findings, { kind: "over-budget", severity: "error", path, message }];
}

/** Budgets, `@path` imports, and whether the catalogue matches the pages. */
export async function checkLoadedFiles(home: Home): Promise<Finding[]> {
  const update = await catalogueUpdate(home);
  const findings = Object.entries(LOADED_BUDGETS).filter(([path]) => path !== LAYOUT.catalogue)
    .flatMap(([path, budget]) => checkFile(path, budget, readIfText(home, path) ?? ""));
  if (update === undefined) return findings;
  const message = "It does not match the pages.";
  return [...findings, {
    kind: "stale-catalogue",
    severity: "error",
    path: LAYOUT.catalogue,
    message,
    mend: () => update,
  }];
}
