import * as z from "zod";
import { UsageError } from "../../home/error.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { RunningDashboard } from "./supervise.ts";

/** The command and tool that save the dashboard, and the command that serves it. */
export const DASHBOARD_ACTIONS: Action[] = [
  defineAction({
    command: "dashboard",
    tool: "dashboard",
    description: "Write the offline HTML dashboard, and give its path.",
    input: z.object({
      serve: z.boolean().optional().describe("run it as a local web app, to search and edit in, until Ctrl-C"),
      port: z.int().min(0).max(65_535).optional().describe("the port to serve on; by default any free one"),
      open: z.boolean().optional().describe("open it in the browser"),
    }),
    personOnly: ["serve", "port", "open"],
    effect: "add",
    async run({ serve, port, open }, call): Promise<{ path: string } | RunningDashboard> {
      if (serve) return await (await import("./supervise.ts")).startDashboard(call, port ?? 0, open ?? false);
      if (port !== undefined) throw new UsageError("--port goes with --serve.");
      await (await import("../../tasks/repeats/current_tasks.ts")).loadCurrentTasks(call.home);
      const path = await (await import("../../dashboard/write.ts")).writeDashboard(call.home);
      if (open) await (await import("./open.ts")).openInBrowser(path, `Wrote ${path}`);
      return { path };
    },
    print: (output) => "url" in output ? output.url : output.path,
    runsUntil: (output) => "url" in output ? output.stopped() : undefined,
    onServe: async (home) => await (await import("../../dashboard/write.ts")).applyRulesToDashboard(home),
  }),
];
