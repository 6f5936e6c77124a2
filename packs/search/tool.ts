/** The `web_search` tool. @module */
import type { Home } from "../../home/home.ts";
import { callIdIn } from "../../hosts/turns.ts";
import { type Envelope, withinBytes } from "./envelope.ts";
import { checkRequest } from "./request.ts";
import { ticketFor } from "./trace/hook.ts";
import { homeScope } from "./scope.ts";
import { failedSearch, search } from "./search.ts";

const MAX_REPLY_BYTES = 38_000;

/** Searches in a home. `meta` ties the call to the trace that the home's hook has left. */
export async function webSearch(home: Home, input: object, meta: Record<string, unknown>): Promise<Envelope> {
  try {
    const call = callIdIn(meta);
    const caller = { harness: "mcp", ticket: call && await ticketFor(call) } as const;
    return withinBytes(await search(homeScope(home), checkRequest({ version: 1, ...input }), caller), MAX_REPLY_BYTES);
  } catch (error) {
    return failedSearch(error);
  }
}
