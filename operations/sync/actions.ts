import * as z from "zod";
import { AGENT_STEPS } from "../../home/sync_state.ts";
import { type Action, defineAction } from "../../policy/action.ts";

/** The tool behind the `sync` skill. */
export const SYNC_ACTIONS: Action[] = [
  defineAction({
    tool: "sync",
    description: "Start, resume or advance the sync skill. The reply gives the next step.",
    input: z.object({ finished: z.enum(AGENT_STEPS).optional() }),
    effect: "change",
    run: async ({ finished }, { home }) => await (await import("./sync.ts")).advanceSync(home, finished),
    print: ({ step }) => step,
  }),
];
