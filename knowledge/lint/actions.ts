import * as z from "zod";
import { counted } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { LintReport } from "./lint.ts";

const PROBLEMS_PER_REPLY = 40;

const description = "Check knowledge for broken links, orphans, missing sources, bad frontmatter and budgets.";
const fix = z.boolean().optional().describe("mend what needs no judgement");

function print({ errors, warnings, fixed, problems }: LintReport): string {
  const fixable = problems.filter((problem) => problem.fixable).length;
  return [
    ...problems.map(({ path, line, severity, message }) => `${path}${line ? `:${line}` : ""}: ${severity}: ${message}`),
    [
      fixed > 0 && `Fixed ${fixed}.`,
      errors + warnings === 0 ? "No problems." : `${counted(errors, "error")}, ${counted(warnings, "warning")}.`,
      fixable > 0 && `\`kevin lint --fix\` mends ${fixable}.`,
    ].filter(Boolean).join(" "),
  ].join("\n");
}

/**
 * The lint command and tool. The command exits with 1 when it finds an error, and the tool reports it as a normal
 * result.
 */
export const LINT_ACTIONS: Action[] = [
  defineAction({
    command: "lint",
    description,
    input: z.object({ fix }),
    // The command counts as a read so that the agent's shell can run it. `lint` itself refuses `--fix` there.
    effect: "read",
    run: async (options, { home }): Promise<LintReport> => (await import("./lint.ts")).lint(home, options),
    print,
    exitCode: ({ errors }) => errors > 0 ? 1 : 0,
  }),
  defineAction({
    tool: "knowledge_lint",
    description,
    input: z.object({ fix, offset: z.int().min(0).optional() }),
    effect: "change",
    async run(options, { home }): Promise<LintReport> {
      return (await import("./lint.ts")).lint(home, { ...options, limit: PROBLEMS_PER_REPLY });
    },
    print,
  }),
];
