import assert from "assert";
import { toolRule } from "../../policy/policy.ts";
import { KEVIN, scratchHome } from "../support/home.ts";
import { REPOSITORY } from "../support/packages.ts";

const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });

async function converse(machine, argv, lines, cwd) {
  const ran = await machine.run(argv, { cwd, stdin: lines.join("\n") });
  assert.equal(ran.code, 0, ran.stderr);
  return new Map(ran.stdout.trim().split("\n").map((line) => JSON.parse(line)).map((reply) => [reply.id, reply]));
}

Deno.test("`deno task mcp` answers every request, survives bad lines, and exits with its input", async () => {
  await using home = await scratchHome();
  const replies = await converse(home.machine, ["deno", "task", "--quiet", "mcp", `--home=${home.root}`], [
    request("d", "server/discover"),
    "{ not json",
    request(1, "tools/call", { name: "capture", arguments: { text: "Basil", file: ".state/secrets/.env" } }),
    request(2, "tools/call", { name: "nothing" }),
    request(3, "tools/call", { name: "capture", arguments: { text: "Basil likes sun" } }),
  ], REPOSITORY);
  assert.equal(replies.get("d").error.code, -32601);
  assert.equal(replies.get(null).error.code, -32700);
  assert.match(replies.get(1).result.content[0].text, /Unrecognized key/);
  assert.equal(replies.get(2).error.code, -32602);
  assert.match(home.read(replies.get(3).result.structuredContent.path), /Basil likes sun/);
});

Deno.test("outside a home the server offers only ping", async () => {
  await using home = await scratchHome();
  const replies = await converse(home.machine, [KEVIN, "mcp"], [
    request(1, "tools/list"),
    request(2, "tools/call", { name: "ping" }),
  ]);
  assert.deepEqual(replies.get(1).result.tools.map(({ name }) => name), ["ping"]);
  assert.equal(replies.get(2).result.structuredContent.home, null);
});

Deno.test("every listed tool is granted or asked for, a denied one is refused, and broken settings are named", async () => {
  await using home = await scratchHome();
  await using server = await home.server();
  const { allow, ask } = JSON.parse(home.read(".claude/settings.json")).permissions;
  for (const { name } of (await server.client.listTools()).tools) {
    assert([...allow, ...ask].includes(toolRule(name)), name);
  }
  assert.match(server.client.getInstructions(), /`recall` unasked/);

  home.settings(({ permissions }) => permissions.deny.push(toolRule("capture")));
  await assert.rejects(server.tool("capture", { text: "Basil" }), /settings deny capture/);
  home.write(".claude/settings.json", "{\n  oops");
  await using restarted = await home.server();
  await assert.rejects(restarted.tool("capture", { text: "Basil" }), /settings.json: line 2/);
});
