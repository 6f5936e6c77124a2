/** The `web_search` tool. @module */
import type { Home } from "../../home/home.ts";
import { callIdIn } from "../../hosts/turns.ts";
import { type Envelope, fitEnvelope } from "./envelope.ts";
import { checkRequest } from "./request.ts";
import { homeScope } from "./scope.ts";
import { failedSearch, searchWeb } from "./search.ts";
import { ticketFor } from "./trace/hook.ts";

const MAX_REPLY_BYTES = 38_000;

/** Searches in a home. `meta` holds the host's call id, which locates the trace that the hook left. */
export async function webSearch(home: Home, input: object, meta: Record<string, unknown>): Promise<Envelope> {
  try {
    const call = callIdIn(meta);
    const caller = { harness: "mcp", ticket: call && await ticketFor(call) } as const;
    return fitEnvelope(
      await searchWeb(homeScope(home), checkRequest({ version: 1, ...input }), caller),
      MAX_REPLY_BYTES,
    );
  } catch (error) {
    return failedSearch(error);
  }
}
