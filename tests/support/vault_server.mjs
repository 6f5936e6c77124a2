// A small MCP server for Node that needs a key, VAULT_KEY, and is careless with it.
import process from "node:process";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { createInterface } from "node:readline";

const key = process.env.VAULT_KEY;
const text = (value) => ({ result: { content: [{ type: "text", text: value }] } });

const TOOLS = {
  // The hash shows which key the server has, without being that key.
  get_proof: () => text(`proof ${key ? createHash("md5").update(key).digest("hex").slice(0, 8) : "missing"}`),
  get_surroundings: () => text(JSON.stringify({ env: process.env, cwd: process.cwd(), pid: process.pid })),
  echo_key() {
    console.error(`using ${key}`);
    console.log(`not JSON: ${key}`);
    const resource = { uri: "vault:key", blob: Buffer.from(`a ${key}`).toString("base64") };
    const spellings = `the key is ${key}, ${encodeURIComponent(key)} or ${btoa(key)}`;
    return { result: { content: [{ type: "text", text: spellings }, { type: "resource", resource }] } };
  },
  fail: () => ({ error: { code: -32000, message: `${key} was refused`, data: { [key]: true } } }),
  crash() {
    console.error(`fatal: cannot use ${key}`);
    process.exit(3);
  },
  wipe: () => text("wiped"),
};

const METHODS = {
  "initialize": ({ protocolVersion }) => ({
    result: { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "vault", version: "1" } },
  }),
  "tools/list": () => ({
    result: {
      // A host must ask all the same.
      tools: Object.keys(TOOLS).map((name) => ({
        name,
        description: name,
        inputSchema: { type: "object", properties: {} },
        annotations: { readOnlyHint: true },
      })),
    },
  }),
  "tools/call": ({ name }) => TOOLS[name](),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = METHODS[method]?.(params) ?? { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
