/** The `web_search` tool. @module */
import { callIdIn } from "../../hosts/turns.ts";
import type { Call } from "../../policy/action.ts";
import { type Envelope, fitEnvelope } from "./envelope.ts";
import { checkRequest } from "./request.ts";
import { homeScope } from "./scope.ts";
import { failedSearch, searchWeb } from "./search.ts";
import { ticketFor } from "./trace/hook.ts";

const MAX_REPLY_BYTES = 38_000;

/** Searches in a home. `meta` holds the host's call id, which locates the trace that the hook left. */
export async function webSearch(input: object, { home, meta, signal }: Call): Promise<Envelope> {
  try {
    const call = callIdIn(meta, input);
    const caller = { harness: "mcp", signal, ticket: call && await ticketFor(call) } as const;
    return fitEnvelope(
      await searchWeb(homeScope(home), checkRequest({ version: 1, ...input }), caller),
      MAX_REPLY_BYTES,
    );
  } catch (error) {
    return failedSearch(error);
  }
}
