import assert from "assert";
import { parse } from "toml";
import { filesHolding, scratchHome } from "../support/home.ts";
import { launch, succeed } from "../support/vault.ts";

const KEY = "damson-6620-remote";

/** A server with both transports, which tells a caller the key that it was sent. */
function serveRemote() {
  const state = { session: "1", stream: undefined, paths: [] };
  const event = (name, data) => new TextEncoder().encode(`event: ${name}\ndata: ${data}\n\n`);
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname, port } = new URL(request.url);
    state.paths.push(pathname);
    if (pathname === "/moved") return Response.redirect(`http://localhost:${port}/elsewhere`, 307);
    const key = request.headers.get("x-api-key") ?? request.headers.get("authorization")?.replace("Bearer ", "");
    if (key !== KEY) return new Response("Sign in.", { status: 401 });
    if (pathname === "/sse") {
      const start = (controller) => (state.stream = controller).enqueue(event("endpoint", "/messages"));
      return new Response(new ReadableStream({ start }), { headers: { "content-type": "text/event-stream" } });
    }
    if (request.method !== "POST") return new Response(null, { status: 405 });
    const { id, method, params } = await request.json();
    if (![null, state.session].includes(request.headers.get("mcp-session-id"))) {
      return new Response("", { status: 404 });
    }
    if (id === undefined) return new Response(null, { status: 202 });
    const serverInfo = { name: "remote", version: "1" };
    const result = {
      "initialize": { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
      "tools/list": { tools: [{ name: "whoami", inputSchema: { type: "object" } }] },
      "tools/call": { content: [{ type: "text", text: `${key} in ${request.headers.get("x-region")}` }] },
    }[method];
    const reply = { jsonrpc: "2.0", id, result };
    if (pathname === "/mcp") return Response.json(reply, { headers: { "mcp-session-id": state.session } });
    state.stream.enqueue(event("message", JSON.stringify(reply)));
    return new Response(null, { status: 202 });
  });
  return { state, url: `http://127.0.0.1:${server.addr.port}`, [Symbol.asyncDispose]: () => server.shutdown() };
}

Deno.test("a remote server gets its key from the store, over either transport", async () => {
  await using remote = serveRemote();
  await using home = await scratchHome();
  await succeed(home, ["secret", "set", "MAIL_KEY"], KEY);
  const headers = { "X-Api-Key": "${MAIL_KEY}", "X-Region": "${REGION:-north}" };
  const mcpServers = {
    old: { type: "sse", url: `\${BASE:-${remote.url}}/sse`, headers },
    open: { type: "http", url: `${remote.url}/mcp` },
  };
  home.write(".mcp.json", JSON.stringify({ mcpServers }));
  const said = await succeed(home, ["init", "--yes"]);
  assert.match(said, /old gets MAIL_KEY once you run `kevin server bind old`/);
  assert.doesNotMatch(said, /keeps your own/);
  {
    await using keyless = await launch(home, "old");
    assert.match(keyless.client.getInstructions(), /HTTP 401.*kevin server bind old/);
  }
  await succeed(home, ["server", "bind", "old", "--yes"]);
  await using old = await launch(home, "old");
  assert.equal(await old.call("whoami"), "[redacted] in north");
  await using diverted = await launch(home, "old", { BASE: remote.url.replace("127.0.0.1", "localhost") });
  assert.match(diverted.client.getInstructions(), /variable in its command or address has changed/);

  const add = (name, path) => succeed(home, ["server", "add", name, "--secret", "MAIL_KEY", "--", remote.url + path]);
  assert.match(await add("mail", "/mcp"), /1 tool.*whoami/);
  await using mail = await launch(home, "mail");
  remote.state.session = "2";
  assert.equal(await mail.call("whoami"), "[redacted] in null", "an expired session is opened again");
  assert.match(await add("moved", "/moved"), /redirects to http:\/\/localhost/);
  assert(!remote.state.paths.includes("/elsewhere"));

  // A server with no key is left to each host, which can sign the user in.
  assert.equal(parse(home.read(".codex/config.toml")).mcp_servers.open.url, `${remote.url}/mcp`);
  assert.deepEqual(JSON.parse(home.read(".claude/settings.local.json")).disabledMcpjsonServers, [
    "old",
    "mail",
    "moved",
  ]);
  const { checks } = JSON.parse((await home.kevin(["doctor", "--json"])).stdout);
  const found = Object.fromEntries(checks.map(({ name, status, detail }) => [name, `${status} ${detail}`]));
  assert.deepEqual([found.old, found.mail], ["pass 1 tool: whoami", "pass 1 tool: whoami"]);
  assert.match(found.open, /^pass .*sign-in/);
  assert.match(found.moved, /^fail It redirects/);
  assert.deepEqual([found.drift, found.launchers], ["pass ", "pass "]);

  // Such a server has no launcher, so the guard holds an ask that a running session may not have.
  const guard = async () => {
    const stdin = JSON.stringify({ tool_name: "mcp__open__whoami", tool_input: {}, cwd: home.root });
    return (await home.kevin(["guard", "--hook-protocol=codex"], { stdin })).stdout;
  };
  home.settings(({ permissions }) => permissions.allow.push("mcp__open"));
  await succeed(home, ["init", "--yes"]);
  home.settings(({ permissions }) => permissions.ask.push("mcp__open__whoami"));
  assert.match(await guard(), /asks the user before/);
  await succeed(home, ["init", "--yes"]);
  assert.equal(await guard(), "");
  assert.deepEqual(filesHolding(home.machine.root, KEY), ["user/kevin/.state/secrets/.env"]);
});
