import assert from "assert";
import { cpSync, existsSync } from "node:fs";
import { join } from "path";
import { TOOLS } from "../../../actions.ts";
import { applyChange } from "../../../setup/reconciler/apply.ts";
import { planHome } from "../../../setup/reconciler/plan_home.ts";
import { upgradeHome } from "../../../setup/upgrade/upgrade_home.ts";
import { filesHolding, homeAt, scratchHome, snapshot } from "../../support/home.ts";
import { MAIN_HOSTS } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";

const TOKEN = "sk-ant-oat01-misplaced";
const UNCOMPARED = /^\.state\/(local|cache|logs)/;

/** Makes a fresh home look like one that an earlier Kevin wrote and its user then edited. */
function makeOutdated(home) {
  home.write(".state/home.json", '{"format":1,"version":"0.0.1"}');
  for (const path of ["AGENTS.md", ".state/base/AGENTS.md"]) {
    home.write(path, home.read(path).replace("## Limits", "## Old heading"));
  }
  home.write("AGENTS.md", home.read("AGENTS.md").replace("## Work", "## Work\n\n- My own rule."));
  for (const path of [".claude/settings.json", ".state/base/.claude/settings.json"]) {
    home.settings(
      ({ permissions }) => permissions.ask[permissions.ask.indexOf("Bash(gh pr create *)")] = "Bash(retired *)",
      path,
    );
  }
  home.settings(({ permissions }) =>
    permissions.ask = [...permissions.ask.filter((rule) => rule !== "Bash(git push *)"), "Bash(mine *)"]
  );
  for (const path of [".agents/skills/old/SKILL.md", ".state/applied/.agents/skills/old/SKILL.md"]) {
    home.write(path, "An old skill\n");
  }
  for (const path of [".agents/skills/upgrade", ".state/applied/.agents/skills/upgrade"]) {
    Deno.removeSync(join(home.root, path), { recursive: true });
  }
}

function assertUpgraded(home) {
  assert.match(home.read("AGENTS.md"), /- My own rule\.[^]*## Limits/);
  const { ask } = JSON.parse(home.read(".claude/settings.json")).permissions;
  assert.deepEqual(ask.filter((rule) => rule.startsWith("Bash")), ["Bash(mine *)", "Bash(gh pr create *)"]);
  assert.match(home.read(".codex/rules/kevin.rules"), /"mine"/);
  assert.doesNotMatch(home.read(".codex/rules/kevin.rules") + home.read(".claude/settings.local.json"), /push|retired/);
  assert.deepEqual(["old", "upgrade"].map((name) => existsSync(join(home.root, ".agents/skills", name))), [
    false,
    true,
  ]);
  assert.notEqual(JSON.parse(home.read(".state/home.json")).version, "0.0.1");
}

Deno.test("an upgrade merges three ways, backs up first, and gives the home all that a fresh one has", async () => {
  await using home = await scratchHome();
  const fresh = Object.keys(snapshot(home.root, UNCOMPARED)).sort();
  makeOutdated(home);
  const before = snapshot(home.root);
  assert.match((await home.kevin(["upgrade", "--dry-run"])).stdout, /update +AGENTS.md/);
  assert.deepEqual(snapshot(home.root), before);

  const { home: { backup, steps } } = await home.json(["upgrade"]);

  assertUpgraded(home);
  assert.equal(steps.at(-1).path, ".state/home.json");
  assert.match(home.read(`${backup}/AGENTS.md`), /Old heading/);
  assert.deepEqual(Object.keys(snapshot(home.root, UNCOMPARED)).sort(), fresh);
  assert.deepEqual((await home.json(["upgrade"])).home.steps, []);
});

Deno.test("an upgrade stopped after any of its writes is finished by the next run", async () => {
  await using original = await scratchHome();
  makeOutdated(original);
  const home = homeAt(original.machine, `${original.root}-copy`);
  let expected;
  for (let done = 0, total = 1; done <= total; done++) {
    cpSync(original.root, home.root, { recursive: true });
    const { changes } = await planHome(home.root, { tools: TOOLS, isUpgrade: true });
    total = changes.length;
    for (const change of changes.slice(0, done)) applyChange(home.root, change);
    await upgradeHome(home.root, { tools: TOOLS });
    assertUpgraded(home);
    assert.deepEqual(
      snapshot(home.root, UNCOMPARED),
      expected ??= snapshot(home.root, UNCOMPARED),
      `after ${done} writes`,
    );
    Deno.removeSync(home.root, { recursive: true });
  }
});

Deno.test("migrations run in order and once, and one that was stopped runs again", async () => {
  await using home = await scratchHome();
  home.write(".state/home.json", '{"format":-1,"version":"0.0.1"}');
  const ran = [];
  const migration = (to) => ({
    to,
    summary: `to ${to}`,
    touches: ["knowledge/memory"],
    run() {
      if (ran.push(to) === 2) throw new Error("killed");
    },
  });
  const migrations = [-1, 0, 1].map(migration);
  await assert.rejects(upgradeHome(home.root, { tools: TOOLS, migrations }), /killed/);
  assert.deepEqual(JSON.parse(home.read(".state/home.json")), { format: 0, version: "0.0.1" });
  const { backup } = await upgradeHome(home.root, { tools: TOOLS, migrations });
  assert.deepEqual(ran, [0, 1, 1]);
  assert.match(home.read(`${backup}/knowledge/memory/index.md`), /# Memory/);
});

Deno.test("a home from a newer Kevin is left untouched", async () => {
  await using home = await scratchHome();
  for (
    const [marker, commands] of [
      ['{"format":99,"version":"9.0.0"}', [["upgrade"], ["init", "--yes"], ["lesson", "x"]]],
      ['{"format":1,"version":"9.0.0"}', [["upgrade"]]],
    ]
  ) {
    home.write(".state/home.json", marker);
    const before = snapshot(home.root);
    for (const command of commands) {
      const ran = await home.kevin(command);
      assert.equal(ran.code, 1);
      assert.match(ran.stderr, /9\.0\.0/);
    }
    assert.deepEqual(snapshot(home.root), before);
  }
});

for (const host of MAIN_HOSTS) {
  testNeeding(
    SANDBOX,
    `${host.name}: run_upgrade waits for a yes, then upgrades and moves the token under the server's flags`,
    async () => {
      await using home = await scratchHome();
      makeOutdated(home);
      home.settings(
        ({ env }) => Object.assign(env, { CLAUDE_CODE_OAUTH_TOKEN: TOKEN, AGENT_SUBSCRIPTION: "work" }),
        ".claude/settings.local.json",
      );
      const script = [{ tool: "run_upgrade" }];

      const headless = await host.run(home.machine, { home: home.root, script });
      assert.match(headless.requests[0].text, /Upgrade needed/, "session-start gave no notice");
      assert.match(home.read("AGENTS.md"), /Old heading/);

      const asked = await host.run(home.machine, { home: home.root, script, approve: true });
      assert.equal(asked.prompts.length, 1);
      assertUpgraded(home);
      assert.deepEqual(filesHolding(home.root, TOKEN), [".state/secrets/.env.claude.json"], asked.results[0]);
      assert.equal(JSON.parse(home.read(".state/secrets/.env.claude.json")).env.AGENT_SUBSCRIPTION, "work");
      assert.equal((await home.json(["init", "--dry-run"])).steps.length, 0, "the server and the command disagree");
    },
  );
}

Deno.test("the install and machine-wide search follow upgrade, set-up and uninstall, wherever XDG points by then", async () => {
  await using home = await scratchHome();
  const install = join(home.machine.userHome, "data/kevin");
  await home.json(["setup", "--yes", "--search"], { env: { XDG_DATA_HOME: join(install, "..") } });
  const copies = [`${install}/skills/init/SKILL.md`, "../.claude/skills/search/SKILL.md", ".codex/hooks.json"];
  const current = copies.map(home.read);
  assert(current[2].includes(`${install}/bin/kevin guard`));

  for (const path of copies) home.write(path, "{}\n");
  // This is the state after a kill between the two renames that replace the install.
  Deno.renameSync(install, `${install}.old`);
  await home.json(["upgrade"]);
  assert.deepEqual(copies.map(home.read), current);

  makeOutdated(home);
  home.write(copies[1], "Outdated");
  await home.json(["setup", "--yes"]);
  assertUpgraded(home);
  assert.deepEqual(copies.map(home.read), current);

  home.settings((manifest) => manifest.version = "9.0.0", `${install}/.claude-plugin/plugin.json`);
  for (const command of ["setup", "upgrade"]) {
    assert.match((await home.kevin([command, "--yes"])).stderr, /The install is Kevin 9\.0\.0/);
  }

  await home.json(["uninstall", "--install", "--yes"]);
  for (const folder of ["data", ".claude", ".local/bin"]) {
    assert.deepEqual([...Deno.readDirSync(join(home.machine.userHome, folder))], [], folder);
  }
});

Deno.test("uninstall removes Kevin's wiring and keeps the user's, with knowledge, tasks and secrets", async () => {
  await using home = await scratchHome();
  await home.tool("task_create", { project: "garden", title: "Water the basil" });
  home.write(".state/secrets/.env", "KEY=1\n");
  home.settings((local) => local.model = "opus", ".claude/settings.local.json");
  home.write(".codex/config.toml", `model = "mine" # kept\n${home.read(".codex/config.toml")}`);
  const kept = /^(\.claude\/settings.local.json|\.codex|\.agents|\.opencode|\.state\/(applied|local))/;
  const before = snapshot(home.root, kept);
  assert.equal((await home.kevin(["uninstall"])).code, 2);
  assert(existsSync(join(home.root, ".codex/hooks.json")));

  assert.match((await home.kevin(["uninstall", "--yes"])).stdout, /remove +\.codex\/hooks.json/);

  assert.deepEqual(snapshot(home.root, kept), before);
  assert.deepEqual(JSON.parse(home.read(".claude/settings.local.json")), { model: "opus" });
  assert.deepEqual(Object.keys(snapshot(home.root)).filter((path) => /^\.(codex|agents)/.test(path)), [
    ".codex/config.toml",
  ]);
  assert.equal(home.read(".codex/config.toml").trim(), 'model = "mine" # kept');
});
