// @ts-types="@modelcontextprotocol/sdk/server"
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { writeAll } from "../home/disk.ts";
import { connect, MAX_LINE_LENGTH } from "./json_rpc.ts";

/**
 * Serves one JSON-RPC message or batch a line, until standard input ends and every request has its answer. The SDK's
 * own transport neither waits for those answers nor replies to a line that it cannot read, and it loads Node's streams.
 */
export async function serveStdio(server: Server): Promise<void> {
  const answer = await connect(server);
  const answering = new Set<Promise<unknown>>();
  const receive = (line: string): void => {
    const sent = answer(line).then((reply) => {
      if (reply) writeAll(Deno.stdout, `${JSON.stringify(reply)}\n`);
      answering.delete(sent);
    });
    answering.add(sent);
  };

  const decoder = new TextDecoder();
  const buffer = new Uint8Array(65_536);
  let line = "";
  for (let count; (count = await Deno.stdin.read(buffer)) !== null;) {
    for (const [index, part] of decoder.decode(buffer.subarray(0, count), { stream: true }).split("\n").entries()) {
      if (index > 0) {
        receive(line);
        line = "";
      }
      if (line.length <= MAX_LINE_LENGTH) line += part;
    }
  }
  receive(line);
  await Promise.all(answering);
}
