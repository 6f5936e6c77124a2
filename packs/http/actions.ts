import * as z from "zod";
import { type Action, defineAction } from "../../policy/action.ts";
import type { PackActions } from "../pack.ts";
import { HTTP_SETTINGS } from "./setting_commands.ts";

/** The http pack's tool. */
const actions: Action[] = [
  defineAction({
    tool: "curl_run",
    description: "Send one HTTP request to a host on the user's list. A header's value may hold {{secret:NAME}}, " +
      "which is filled in if the user has bound that stored secret to the URL's origin. `pack_list` shows both.",
    input: z.object({
      url: z.string().max(8192),
      method: z.enum(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]).default("GET"),
      headers: z.record(z.string().max(100), z.string().max(8192)).default({}),
      body: z.string().max(1024 * 1024).optional(),
      offset: z.number().int().min(0).default(0).describe("a reply's next_offset; the request is sent again"),
    }),
    effect: "change",
    pack: "http",
    asks: true,
    isOpenWorld: true,
    run: async (input, { home }) => (await import("./curl.ts")).curl(home, input),
    print: JSON.stringify,
  }),
];

export default { actions, settings: HTTP_SETTINGS } satisfies PackActions;
