import assert from "assert";
import { providerConfig, REPLIES, reply, serve } from "../packs/search/web.ts";
import { scratchHome } from "../support/home.ts";
import { playSkill } from "../support/skill_player.ts";

Deno.test("project: starts one with its goal, and archives it without dropping a task unasked", async () => {
  await using home = await scratchHome();
  await using server = await home.server();
  const skill = playSkill("project", server);
  await skill.call("project_list");
  await skill.call("recall", { query: "greenhouse" });
  const ids: string[] = [];
  for (const title of ["Order glass", "Pour the base", "Paint the door"]) {
    ids.push((await skill.call("task_create", { project: "greenhouse", title })).id);
  }
  home.write("projects/greenhouse/README.md", "# Greenhouse\n\n## Goals\n\n- Basil by May\n");
  assert.match(JSON.stringify((await server.tool("today", { view: "morning" })).goals), /Basil by May/);
  assert.equal((await skill.call("task_query", { project: "greenhouse" })).total, 3);
  await skill.call("task_close", { id: ids[0] });
  await skill.call("task_move", { id: ids[1], project: "inbox" });
  await assert.rejects(skill.call("project_archive", { project: "greenhouse" }), /open/);
  await skill.call("project_archive", { project: "greenhouse", cancel_open: true });
  skill.finish();
  assert.deepEqual((await server.tool("task_query")).tasks.map(({ title }) => title), ["Pour the base"]);
});

Deno.test("upgrade, configure-skills and seed: each plays to its end", async (test) => {
  await using home = await scratchHome();
  home.write(".state/home.json", '{"format":1,"version":"0.0.1"}');
  await using server = await home.server();

  await test.step("upgrade", async () => {
    const skill = playSkill("upgrade", server);
    await skill.call("run_upgrade", { dry_run: true });
    assert.match(home.read(".state/home.json"), /0\.0\.1/);
    await skill.call("run_upgrade");
    assert.doesNotMatch(home.read(".state/home.json"), /0\.0\.1/);
    assert.deepEqual((await skill.call("run_upgrade")).home.steps, []);
    skill.finish();
  });

  await test.step("configure-skills", async () => {
    const skill = playSkill("configure-skills", server);
    await skill.call("pack_list");
    assert.match((await skill.call("pack_enable", { name: "github" })).next.join(), /GITHUB_TOKEN/);
    await skill.call("pack_disable", { name: "github" });
    skill.finish();
    for (const start of ["pack github url", "pack http allow", "pack http bind"]) {
      const args = skill.command(start).map((word) => word.replace("HOST", "git.example").replace("NAME", "A_KEY"));
      await home.json([...args, "--yes"]);
    }
  });

  await test.step("seed", async () => {
    const skill = playSkill("seed", server);
    await using other = await scratchHome({ machine: home.machine, name: "other" });
    for (const name of ["pricing", "tea"]) other.write(`knowledge/concepts/${name}.md`, `# On ${name}\n`);
    await other.json([...skill.command("seed export"), "--yes"]);
    home.write("seed.zip", Deno.readFileSync(`${home.machine.userHome}/seed.zip`));
    const { plan } = await skill.call("seed_import", { path: "seed.zip" });
    assert.throws(() => home.read("knowledge/concepts/tea.md"));
    skill.from("Only after a yes");
    await skill.call("seed_import", { path: "seed.zip", plan });
    assert.equal(home.read("knowledge/concepts/tea.md"), "# On tea\n");
    assert.throws(() => home.read("knowledge/concepts/pricing.md"));
    const parts = ["identity", "manual", "concepts", "projects", "skills", "packs"];
    await other.json(["seed", "export", "~/all.zip", "--include", parts.join(), "--yes"]);
    skill.finish(parts);
  });
});

Deno.test("search: every field of the request is taken, and the envelope has the fields that it names", async () => {
  await using home = await scratchHome();
  await using tavily = serve(() => REPLIES.tavily(["https://herbs.example/basil"]));
  const { toml, keys } = providerConfig({ tavily: tavily.url });
  home.write(".state/search.toml", toml);
  home.write(".state/secrets/.env", [...keys].map((pair) => `${pair.join("=")}\n`).join(""));
  await home.json(["pack", "enable", "search"]);
  await using server = await home.server();
  const skill = playSkill("search", server);
  const limits = {
    max_results: 5,
    merged_limit: 5,
    page_chars: 200,
    max_chars: 2000,
    domain_filter: ["herbs.example"],
  };
  for (const [recency, tier] of [["day", "fast"], ["week", "balanced"], ["month", "max"], ["year"]]) {
    const { result } = await skill.call("web_search", { version: 1, query: "basil", recency, tier, ...limits });
    assert.equal(result.merged[0].url, "https://herbs.example/basil");
  }
  const actionFor = async (status: number, headers = {}) => {
    tavily.answer = () => reply(status, {}, headers);
    return (await skill.call("web_search", { version: 1, query: "basil" })).action;
  };
  assert.deepEqual([await actionFor(429, { "retry-after": "600" }), await actionFor(401)], ["retry", "login"]);
  await skill.call("web_search_preferences", { default: "off", tier: "balanced" });
  await skill.call("web_search_preferences", { default: "on" });
  skill.finish(["fix_input", "connect", "check_access", "report", "none"]);
});
