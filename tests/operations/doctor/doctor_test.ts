import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { userLevelFinding } from "../../../hosts/common/hook_tables.ts";
import { scratchAccount } from "../../packs/search/account.ts";
import { readRefusals } from "../../../policy/guard/refusal_log.ts";
import { filesHolding, scratchHome, snapshot } from "../../support/home.ts";
import { claude, MAIN_HOSTS } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";

async function doctor(home, ...args) {
  const ran = await home.kevin(["doctor", "--json", ...args]);
  const { ok, checks } = JSON.parse(ran.stdout);
  assert.equal(ran.code, ok ? 0 : 1);
  const faults = checks.filter(({ status }) => status !== "pass");
  for (const { name, fix } of faults) assert(fix, `${name} has no fix`);
  return { ok, checks, faults: faults.map(({ area, name }) => `${area}: ${name}`) };
}

testNeeding(
  SANDBOX,
  "every check passes once both hosts trust it, and the canary leaves no trace",
  async () => {
    await using home = await scratchHome({ hosts: ["claude", "codex"] });
    home.write(".state/secrets/.env", "\uFEFFMINE=abc123def456");
    Deno.chmodSync(join(home.root, ".state/secrets/.env"), 0o600);
    const untrusted = await doctor(home);
    assert.deepEqual(untrusted.faults.filter((fault) => !fault.endsWith("sandbox")), [
      "Claude Code: project trust",
      "Codex: hook trust",
    ]);

    for (const host of MAIN_HOSTS) await host.trust(home.machine, home.root);
    await home.tool("recall", { query: "x" });
    home.write(".state/cache/recall/witness", "kept");
    const before = snapshot(home.root, /^\.state\/(cache|local|logs)/);
    const { faults, checks } = await doctor(home);

    assert.deepEqual(faults, []);
    await home.tool("recall", { query: "x" });
    assert.equal(home.read(".state/cache/recall/witness"), "kept", "the canary cost a rebuild of the index");
    assert.equal(
      checks.filter(({ name }) =>
        ["guard", "session-capture", "session-start", "prompt-context", "server", "sandbox"].includes(name)
      )
        .length,
      12,
    );
    assert.deepEqual(snapshot(home.root, /^\.state\/(cache|local|logs)/), before);
    assert.deepEqual(filesHolding(home.root, "canary-"), []);
    assert.deepEqual(readRefusals(home.open()), []);
  },
);

testNeeding(SANDBOX, "each fault is found, and --fix repairs the safe ones and only those", async () => {
  await using home = await scratchHome();
  const { machine } = home;
  await claude.run(machine, {
    home: home.root,
    prompt: "A missed pelican",
    args: ["--settings", '{"disableAllHooks":true}'],
  });
  Deno.writeTextFileSync(join(machine.root, "bin/claude"), "#!/bin/sh\necho '2.1.300 (Claude Code)'\n", {
    mode: 0o755,
  });
  home.write(
    "../.claude/settings.json",
    JSON.stringify({ env: { KEVIN_HOME: home.root }, sandbox: { excludedCommands: ["make *"] } }),
  );
  home.write(".env", "A=1\n");
  await machine.run(["git", "add", "-f", ".env"], { cwd: home.root });
  // The agent could have written this config, which names a program for git to run.
  await machine.run(["cp", "-r", ".git", "../other.git"], { cwd: home.root });
  home.write("../other.git/config", `[core]\nfsmonitor = touch ${machine.root}/ran\n`);
  home.write(".git/commondir", "../../other.git\n");
  Deno.chmodSync(join(home.root, ".state/secrets"), 0o755);
  home.settings(({ hooks }) => delete hooks.PreToolUse, ".codex/hooks.json");
  for (const title of ["one", "two"]) {
    home.write(`projects/garden/tasks/ga-001-${title}.md`, `---\nid: ga-001\ntitle: ${title}\nstatus: open\n---\n`);
  }
  const remaining = [
    "Home: git folder",
    "Home: secrets in git",
    "Claude Code: version",
    "Claude Code: sandbox exceptions",
    "Claude Code: user-level settings",
    "Codex: version",
  ];
  const repaired = ["Home: file modes", "Home: drift", "Home: uncaptured sessions", "Home: task ids", "Codex: guard"];

  const found = (await doctor(home)).faults.filter((fault) => !/sandbox( programs)?$/.test(fault));
  assert.deepEqual(found.sort(), [...remaining, ...repaired].sort());

  const fixed = await doctor(home, "--fix");
  assert.deepEqual(fixed.faults.filter((fault) => !/sandbox( programs)?$/.test(fault)), remaining);
  assert(!existsSync(`${machine.root}/ran`));
  assert.equal(filesHolding(join(home.root, "knowledge"), "A missed pelican").length, 1);
  assert.equal((await home.tool("task_get", { id: "ga-002" })).id, "ga-002");
});

Deno.test("a guard that lets everything through, and settings that do not parse, are failures", async () => {
  await using home = await scratchHome();
  home.settings(({ hooks }) => hooks.PreToolUse[0].hooks[0].command += " >/dev/null", ".codex/hooks.json");
  assert.match(
    (await doctor(home)).checks.find(({ area, name }) => area === "Codex" && name === "guard").detail,
    /lets the agent read/,
  );
  home.write(".claude/settings.json", "{\n oops");
  const { ok, checks } = await doctor(home);
  assert(!ok);
  assert.match(checks[0].detail, /settings.json: line 2/);
});

Deno.test("machine-wide search is not taken for a memory hook in the user's own settings", async () => {
  await using account = await scratchAccount();
  await account.json(["agents", "install", "--client", "claude"]);
  const settings = JSON.parse(account.read(".claude/settings.json"));
  assert.equal(userLevelFinding("settings", "settings.json", settings, {}).status, "pass");
  settings.hooks.Stop.push({ hooks: [{ type: "command", command: "kevin session-capture --home=~/kevin" }] });
  assert.match(userLevelFinding("settings", "settings.json", settings, {}).detail, /memory hooks/);
});
