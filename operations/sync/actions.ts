import * as z from "zod";
import { AGENT_STEPS } from "../../home/sync_state.ts";
import { type Action, defineAction } from "../../policy/action.ts";

/** The tool behind the `sync` skill. */
export const SYNC_ACTIONS: Action[] = [
  defineAction({
    tool: "sync",
    description: "Start, resume or advance the sync skill. The reply gives the next step.",
    input: z.object({ finished: z.enum(AGENT_STEPS).optional(), page: z.string().max(40).optional() }),
    effect: "change",
    run: async ({ finished, page }, { home }) => await (await import("./sync.ts")).advanceSync(home, finished, page),
    onServe: async (home) => (await import("../session_start/in_server.ts")).keepFinishingLeftWork(home),
    print: ({ step }) => step,
  }),
];
