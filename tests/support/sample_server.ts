/** A stand-in for Kevin's MCP server, so that the drivers are tested apart from the product. Its tools echo. */
import { createInterface } from "node:readline";
import { stdin } from "node:process";

const tools = ["echo", "guarded"].map((name) => ({ name, inputSchema: { type: "object" } }));

for await (const line of createInterface({ input: stdin })) {
  const { id, method, params = {} } = JSON.parse(line);
  if (id === undefined) continue;
  const { protocolVersion, arguments: echoed } = params;
  const results: Record<string, object> = {
    "initialize": { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "kevin", version: "0" } },
    "tools/list": { tools },
    "tools/call": { content: [{ type: "text", text: JSON.stringify({ echoed }) }], structuredContent: { echoed } },
  };
  const reply = method in results ? { result: results[method] } : { error: { code: -32601, message: "Unknown" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
