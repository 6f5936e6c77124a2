import * as z from "zod";
import { type Action, defineAction } from "../policy/action.ts";

/** The command and tool that write the dashboard. */
export const DASHBOARD_ACTIONS: Action[] = [
  defineAction({
    command: "dashboard",
    tool: "dashboard",
    description: "Write the offline HTML dashboard, and give its path.",
    input: z.object({ open: z.boolean().optional().describe("open it in the browser") }),
    personOnly: ["open"],
    effect: "add",
    async run({ open }, { home }): Promise<{ path: string }> {
      const { writeDashboard, openInBrowser } = await import("./write.ts");
      const path = await writeDashboard(home);
      if (open) await openInBrowser(path);
      return { path };
    },
    print: ({ path }) => path,
    onServe: async (home) => await (await import("./write.ts")).applyRulesToDashboard(home),
  }),
];
