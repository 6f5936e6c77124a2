import assert from "assert";
import { ACTIONS } from "../../../actions.ts";
import { writeSecret } from "../../../home/secrets.ts";
import { PACKS } from "../../../packs/mod.ts";
import { deriveFlags } from "../../../setup/launch/role_flags.ts";
import { scratchHome, snapshot } from "../../support/home.ts";

Deno.test("each manifest names its pack's tools, and asks exactly where the action does", () => {
  for (const { name, tools } of PACKS) {
    const actions = ACTIONS.filter(({ pack, tool }) => pack === name && tool);
    assert.deepEqual(tools, Object.fromEntries(actions.map(({ tool, asks }) => [tool, asks ? "ask" : "allow"])));
  }
  const outbound = ACTIONS.filter(({ tool, effect, isOpenWorld }) => tool && isOpenWorld && effect !== "read");
  assert.deepEqual(outbound.filter(({ asks }) => !asks).map(({ tool }) => tool), []);
  assert.deepEqual(ACTIONS.filter(({ pack }) => pack && !PACKS.some(({ name }) => name === pack)), []);
});

Deno.test("turning packs on and off", async (t) => {
  await using home = await scratchHome();
  const powers = () =>
    deriveFlags("mcp", home.open().policy).flags.filter((flag) => /^--allow-(net|run|all)/.test(flag));
  const files = () => snapshot(home.root, /^\.state\/(local|cache)/);

  await t.step("with no pack the server has no network, no programs and no pack's tool", async () => {
    assert.deepEqual(powers(), []);
    await using server = await home.server();
    const listed = (await server.client.listTools()).tools.map(({ name }) => name);
    assert.deepEqual(PACKS.flatMap(({ tools }) => Object.keys(tools)).filter((tool) => listed.includes(tool)), []);
  });

  await t.step("enabling adds the grants, wires Codex, names the key and asks for a restart", async () => {
    const { stdout } = await home.kevin(["pack", "enable", "github"]);
    assert.match(stdout, /kevin secret set GITHUB_TOKEN[^]*Restart/);
    const { permissions } = JSON.parse(home.read(".claude/settings.json"));
    assert(permissions.allow.includes("mcp__plugin_agent-kevin_kevin__github_pr_list"));
    assert(permissions.ask.includes("mcp__plugin_agent-kevin_kevin__github_comment"));
    assert.match(home.read(".codex/config.toml"), /github_comment\b[^"]*"prompt"/);
    assert.match(powers().join(), /^--allow-net=api\.github\.com:443,/);
    await writeSecret(home.open(), "GITHUB_TOKEN", "a-value-to-keep-in");
    const again = await home.json(["pack", "enable", "github"]);
    assert.deepEqual([again.restart, again.changed, again.keys[0].stored], [false, [], true]);
    assert(!JSON.stringify([again, await home.tool("pack_list")]).includes("a-value-to-keep-in"));
    await home.json(["pack", "disable", "github"]);
  });

  await t.step(
    "disabling removes exactly the grants, under the server's own flags, and the user's rules stay",
    async () => {
      home.settings(({ permissions }) => permissions.allow.push("mcp__plugin_agent-kevin_kevin__github_pr_view"));
      await home.kevin(["init", "--yes"]);
      const before = files();
      await using server = await home.server();
      for (const { name } of PACKS) assert((await server.tool("pack_enable", { name })).enabled);
      assert.match((await home.kevin(["init", "--dry-run"])).stdout, /nothing to change/);
      for (const { name } of PACKS) assert(!(await server.tool("pack_disable", { name })).enabled);
      assert.deepEqual(files(), before);
      assert.deepEqual(powers(), []);
      await assert.rejects(home.tool("github_pr_list", { repo: "a/b" }), /pack is off/);
    },
  );

  await t.step("the command overrides an on/off variable that the user wrote by hand", async () => {
    home.settings(({ env }) => env.KEVIN_PACK_HTTP = "off", ".claude/settings.local.json");
    assert((await home.tool("pack_enable", { name: "http" })).enabled);
    home.settings(({ env }) => env.KEVIN_PACK_HTTP = "on", ".claude/settings.local.json");
    assert(!(await home.tool("pack_disable", { name: "http" })).enabled);
  });

  await t.step("an unknown pack is a usage error", async () => {
    const { code, stderr } = await home.kevin(["pack", "enable", "gitlab"]);
    assert.equal(code, 2);
    assert.match(stderr, /The packs are github, http/);
  });
});
