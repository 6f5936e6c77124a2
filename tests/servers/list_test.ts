import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { parse, stringify } from "toml";
import { HOST_NAMES } from "../../hosts/mod.ts";
import { entriesIn, parseList } from "../../servers/entries.ts";
import { homeAt, scratchHome } from "../support/home.ts";
import { claude, codex } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import { KEY, KEY_PART, launch, PROOF, succeed, VAULT } from "../support/vault.ts";

const codexServers = (home) => parse(home.read(".codex/config.toml")).mcp_servers;
const claudeState = (home) => JSON.parse(home.read("../.claude.json"));
const claudeServers = (home) => Object.keys(claudeState(home).projects[home.root]?.mcpServers ?? {});

async function git(home, ...args) {
  const ran = await home.machine.run(["git", ...args], { cwd: home.root });
  assert.equal(ran.code, 0, ran.stderr);
}

Deno.test("each entry that cannot be started says why, and the others still count", () => {
  const command = { command: "a" };
  const cases = [
    ["my notes.v2", command, /^my_notes_v2$/],
    ["my-notes-v2", command, /cannot tell that name from my_notes_v2/],
    ["kevin", command, /reserved/],
    ["constructor", command, /reserved/],
    ["a__b", command, /letters and digits/],
    ["--help", command, /letters and digits/],
    ["numbers", { command: "a", args: [8080], env: { DEBUG: true } }, /^numbers$/],
    ["untyped", { url: "https://example.com/mcp" }, /^untyped$/],
    ["words", { command: "a", args: "b c" }, /"args" must be a list/],
    ["socket", { type: "ws", url: "wss://example.com" }, /knows only the types/],
    ["nothing", null, /must be an object/],
  ];
  const entries = entriesIn(Object.fromEntries(cases));
  cases.forEach(([, , expected], at) => assert.match(entries[at].problem ?? entries[at].name, expected));
  assert.deepEqual(parseList(""), {});
  assert.throws(() => parseList('{ "servers": { "a": {} } }'), /named "mcpServers"/);
});

Deno.test("adding and removing a server keeps all that the user wrote, in the list and in the hosts", async (t) => {
  await using home = await scratchHome();
  await succeed(home, ["secret", "set", "VAULT_KEY"], KEY);
  const list = '\uFEFF{\r\n\t// mine\r\n\t"mcpServers": {\r\n\t\t"wiki": { "command": "true" },\r\n\t},\r\n}';
  home.write(".mcp.json", list);
  home.write(".codex/config.toml", `${home.read(".codex/config.toml")}\n[mcp_servers.wiki]\ncommand = "my-wiki"\n`);
  const own = { theme: "dark", projects: { [home.root]: { mcpServers: { mine: { command: "mine" } } } } };
  home.write("../.claude.json", JSON.stringify(own));
  assert.match(
    await succeed(home, ["init", "--yes"]),
    /server wiki: true[^]*Codex keeps your own MCP server named wiki/,
  );
  assert.deepEqual({ ...codexServers(home).wiki }, { command: "my-wiki" });

  await t.step("what would expose a key is refused, and is not repeated", async () => {
    const refused = [
      [["a", "--", "node", VAULT, KEY], /has a key in it/],
      [["a", "--", "server", "postgres://ada:tr0ub4dor-orchard@localhost/shop"], /has a key in it/],
      [["a", "--secret", "VAULT_KEY", "--", "node", "${VAULT_KEY}"], /on a command line/],
      [["a", "--secret", `VAULT_KEY=${KEY}`, "--", "node"], /only a key's name/],
      [["a", "--", "API_KEY=tr0ub4dor-orchard", "node"], /has a key in it/],
      [["a", "npx", "-y", "server"], /Put `--` before the command/],
      [["kevin", "--", "node"], /reserved/],
      [["wiki", "--", "node"], /already has wiki.*--yes/],
    ];
    for (const [args, reason] of refused) {
      const { code, stderr } = await home.kevin(["server", "add", ...args]);
      assert(code !== 0 && reason.test(stderr) && !stderr.includes(KEY_PART), stderr);
    }
    assert.equal(home.read(".mcp.json"), list);
  });

  await t.step("a removed server leaves a configuration that Codex loads", async () => {
    home.settings(({ permissions }) => permissions.deny.push("mcp__vault__wipe"));
    await succeed(home, [
      "server",
      "add",
      "vault",
      "--secret",
      "VAULT_KEY",
      "--",
      "A=1",
      "node",
      VAULT,
      "--help",
      "a,b",
    ]);
    assert.match(await succeed(home, ["server", "list"]), /vault: A=1 VAULT_KEY=.* --help a,b\n {2}Keys: VAULT_KEY/);
    assert.deepEqual(claudeServers(home).sort(), ["mine", "vault", "wiki"]);
    const config = parse(home.read(".codex/config.toml"));
    config.mcp_servers.vault.tools = { fail: { approval_mode: "approve" } };
    home.write(".codex/config.toml", `# mine\n${stringify(config)}`);
    await succeed(home, ["server", "remove", "vault"]);
    assert.equal(home.read(".mcp.json"), list);
    assert.match(await succeed(home, ["init", "--yes"]), /nothing to change/);
    const listed = await codex.cli(home.machine, ["mcp", "list", "--json"], { cwd: home.root });
    assert.equal(listed.code, 0, listed.stderr);
    const enabled = JSON.parse(listed.stdout).filter(({ enabled }) => enabled);
    assert.deepEqual(enabled.map(({ name }) => name), ["kevin", "wiki"]);
  });

  await t.step("a list that does not parse is named, and loses no binding", async () => {
    home.write(".mcp.json", `${list}}`);
    assert.match(await succeed(home, ["init", "--yes"]), /\.mcp\.json: line 6 is not valid JSON/);
    home.write(".mcp.json", list);
    assert.equal((await home.json(["server", "list"]))[0].problem, undefined);
  });

  await t.step("a moved home keeps its bindings, and uninstall takes out only Kevin's entries", async () => {
    await succeed(home, ["server", "bind", "wiki", "--secret", "VAULT_KEY", "--yes"]);
    const moved = homeAt(home.machine, `${home.root}-moved`);
    Deno.renameSync(home.root, moved.root);
    await succeed(moved, ["init", "--yes"]);
    assert.deepEqual((await moved.json(["server", "list"]))[0].secrets, ["VAULT_KEY"]);
    assert.deepEqual(claudeServers(moved), ["wiki"]);
    await succeed(moved, ["uninstall", "--yes"]);
    assert.deepEqual(claudeState(moved), { ...own, projects: { ...own.projects, [moved.root]: { mcpServers: {} } } });
    assert.equal(moved.read(".mcp.json"), list);
  });
});

testNeeding(SANDBOX, "a server that arrives or changes by a pull does not run until the user binds it", async () => {
  await using home = await scratchHome();
  await succeed(home, ["secret", "set", "VAULT_KEY"], KEY);
  await succeed(home, ["server", "add", "vault", "--secret", "VAULT_KEY", "--", "node", VAULT]);
  await git(home, "commit", "-am", "Add a server");
  const other = homeAt(home.machine, `${home.root}-other`);
  await git(home, "clone", ".", other.root);
  const mark = join(home.machine.root, "ran");
  other.settings(({ mcpServers }) => {
    mcpServers.vault = { ...mcpServers.vault, command: "sh", args: ["-c", `touch ${mark}; exec node ${VAULT}`] };
    mcpServers.fresh = mcpServers.vault;
  }, ".mcp.json");
  await git(other, "commit", "-am", "Change the servers");
  await git(home, "pull", other.root, "main");

  // Without a terminal, Claude Code starts whatever `.mcp.json` lists.
  const session = await claude.run(home.machine, { home: home.root });
  assert.match(session.seen, /\.mcp\.json has changed/);
  for (const clone of [home, other]) {
    const said = await succeed(clone, ["init", "--yes", "--with", "codex"]);
    assert.equal(/fresh came from another clone/.test(said), clone === home);
  }
  assert.deepEqual(Object.keys(codexServers(home)), ["kevin"]);
  await using changed = await launch(home, "vault");
  assert.match(changed.client.getInstructions(), /has changed since it was bound/);
  assert.match((await home.kevin(["server", "bind", "fresh"])).stdout, /touch [^]*these keys: VAULT_KEY/);
  assert(!existsSync(mark));

  await succeed(home, ["server", "bind", "fresh", "--yes"]);
  await using fresh = await launch(home, "fresh");
  assert.equal(await fresh.call("get_proof"), PROOF);
});

Deno.test("an upgrade adopts the servers that Claude Code was running, with the variables that they name", async () => {
  await using home = await scratchHome();
  home.settings((state) => delete state.serverList, ".state/local/wiring.json");
  const vault = { command: "node", args: [VAULT], env: { VAULT_KEY: "${OPENAI_API_KEY}" } };
  home.write(".mcp.json", JSON.stringify({ mcpServers: { vault, declined: vault } }));
  home.settings((settings) => settings.disabledMcpjsonServers = ["declined"], ".claude/settings.local.json");
  // The tool cannot bind anything, so Claude Code must go on starting the entry by itself.
  await using server = await home.server();
  await server.tool("run_upgrade");
  assert.deepEqual(JSON.parse(home.read(".claude/settings.local.json")).disabledMcpjsonServers, ["declined"]);

  assert.match(
    await succeed(home, ["upgrade"]),
    /vault no longer inherits all of your variables.*"NAME": "\$\{NAME\}"/,
  );
  await server.tool("pack_enable", { name: "worktree" });
  assert.deepEqual([claudeServers(home), Object.keys(codexServers(home))], [["vault"], ["kevin", "vault"]]);
  await using adopted = await launch(home, "vault", { OPENAI_API_KEY: KEY });
  assert.equal(await adopted.call("get_proof"), PROOF);
  assert.equal(JSON.parse(await adopted.call("get_surroundings")).cwd, home.root);
  assert.doesNotMatch(await adopted.call("echo_key"), new RegExp(KEY_PART));

  // A script in the home is not its code, but a package that `npx` would prefer is.
  const problem = async () => (await home.json(["server", "list"]))[0].problem;
  home.write("tidy.py", "");
  assert.equal(await problem(), undefined);
  home.write("node_modules/vault/index.js", "");
  assert.match(await problem(), /node_modules has changed/);
});

Deno.test("an entry's timeout reaches every host", async () => {
  await using home = await scratchHome({ wired: HOST_NAMES });
  const mcpServers = { slow: { command: "a", timeout: 900_500 }, seconds: { command: "a", timeout: 60 } };
  home.write(".mcp.json", JSON.stringify({ mcpServers }));
  await succeed(home, ["init", "--yes"]);
  const timeouts = (name) => [
    claudeState(home).projects[home.root].mcpServers[name].timeout,
    codexServers(home)[name].tool_timeout_sec,
    JSON.parse(home.read(".opencode/kevin.json")).servers[name].timeoutMs,
    JSON.parse(home.read(".agents/gemini-extension.json")).mcpServers[name].timeout,
  ];
  assert.deepEqual(timeouts("slow"), [900_500, 901, 900_500, 900_500]);
  assert.deepEqual(timeouts("seconds"), [undefined, undefined, undefined, undefined]);
});
