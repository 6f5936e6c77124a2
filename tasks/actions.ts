import * as z from "zod";
import { UsageError } from "../home/error.ts";
import { counted } from "../home/text.ts";
import { type Action, defineAction } from "../policy/action.ts";
import { MAX_TITLE } from "./task.ts";
import { TASK_COMMAND_ACTIONS, textUpTo } from "./task_actions.ts";
import { printProjects } from "./views/print.ts";

const MAX_REPORT = 1_000_000;

/** The commands and tools for tasks, projects and reports. */
export const TASK_ACTIONS: Action[] = [
  ...TASK_COMMAND_ACTIONS,
  defineAction({
    command: "project list",
    tool: "project_list",
    description: "List projects.",
    input: z.object({ offset: z.int().min(0).optional() }),
    effect: "read",
    run: async ({ offset = 0 }, { home, caller }) =>
      await (await import("./projects/projects.ts")).queryProjects(home, offset, caller),
    print: printProjects,
  }),
  defineAction({
    command: "project archive",
    tool: "project_archive",
    description: "Archive a project.",
    input: z.object({ project: textUpTo(MAX_TITLE), cancel_open: z.boolean().optional() }),
    positional: ["project"],
    effect: "change",
    run: async ({ project, cancel_open = false }, { home }) =>
      await (await import("./projects/projects.ts")).archiveProject(home, project, cancel_open),
    print: ({ name, cancelled }) =>
      `Archived ${name}${cancelled ? `, and cancelled ${counted(cancelled, "task")}` : ""}.`,
  }),
  defineAction({
    command: "report write",
    tool: "report_write",
    description: "Store a dated markdown report: a briefing, plan or audit.",
    input: z.object({
      title: textUpTo(MAX_TITLE),
      body: textUpTo(MAX_REPORT).optional(),
      summary: textUpTo(2000).optional().describe("one line"),
      day: textUpTo(MAX_TITLE).optional().describe("if not today"),
    }),
    effect: "add",
    async run(input, { home, terminal }) {
      const body = input.body ?? await terminal.readInput(3 * MAX_REPORT);
      if (body && body.length > MAX_REPORT) throw new UsageError(`A report has at most ${MAX_REPORT} characters.`);
      if (!body) throw new UsageError("A report needs a body. A command also takes it on standard input.");
      return await (await import("./reports/write.ts")).writeReport(home, { ...input, body });
    },
    print: ({ path }) => path,
    onServe: async (home) => await (await import("./reports/write.ts")).applyRulesToReportIndex(home),
  }),
];
