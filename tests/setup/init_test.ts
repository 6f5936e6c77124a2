import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { parse } from "toml";
import { TOOLS } from "../../actions.ts";
import { wiringAtStart } from "../../setup/at_start.ts";
import { applyChange } from "../../setup/reconciler/apply.ts";
import { planHome } from "../../setup/reconciler/plan_home.ts";
import { homeAt, KEVIN, scratchHome, snapshot } from "../support/home.ts";
import { scratchMachine } from "../support/machine.ts";

const INIT = ["init", "--yes", "--with", "claude,codex"];

async function emptyFolder(machine, name = "kevin") {
  const home = homeAt(machine, join(machine.userHome, name));
  await Deno.mkdir(home.root);
  return home;
}

Deno.test("a new home is private and protected by default, and a second init changes nothing", async () => {
  await using home = await scratchHome();
  const settings = JSON.parse(home.read(".claude/settings.json"));
  assert.equal(settings.autoMemoryEnabled, false);
  assert.deepEqual([
    settings.env.DISABLE_TELEMETRY,
    settings.env.DISABLE_ERROR_REPORTING,
    settings.env.DISABLE_FEEDBACK_COMMAND,
  ], ["1", "1", "1"]);
  for (const name of ["git push", "gh pr create", "curl_run", "seed_import"]) {
    assert(settings.permissions.ask.some((rule) => rule.includes(name)), name);
  }
  const config = parse(home.read(".codex/config.toml"));
  assert.deepEqual([config.features.memories, config.memories.generate_memories, config.analytics.enabled], [
    false,
    false,
    false,
  ]);
  assert.equal(Deno.statSync(join(home.root, ".state/secrets")).mode & 0o777, 0o700);
  assert(!existsSync(join(home.machine.userHome, ".claude")));

  await home.machine.run(["git", "add", "-A"], { cwd: home.root });
  const committed = await home.machine.run([
    "git",
    "grep",
    "--cached",
    "-l",
    "-e",
    home.machine.root,
    "-e",
    join(KEVIN, "../.."),
  ], { cwd: home.root });
  assert.equal(committed.stdout, "", "a committed file holds a path of this machine");

  const before = snapshot(home.root);
  assert.equal((await home.json(["init"])).outcome, "unchanged");
  assert.deepEqual(snapshot(home.root), before);
});

Deno.test("init in a folder with content keeps all of it, and adds nothing twice", async () => {
  await using machine = await scratchMachine();
  const home = await emptyFolder(machine);
  const own = {
    "AGENTS.md": "# Mine\r\nUse tabs.\r\n",
    ".claude/CLAUDE.md": "Mine too.\n",
    ".gitignore": ".vscode/\n",
    ".vscode/launch.json": "{}",
    "CLAUDE.md": "Root.\n",
    "SOUL.md": "Grumpy.\n",
    ".agents/skills/init/SKILL.md": "My skill.\n",
  };
  for (const [path, text] of Object.entries(own)) home.write(path, text);
  const settings =
    '\uFEFF{\r\n\t"model": "opus", // mine\r\n\t"permissions": { "deny": ["Bash(rm *)"] },\r\n\t"env": { "DISABLE_TELEMETRY": "0" }\r\n}\r\n';
  home.write("../dotfiles/settings.json", settings);
  Deno.symlinkSync("../../dotfiles/settings.json", join(home.root, ".claude/settings.json"));

  const { notes } = await home.json(INIT);
  await home.json(INIT);

  for (const [path, text] of Object.entries(own)) assert(home.read(path).startsWith(text), path);
  assert.equal(home.read("AGENTS.md").split("# Operating manual\r\n").length, 2);
  assert.equal(home.read(".claude/CLAUDE.md").split("@../AGENTS.md").length, 2);
  assert.equal(home.read("SOUL.md"), own["SOUL.md"]);
  assert(Deno.lstatSync(join(home.root, ".claude/settings.json")).isSymlink);
  assert.match(
    home.read("../dotfiles/settings.json"),
    /^\uFEFF\{\r\n\t"model": "opus", \/\/ mine\r\n\t"permissions": \{ "deny": \["Bash\(rm \*\)", "Read\([^]*"DISABLE_TELEMETRY": "0"/,
  );
  assert.match(notes.join(), /ignores all of .claude\/settings.json.*line 2/);

  home.write(".gitignore", `${home.read(".gitignore")}!/.state/**\n`);
  home.write(".state/secrets/.env", "KEY=1\n");
  const { stdout } = await machine.run(["git", "ls-files", "-co", "--exclude-standard"], { cwd: home.root });
  assert.match(stdout, /home\.json/);
  assert.doesNotMatch(stdout, /vscode|\.state\/(secrets|local|applied)/);
});

Deno.test("nothing is written for a dry run, a missing --yes, bad settings or a bad answer", async () => {
  await using machine = await scratchMachine();
  const home = await emptyFolder(machine);
  home.write(".claude/settings.local.json", "{}");
  const attempt = async (args, code, message) => {
    const before = snapshot(machine.userHome);
    const ran = await home.kevin(args);
    assert.equal(ran.code, code, ran.stderr);
    assert.match(ran.stdout + ran.stderr, message);
    assert.deepEqual(snapshot(machine.userHome), before);
    assert(!existsSync(join(home.root, ".state")) && !existsSync(join(machine.userHome, ".local")));
  };
  await attempt(
    ["setup", ".", "--dry-run", "--with", "codex"],
    0,
    /install .*share\/kevin[^]*create +\.codex\/hooks\.json/,
  );
  await attempt(["init"], 2, /--yes/);
  await attempt([...INIT, "--time-zone", "Mars/Olympus"], 2, /not a time zone/);
  await attempt(["init", "--yes", "--with", "cursor"], 2, /claude/);
  await attempt([...INIT, "notes [old]"], 1, /cannot protect/);
  await attempt([...INIT, "~"], 1, /whole home directory/);
  await attempt([...INIT, "~/.local"], 1, /Kevin's own/);
  home.write(".claude/settings.local.json", '{\n  "env": {}\n  "model": "opus"\n}');
  await attempt(INIT, 1, /settings.local.json: line 3/);
  home.write(".claude/settings.local.json", '{ "permissions": { "deny": "Bash(rm *)" } }');
  await attempt(INIT, 1, /permissions.deny must be a list/);
});

Deno.test("hosts are found on PATH without being run, and a missing sandbox package is named", async () => {
  await using machine = await scratchMachine();
  const home = await emptyFolder(machine);
  const bin = join(machine.root, "bin");
  Deno.writeTextFileSync(join(bin, "claude"), `#!/bin/sh\n: > ${machine.root}/ran\n`, { mode: 0o755 });
  Deno.symlinkSync("/usr/bin/git", join(bin, "git"));

  const { stdout } = await home.kevin(["init", "--yes"], { env: { PATH: bin } });

  assert(stdout.includes(`Claude Code: found at ${bin}/claude`) && stdout.includes("Codex: not on PATH"));
  assert.match(stdout, /install bubblewrap socat[^]*cd \S+ && claude\n.*trust/);
  assert(!existsSync(join(machine.root, "ran")) && !existsSync(join(home.root, ".codex/config.toml")));
});

Deno.test("changed settings and a moved home are noticed at session start, and init repairs both", async () => {
  await using first = await scratchHome();
  const banner = async (home) => (await wiringAtStart({ home: home.open(), host: "codex" })).banner?.join() ?? "";
  first.settings(({ permissions }) => permissions.allow = ["Bash(ls *)"], ".claude/settings.local.json");
  assert.equal(await banner(first), "");
  first.settings(({ permissions }) =>
    permissions.ask = permissions.ask.map((rule) => rule.replace("git push", "git tag"))
  );
  assert.match(await banner(first), /settings have changed.*kevin init/);

  const home = homeAt(first.machine, join(first.machine.userHome, "moved"));
  Deno.renameSync(first.root, home.root);
  assert.match(await banner(home), /has moved/);
  await home.json(["init", "--yes"]);

  assert.equal(await banner(home), "");
  const wiring = Object.values(snapshot(home.root)).join();
  assert(!wiring.includes(`${first.root}/`) && !wiring.includes(`=${first.root}`));
  for (const path of [".claude/settings.local.json", ".codex/rules/kevin.rules"]) {
    assert(home.read(path).includes("git tag") && !home.read(path).includes("git push"), path);
  }
  assert.match(home.read(".claude/settings.local.json"), /Bash\(ls \*\)/);
});

Deno.test("an init that was killed, inside another repository, is finished with the hosts that it was given", async () => {
  await using machine = await scratchMachine();
  await machine.run(["git", "init", "work"]);
  const home = await emptyFolder(machine, "work/kevin");
  const { changes, notes } = await planHome(home.root, { tools: TOOLS, hosts: ["codex"], makesRepository: true });
  assert.match(notes.join(), /repository of its own.*work/);
  applyChange(home.root, changes[0]);
  Deno.mkdirSync(join(home.root, ".git/hooks"), { recursive: true });

  assert.deepEqual((await home.json(["init", "--yes"])).hosts, ["codex"]);

  assert(existsSync(join(home.root, ".codex/hooks.json")));
  assert.equal((await machine.run(["git", "rev-parse", "--git-dir"], { cwd: home.root })).stdout, ".git\n");
});

Deno.test("a link that the agent could have planted is not written through", async () => {
  await using home = await scratchHome();
  for (const [path, target] of [["AGENTS.md", "../.gitconfig"], [".gitignore", ".claude/settings.json"]]) {
    Deno.removeSync(join(home.root, path));
    Deno.symlinkSync(target, join(home.root, path));
  }
  Deno.removeSync(join(home.root, ".state/base/AGENTS.md"));
  // Codex's profile follows the link, so that its target is read-only.
  const files = () => snapshot(home.machine.userHome, /\.codex$/);
  const before = files();
  assert.equal((await home.json(["init", "--yes"])).notes.filter((note) => note.includes("is a link")).length, 2);
  assert.deepEqual(files(), before);
});

Deno.test("the plan is a few lines that name only the user's own files, and ends with one next step", async () => {
  await using machine = await scratchMachine();
  const home = await emptyFolder(machine);
  home.write(".gitignore", "build/\n");
  const { stdout } = await home.kevin(["init", "--yes", "--with", "claude,codex"]);
  const [plan, after] = stdout.split(" is ready.");
  assert(plan!.trim().split("\n").length <= 12, plan);
  assert.match(plan!, /create +the agent's manual[^]*wire +Claude Code and Codex[^]*update +\.gitignore\n[^]*trust/);
  assert.doesNotMatch(plan!, /SKILL\.md|SOUL\.md/);
  assert.deepEqual(after!.match(/^Next|cd \S+ && \w+/gm), ["Next", `cd ${home.root} && claude`]);
  assert.match(after!, /Codex works there too.*Hooks need review[^]*\nNext.*(\n +.*)+\n$/);
});
