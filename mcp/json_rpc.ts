/** JSON-RPC's rules for batches, invalid requests and cancelled ones, in front of the SDK's server. @module */
// @ts-types="@modelcontextprotocol/sdk/server"
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/shared/transport"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { CallToolRequestSchema, ErrorCode, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import { isObject, type Json, parseJson, valueAt } from "../home/json_value.ts";

/** The longest line, in characters. */
export const MAX_LINE_LENGTH = 16 * 1024 * 1024;

/** A response, a list of them, or `undefined` where JSON-RPC sends none. */
type Reply = object | undefined;

function refusal(code: ErrorCode, message: string, request?: Json): object {
  const id = valueAt(request, "id");
  return { jsonrpc: "2.0", id: typeof id === "string" || typeof id === "number" ? id : null, error: { code, message } };
}

/** Connects to a server. The result is a function that answers one line. */
export async function connect(server: Server): Promise<(line: string) => Promise<Reply>> {
  // The SDK ignores the cancellation of a request whose id is 0 or "", so it is given ids that count from 1.
  const running = new Map<unknown, { id: unknown; resolve(reply: Reply): void }>();
  let lastKey = 0;
  const settle = (key: unknown, response?: object): void => {
    const request = running.get(key);
    running.delete(key);
    request?.resolve(response && { ...response, id: request.id });
  };
  const transport: Transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(),
    // The server sends no requests or notifications of its own.
    send: (message) => Promise.resolve("id" in message ? settle(message.id, message) : undefined),
  };

  const cancel = (id: unknown): void => {
    for (const [key, request] of running) {
      if (request.id !== id) continue;
      transport.onmessage?.({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: key } });
      // A cancelled request gets no answer.
      settle(key);
    }
  };

  const answerOne = (value: Json): Reply | Promise<Reply> => {
    // Answering a stray response could start an endless exchange of errors.
    if (isObject(value) && !("method" in value) && ("result" in value || "error" in value)) return undefined;
    const message = JSONRPCMessageSchema.safeParse(value).data;
    if (!message || !("method" in message)) {
      return refusal(ErrorCode.InvalidRequest, "That is not a valid JSON-RPC 2.0 request.", value);
    }
    if (!("id" in message)) {
      if (message.method === "notifications/cancelled") cancel(message.params?.requestId);
      else transport.onmessage?.(message);
      return undefined;
    }
    // The SDK would report this as an error of its own.
    if (message.method === "tools/call" && !CallToolRequestSchema.safeParse(message).success) {
      return refusal(ErrorCode.InvalidParams, "A call needs a tool's `name`, and `arguments` as an object.", value);
    }
    return new Promise((resolve) => {
      running.set(++lastKey, { id: message.id, resolve });
      transport.onmessage?.({ ...message, id: lastKey });
    });
  };

  const answerBatch = async (values: Json[]): Promise<Reply> => {
    if (values.length === 0) return refusal(ErrorCode.InvalidRequest, "A batch needs at least one request.");
    const replies = await Promise.all(
      values.map((value) =>
        valueAt(value, "method") === "initialize"
          ? refusal(ErrorCode.InvalidRequest, "`initialize` cannot be part of a batch.", value)
          : answerOne(value)
      ),
    );
    return replies.some(Boolean) ? replies.filter(Boolean) : undefined;
  };

  await server.connect(transport);
  return async (line) => {
    if (line.length > MAX_LINE_LENGTH) {
      return refusal(ErrorCode.ParseError, `A request may have ${MAX_LINE_LENGTH} characters at most.`);
    }
    if (line.trim() === "") return undefined;
    const value = parseJson(line);
    if (value === undefined) return refusal(ErrorCode.ParseError, "That line is not JSON.");
    return await (Array.isArray(value) ? answerBatch(value) : answerOne(value));
  };
}
