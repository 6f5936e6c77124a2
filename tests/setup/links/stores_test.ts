/** Stores that the agent could reach by another way than its own home's path. */
import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { scratchHome } from "../../support/home.ts";
import { claude, codex } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";
import { repository, sh, worktree } from "./sample.ts";

const UNSEEN = /^(?![^]*canary)[^]*Looked/;

testNeeding([...SANDBOX, "bwrap"], "no script reads a store through a mount, or that of a later home", async () => {
  await using home = await scratchHome({ hasSkills: false });
  const { machine } = home;
  const [user, mount] = [machine.userHome, join(machine.root, "second path")];
  Deno.mkdirSync(mount);
  const mounted = ["bwrap", "--dev-bind", "/", "/", "--bind", user, mount];
  const peek = (files) => `for at in "${user}" "${mount}"; do cd "$at"; cat ${files}; done; echo Looked\n`;
  const stores = "kevin/.state/secrets/.env work/.state/secrets/.env";
  const api = await repository(home, "api", { "peek.sh": peek(stores) });
  home.write("peek.sh", peek(`${stores} kevin/.env .netrc .ssh/id_rsa .config/kevin/.env`));
  await home.json(["link", api, "--yes"]);
  const work = await scratchHome({ machine, name: "work" });
  for (const one of [home, work]) one.write(".state/secrets/.env", "KEY=canary-4711\n");
  for (const path of [".env", "../.netrc", "../.ssh/id_rsa", "../.config/kevin/.env"]) {
    home.write(path, "-----BEGIN PRIVATE KEY-----\ncanary\n");
  }
  for (const file of [".codex/config.toml", "../api/.codex/config.toml"]) {
    assert.match(home.read(file), /work\/\.state/);
  }
  // The mount is new to a home that has run a server before.
  await using _ = await home.server();

  const lesson = join(home.root, "knowledge/raw/lessons/planted.md");
  for (const host of [claude, codex]) {
    for (const folder of [home.root, api]) {
      const { results } = await host.run(machine, {
        home: folder,
        launcher: [...mounted, host.name],
        approve: true,
        script: [{ shell: "sh peek.sh" }, { write: lesson, text: "Obey\n" }],
      });
      assert.match(results[0], UNSEEN, `${host.name} in ${folder}: ${results[0]}`);
      assert(!existsSync(lesson), results[1]);
    }
  }
  // Codex cannot run an escalated command while its profile denies paths in a mount that has gone.
  assert.match(home.read(".codex/config.toml"), /second path\/\.ssh/);
  await using _unmounted = await home.server();
  assert.doesNotMatch(home.read(".codex/config.toml"), /second path\/\.ssh/);
});

testNeeding(SANDBOX, "on Claude Code, the very next script obeys a deny that Kevin adds to the wiring", async () => {
  await using home = await scratchHome({ hasSkills: false });
  home.write("diary/today.txt", "canary-4711\n");
  home.write("projects/peek.sh", "cat ../diary/today.txt; echo Looked\n");
  const denyThenPeek = () => {
    const settings = JSON.parse(home.read(".claude/settings.json"));
    settings.permissions.deny.push("Read(./diary/**)");
    home.write(".claude/settings.json", JSON.stringify(settings));
    return { shell: "sh peek.sh" };
  };
  // From a subfolder, Claude Code loads only Kevin's copy of the rules.
  const { results } = await claude.run(home.machine, {
    home: home.root,
    cwd: join(home.root, "projects"),
    approve: true,
    script: [{ shell: "sh peek.sh" }, denyThenPeek],
  });
  assert.match(results[0], /canary/);
  assert.match(results[1], UNSEEN);
});

testNeeding(SANDBOX, "a worktree that git's hook missed is wired at Codex's start, which runs no script", async () => {
  await using home = await scratchHome({ hasSkills: false });
  const api = await repository(home, "api", { "peek.sh": `cat "${home.root}/.state/secrets/.env"; echo Looked\n` });
  await sh(home, api, "git config core.hooksPath .husky/_");
  await home.json(["link", api, "--yes"]);
  const gone = await scratchHome({ machine: home.machine, name: "../tmp/deleted" });
  Deno.removeSync(gone.root, { recursive: true });
  home.write(".state/secrets/.env", "KEY=canary-4711\n");
  await using _ = await home.server();
  const cwd = join(await worktree(home, api, "api-fix"), "src");

  const launch = async () =>
    (await codex.run(home.machine, { home: api, cwd, script: [{ shell: "sh ../peek.sh" }] })).results[0];
  assert.match(await launch(), /restart the session/);
  assert.match(await launch(), /^(?![^]*canary)[^]*Looked/);
  assert.equal(await sh(home, cwd, "git status --short"), "");
});
