import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { ACTIONS } from "../../actions.ts";
import { writeSecret } from "../../home/secrets.ts";
import { callTool } from "../../mcp/tools.ts";
import { HOME_SETTINGS } from "../../packs/search/places.ts";
import { loopback } from "../packs/loopback.ts";
import { eventually } from "../support/eventually.ts";
import { scratchHome } from "../support/home.ts";
import { testNeeding } from "../support/needs.ts";

testNeeding(["git", "npm"], "a cancelled call stops its request, its wait or its program", async () => {
  await using home = await scratchHome();
  const { machine } = home;
  const [arrived, dropped] = [[], []];
  const silent = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    arrived.push(request.url);
    return new Promise((resolve) =>
      request.signal.onabort = () => (dropped.push(request.url), resolve(new Response()))
    );
  });
  await using _ = silent;
  const host = `127.0.0.1:${silent.addr.port}`;
  const repository = join(machine.userHome, "web");
  home.write(`${repository}/package.json`, JSON.stringify({ dependencies: { dep: "1.0.0" } }));
  await machine.run(["sh", "-c", "git init && git add -A && git commit -m Start"], { cwd: repository });
  home.write(`${machine.userHome}/.npmrc`, `registry=http://${host}\n`);
  home.write(HOME_SETTINGS, `timeout_seconds = 60\n[providers.searxng]\nurl = "http://${host}"\n`);
  for (const name of ["github", "http", "search", "worktree"]) await home.tool("pack_enable", { name });
  home.settings(({ env, permissions }) => {
    Object.assign(env, { KEVIN_GITHUB_API_URL: `http://${host}`, KEVIN_HTTP_HOSTS: host });
    permissions.additionalDirectories = [repository];
  });
  await writeSecret(home.open(), "GITHUB_TOKEN", "plain-words-as-a-token");

  await using server = await home.server();
  for (
    const [at, [name, input]] of [
      ["github_pr_list", { repo: "ada/engine" }],
      ["curl_run", { url: `http://${host}/page` }],
      ["web_search", { query: "basil" }],
      ["setup_worktree", { repository, branch: "gears", install: true }],
    ].entries()
  ) {
    const [user, timeout] = [new AbortController(), AbortSignal.timeout(55_000)];
    const call = server.client.callTool({ name, arguments: input }, undefined, { signal: user.signal });
    await Promise.race([
      eventually(() => arrived.length > at),
      call.then((result) => assert.fail(JSON.stringify(result))),
    ]);
    user.abort();
    await assert.rejects(call);
    await eventually(() => dropped.length > at, () => `${name} went on.`);
    assert(!timeout.aborted, `${name} went on until its own timeout.`);
  }
  await eventually(() => !existsSync(`${repository}/.git/refs/heads/gears`));
  assert.deepEqual((await server.tool("list_worktrees")).worktrees, []);

  // In this process the test can wait for the cancelled call to end.
  const user = new AbortController();
  await using github = loopback(() => new Response("{}", { status: 429, headers: { "retry-after": "9" } }));
  home.settings(({ env }) => env.KEVIN_GITHUB_API_URL = github.origin);
  const create = ACTIONS.find(({ tool }) => tool === "github_issue_create");
  const call = callTool(create, { repo: "ada/engine", title: "Gears" }, home.root, {}, undefined, user.signal);
  await eventually(() => github.seen.length > 0);
  user.abort();
  assert((await call).isError);
  assert.equal(github.seen.length, 1);
});
