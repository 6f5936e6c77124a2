/** A channel to a server over streamable HTTP, or over the older SSE transport. @module */
// @ts-types="@modelcontextprotocol/sdk/client/sse"
import { SSEClientTransport, SseError } from "@modelcontextprotocol/sdk/client/sse.js";
// @ts-types="@modelcontextprotocol/sdk/client/streamableHttp"
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { KevinError, messageOf } from "../home/error.ts";
import { type JsonObject, textIn, valueAt } from "../home/json_value.ts";
import { fetchFailure } from "../home/network.ts";
import { type Channel, type Listener, SessionExpired, UNAUTHORIZED, within } from "./channel.ts";
import type { Target } from "./entries.ts";

const MAX_REDIRECTS = 5;

/** Follows redirects only within one origin. `fetch` would take a key in a header such as `X-Api-Key` anywhere. */
async function fetchAtOrigin(address: string | URL, init?: RequestInit): Promise<Response> {
  let url = new URL(address);
  for (let left = MAX_REDIRECTS;; left--) {
    const response = await fetch(url, { ...init, redirect: "manual" }).catch((error) => {
      throw init?.signal?.aborted ? error : new KevinError(`Cannot reach ${url.host}: ${fetchFailure(error, url)}.`);
    });
    const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
    if (!location) return response;
    await response.body?.cancel();
    const next = new URL(location, url);
    if (next.origin !== url.origin || left === 0) {
      throw new KevinError(`It redirects to ${next.origin}, which is not followed. Give the final address.`);
    }
    url = next;
  }
}

function statusOf(error: unknown): number | undefined {
  return error instanceof StreamableHTTPError || error instanceof SseError ? error.code : undefined;
}

function explain(error: unknown): KevinError {
  const status = statusOf(error);
  return new KevinError(status === 401 ? `${UNAUTHORIZED} (HTTP 401).` : messageOf(error));
}

/** Connects to a server. */
export function openRemote(target: Extract<Target, { url: string }>, listener: Listener): Channel {
  const url = URL.parse(target.url);
  if (!url || !/^https?:$/.test(url.protocol)) throw new KevinError('Its "url" is not an http or https address.');
  const options = { requestInit: { headers: target.headers }, fetch: fetchAtOrigin };
  const transport = new (target.transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport)(url, options);
  const http = transport instanceof StreamableHTTPClientTransport ? transport : undefined;
  let initializeId: unknown;
  transport.onmessage = (message) => {
    const version = valueAt(message, "id") === initializeId && textIn(valueAt(message, "result", "protocolVersion"));
    if (version) transport.setProtocolVersion(version);
    listener.message(message as JsonObject);
  };
  transport.onerror = (error) => {
    // An SSE session ends with its stream.
    if (error instanceof SseError) listener.closed(explain(error).message);
  };
  const started = transport.start();
  return {
    async send(message): Promise<void> {
      if (message.method === "initialize") initializeId = message.id;
      try {
        await started;
        await transport.send(message as JSONRPCMessage);
      } catch (error) {
        throw http?.sessionId && statusOf(error) === 404 ? new SessionExpired("Its session ended.") : explain(error);
      }
    },
    async close(graceMs): Promise<void> {
      if (http) await within(graceMs, http.terminateSession().catch(() => {}));
      await transport.close();
    },
  };
}
