import * as z from "zod";
import { type Action, defineAction } from "../policy/action.ts";

const OUTCOME_MESSAGES = {
  "done": "Done.",
  "unchanged": "Nothing to change.",
  "dry-run": "Nothing was written.",
  "declined": "Nothing was written.",
};

function agentsAction(verb: "install" | "uninstall", description: string): Action {
  return defineAction({
    command: `agents ${verb}`,
    description,
    input: z.object({
      client: z.enum(["claude"]).default("claude").describe("the host"),
      dry_run: z.boolean().default(false).describe("show the plan and write nothing"),
    }),
    effect: "change",
    changesPolicy: true,
    async run({ dry_run }, { terminal }) {
      const { installSearch, uninstallSearch } = await import("./machine_search.ts");
      return (verb === "install" ? installSearch : uninstallSearch)(dry_run, terminal);
    },
    print: ({ outcome, next }) => [OUTCOME_MESSAGES[outcome], ...next].join("\n\n"),
  });
}

/** The commands that add Kevin's search to Claude Code in every folder, and remove it. */
export const MACHINE_SEARCH_ACTIONS: Action[] = [
  agentsAction("install", "Make Kevin's search the default in Claude Code, outside any home. Safe to repeat."),
  agentsAction("uninstall", "Take Kevin's search out of Claude Code. Your own hooks, settings and keys stay."),
];
