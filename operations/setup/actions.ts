import * as z from "zod";
import { VERSION } from "../../home/version.ts";
import { type Action, defineAction } from "../action.ts";

/** The commands and tools that make a home and say whether there is one. */
export const SETUP_ACTIONS: Action[] = [
  defineAction({
    tool: "ping",
    description: "Check that Kevin's server answers. Gives its version and the home, which is null outside one.",
    input: z.object({}),
    effect: "read",
    run: (_, call) => ({ ok: true, version: VERSION, home: call.root === undefined ? null : call.home.root }),
    print: ({ version }) => version,
  }),
];
