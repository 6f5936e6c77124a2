import assert from "assert";
import { ACTIONS } from "../../../actions.ts";
import { scratchHome } from "../../support/home.ts";

Deno.test("a pack's settings", async (t) => {
  await using home = await scratchHome();
  const pack = (...args: string[]) => home.json(["pack", ...args]);
  const path = ".claude/settings.json";

  await t.step("no tool sets them, and the guard refuses their commands to the agent", async () => {
    const settings = ACTIONS.filter(({ command }) => /^pack \w+ \w/.test(command ?? ""));
    assert.equal(settings.length, 9);
    assert.deepEqual(settings.filter(({ tool }) => tool), []);
    for (
      const command of [
        "kevin pack http allow a.test",
        "kevin pack github url https://a.test",
        "kevin pack worktree add .",
      ]
    ) {
      assert.equal(JSON.parse((await home.kevin(["policy", "check", command, "--json"])).stdout).decision, "deny");
    }
  });

  await t.step("hosts and bindings are visible in the settings, and removing them restores the file", async () => {
    home.write(path, `\uFEFF${home.read(path).replace("{\n", "{\n  // Mine.\n").replaceAll("\n", "\r\n")}`);
    const before = home.read(path);
    await pack("http", "allow", "https://Docs.Example.test/", "*.cdn.test");
    const { settings, keys } = await pack("http", "bind", "SHOP_TOKEN", "api.shop.test");
    assert.deepEqual(settings, {
      KEVIN_HTTP_HOSTS: "docs.example.test,*.cdn.test,api.shop.test",
      KEVIN_HTTP_SHOP_TOKEN_URL: "https://api.shop.test",
    });
    assert.deepEqual(keys, [{ name: "SHOP_TOKEN", purpose: "sent to https://api.shop.test", stored: false }]);
    assert.match(home.read(path), /"KEVIN_HTTP_SHOP_TOKEN_URL": "https:\/\/api.shop.test"/);
    await pack("http", "unbind", "SHOP_TOKEN");
    await pack("http", "remove", "docs.example.test", "*.cdn.test", "api.shop.test");
    assert.equal(home.read(path), before);
  });

  await t.step("a value that would grant too much is refused, and nothing changes", async () => {
    const before = home.read(path) + home.read(".claude/settings.local.json");
    const cases = [
      ["http", "allow", "*"],
      ["http", "bind", "KEY", "https://a.test/v1"],
      ["github", "url", "http://github.test"],
      ["worktree", "root", "~"],
      ["worktree", "root", ".claude/trees"],
      ["worktree", "add", "."],
    ];
    for (const args of cases) {
      assert.match((await home.kevin(["pack", ...args])).stderr, /^kevin: .*(Give|cannot go|Cannot grant)/);
    }
    assert.equal(home.read(path) + home.read(".claude/settings.local.json"), before);
  });

  await t.step("a repository and a root outside the home stay out of the committed settings", async () => {
    const [repository, root] = [`${home.machine.userHome}/app`, `${home.machine.userHome}/trees`];
    await home.machine.run(["git", "init", repository]);
    await pack("worktree", "add", "~/app");
    assert.deepEqual((await pack("worktree", "root", "~/trees")).reach.write, [root]);
    assert.deepEqual(home.open().policy.extraDirectories, [repository, root]);
    assert(!home.read(path).includes(home.machine.userHome));
    await pack("worktree", "remove", repository);
    assert.deepEqual(home.open().policy.extraDirectories, [root]);
  });
});
