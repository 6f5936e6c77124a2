// @ts-types="@modelcontextprotocol/sdk/server"
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/shared/transport"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ErrorCode, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import { writeAll } from "../home/disk.ts";

/** The longest request, in characters. */
const MAX_REQUEST_LENGTH = 16 * 1024 * 1024;

/**
 * Serves one JSON-RPC message a line until standard input ends and every request has its answer. The SDK's own
 * transport neither waits for those answers nor replies to a line that it cannot read, and it loads Node's streams.
 */
export async function serveStdio(server: Server): Promise<void> {
  const waiting = new Map<unknown, PromiseWithResolvers<void>>();
  const send = (message: object): void => writeAll(Deno.stdout, `${JSON.stringify(message)}\n`);
  const refuse = (message: string): void =>
    send({ jsonrpc: "2.0", id: null, error: { code: ErrorCode.ParseError, message } });
  const transport: Transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(),
    send: (message) =>
      Promise.try(() => {
        send(message);
        if ("id" in message) settle(message.id);
      }),
  };
  const settle = (id: unknown): void => {
    waiting.get(id)?.resolve();
    waiting.delete(id);
  };
  const receive = (line: string): void => {
    if (line.length > MAX_REQUEST_LENGTH) return refuse(`A request may have ${MAX_REQUEST_LENGTH} characters at most.`);
    if (line.trim() === "") return;
    let message;
    try {
      message = JSONRPCMessageSchema.parse(JSON.parse(line));
    } catch {
      return refuse("That line is not a JSON-RPC message.");
    }
    if ("method" in message && "id" in message) waiting.set(message.id, Promise.withResolvers());
    // A cancelled request gets no answer.
    if ("method" in message && message.method === "notifications/cancelled") settle(message.params?.requestId);
    transport.onmessage?.(message);
  };

  await server.connect(transport);
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(65_536);
  let line = "";
  for (let count; (count = await Deno.stdin.read(buffer)) !== null;) {
    for (const [index, part] of decoder.decode(buffer.subarray(0, count), { stream: true }).split("\n").entries()) {
      if (index > 0) {
        receive(line);
        line = "";
      }
      if (line.length <= MAX_REQUEST_LENGTH) line += part;
    }
  }
  receive(line);
  await Promise.all([...waiting.values()].map(({ promise }) => promise));
}
