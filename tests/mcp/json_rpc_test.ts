import assert from "assert";
import { connect } from "../../mcp/json_rpc.ts";
import { createServer } from "../../mcp/server.ts";
import { listTools } from "../../mcp/tools.ts";
import "../support/home.ts";

const request = (id, method = "ping", params = undefined) => ({ jsonrpc: "2.0", id, method, params });
const notification = request(undefined, "notifications/roots/list_changed");
const cancel = (requestId) => request(undefined, "notifications/cancelled", { requestId });
const outline = (reply) =>
  Array.isArray(reply) ? reply.map(outline) : reply && `${reply.id} ${reply.error?.code ?? "ok"}`;

Deno.test("batches, invalid requests and cancelled ones are answered as JSON-RPC and MCP say", async () => {
  const answer = await connect(createServer({ tools: listTools(), loadAllCode: () => Promise.resolve() }, undefined));
  const client = { protocolVersion: "2025-03-26", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  assert.equal((await answer(JSON.stringify(request(0, "initialize", client)))).result.protocolVersion, "2025-03-26");
  assert.equal(outline(await answer('[{"jsonrpc"')), "null -32700");
  const call = (id) => request(id, "tools/call", { name: "ping" });
  for (
    const [sent, expected] of [
      [[call(1), notification, request("b", "nothing"), request(1)], ["1 ok", "b -32601", "1 ok"]],
      [[request(2)], ["2 ok"]],
      [[notification, notification], undefined],
      [[], "null -32600"],
      [[1, [request(3)], { id: 4 }, request(5)], ["null -32600", "null -32600", "4 -32600", "5 ok"]],
      [[request(6, "initialize", client)], ["6 -32600"]],
      [[call(0), call("0"), call(7), cancel(0), cancel(7), cancel(99)], ["0 ok"]],
      [{ jsonrpc: "2.0", id: 8 }, "8 -32600"],
      [{ ...request("nine"), jsonrpc: "1.0" }, "nine -32600"],
      [request(0, 42), "0 -32600"],
      [request(10, "ping", "text"), "10 -32600"],
      [request({}), "null -32600"],
      [request(null), "null -32600"],
      [null, "null -32600"],
      [request(11, "tools/call", { arguments: {} }), "11 -32602"],
      [{ jsonrpc: "2.0", id: null, error: { code: -32700, message: "What?" } }, undefined],
    ]
  ) assert.deepEqual(outline(await answer(JSON.stringify(sent))), expected, JSON.stringify(sent));
});
