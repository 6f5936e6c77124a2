import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { linkOf } from "../../../home/links.ts";
import { CHECKUPS } from "../../../hosts/checkups.ts";
import type { HostName } from "../../../hosts/mod.ts";
import { linkCheck } from "../../../operations/doctor/link_checks.ts";
import { guardCall } from "../../../operations/guard/hook.ts";
import { offerLinks } from "../../../setup/links/offer.ts";
import { filesHolding, homeAt, KEVIN, type ScratchHome, scratchHome } from "../../support/home.ts";
import { withVariables } from "../../support/variables.ts";
import { everything, repository, sh, worktree } from "./sample.ts";

/** The context that a session launched in a folder gets. `user` runs the hook as Codex's user-level wiring does. */
async function contextIn(home: ScratchHome, cwd: string, wiring: "user" | "plugin" = "user"): Promise<string> {
  const args = wiring === "user" ? ["--hook-protocol=codex", "--linked"] : ["--hook-protocol=claude"];
  const env = wiring === "user" ? undefined : { CLAUDE_PROJECT_DIR: cwd };
  const { code, stdout } = await home.kevin(["session-start", ...args], { cwd, env, stdin: JSON.stringify({ cwd }) });
  assert.equal(code, 0);
  return stdout.startsWith("{") ? JSON.parse(stdout).hookSpecificOutput.additionalContext : stdout;
}

async function projectIn(home: ScratchHome, cwd: string, wiring?: "plugin"): Promise<string | undefined> {
  return /as the project (\S+)\./.exec(await contextIn(home, cwd, wiring))?.[1];
}

/** Writes a one-prompt transcript that no hook has seen. */
function pastSession({ machine }: ScratchHome, host: HostName, cwd: string, prompt: string): string {
  return CHECKUPS[host].writeTranscript(join(machine.userHome, `.${host}`), { id: crypto.randomUUID(), cwd, prompt });
}

/** Runs Kevin's own code in this process, as the scratch machine's user. */
function asUser<T>({ machine }: ScratchHome, work: () => T | Promise<T>): Promise<T> {
  const env = {
    HOME: machine.userHome,
    KEVIN_STATE: join(machine.userHome, ".local/state/kevin"),
    PATH: machine.env.PATH!,
  };
  return withVariables(env, work);
}

const doctorText = (home: ScratchHome) => asUser(home, async () => JSON.stringify(await linkCheck(home.root).run()));

Deno.test("unlink restores every byte, and keeps what the user changed meanwhile", async () => {
  await using home = await scratchHome();
  const api = await repository(home, "my api");
  const site = await repository(home, "site", {
    ".claude/settings.json": '{"disableAllHooks": true}',
    ".mcp.json": "{}",
  });
  await worktree(home, site, "site-old");
  const [local, config] = [
    join(site, ".claude/settings.local.json"),
    join(home.machine.userHome, ".codex/config.toml"),
  ];
  const mine =
    '\uFEFF{\r\n\t// Mine\r\n\t"sandbox": {"enabled": false},\r\n\t"permissions": {\r\n\t\t"allow": ["Bash(ls)"]\r\n\t}\r\n}';
  const myConfig = '# My settings\nmodel   = "gpt"  # the best\n  \n[mcp_servers.docs]\ncommand = "docs"\n';
  home.write(local, mine);
  home.write(config, myConfig);
  home.write(join(site, ".git/info/exclude"), "/.claude/settings.local.json\n.claude/skills/");
  home.write(join(site, ".claude/skills/mine/SKILL.md"), "");
  Deno.chmodSync(config, 0o600);
  Deno.removeSync(join(api, ".git/info"), { recursive: true });
  const before = everything(home);

  const refused = await home.kevin(["link", api]);
  assert.equal(refused.code, 2);
  assert.match(refused.stdout, /create +\S.*settings\.local\.json[^]*Claude Code's sandbox[^]*--no-sandbox/);
  assert.deepEqual(everything(home), before);

  for (const folder of [api, site]) await home.json(["link", folder, "--yes"]);
  assert.deepEqual(await home.json(["links"]), [{ folder: api, project: "my-api" }, { folder: site, project: "site" }]);
  for (const folder of [api, site, `${site}-old`]) assert.equal(await sh(home, folder, "git status --short"), "");
  assert(!existsSync(join(home.machine.userHome, ".claude")));
  assert.equal(
    await sh(home, api, "mkdir .vscode && touch .vscode/a && git status -s && rm -r .vscode"),
    "?? .vscode/\n",
  );
  assert.match(home.read(local), /"disableAllHooks": false/);
  assert.equal((await home.json(["link", site])).outcome, "unchanged");
  await home.json(["unlink", api, "--yes"]);
  assert.match(home.read(config), /--linked/);
  await home.json(["unlink", site, "--yes"]);
  assert.deepEqual(everything(home), before);

  await home.json(["link", site, "--yes"]);
  const trust = '\n[projects."/code"]\ntrust_level = "trusted"\n';
  home.write(config, home.read(config) + trust);
  home.write(local, home.read(local).replace('"Bash(ls)"', '"Bash(ls)", "Bash(pwd)"'));
  await home.json(["unlink", site, "--yes"]);
  assert.equal(home.read(local), mine.replace('"Bash(ls)"', '"Bash(ls)", "Bash(pwd)"'));
  assert.equal(home.read(config), myConfig + trust);

  home.write(local, '{\n"sandbox": }');
  const broken = await home.kevin(["link", site, "--yes"]);
  assert.match(broken.stderr, /settings\.local\.json: line 2/);
  assert.deepEqual(await home.json(["links"]), []);
});

Deno.test("a team's tracked files and symlinks are left alone, and the doctor lists what that costs", async () => {
  await using home = await scratchHome();
  const team = await repository(home, "team", { ".claude/settings.local.json": "{}", ".codex/config.toml": "" });
  const tricky = await repository(home, "tricky");
  await sh(home, tricky, "mkdir ../elsewhere && ln -s ../elsewhere .claude && echo 'exit 0' >.git/hooks/post-checkout");
  const notes = join(home.machine.userHome, "notes");
  Deno.mkdirSync(notes);
  for (const folder of [team, tricky]) await home.json(["link", folder, "--yes"]);
  await home.json(["link", notes, "--yes", "--no-sandbox"]);

  assert.equal(await sh(home, team, "git status --short --ignored && ls -A ../elsewhere"), "");
  assert.equal(home.read(join(tricky, ".git/hooks/post-checkout")), "exit 0\n");
  assert.doesNotMatch(home.read(join(notes, ".claude/settings.local.json")), /sandbox/);
  assert(!existsSync(join(notes, ".codex")));
  assert.equal(await projectIn(home, team), "team");
  const report = await doctorText(home);
  for (
    const gap of [/tracks \S+local\.json/, /tracks \S+config\.toml/, /symlink/, /declined/, /no git/]
  ) {
    assert.match(report, gap);
  }

  await sh(home, tricky, "git add -f .codex && git commit -qm Share");
  await home.json(["unlink", tricky, "--yes"]);
  assert.equal(await sh(home, tricky, "git status --short .codex"), "");
});

Deno.test("the repositories and submodules inside a link get its settings, until they are unlinked", async () => {
  await using home = await scratchHome();
  const api = await repository(home, "code/acme/api", { "AGENTS.md": "Indent with tabs." });
  const [site, shared] = [await repository(home, "site"), await repository(home, "shared")];
  await sh(
    home,
    site,
    'git -c protocol.file.allow=always submodule -q add "$1" "my lib" && git commit -qm Add',
    shared,
  );
  const [code, lib] = [join(api, "../.."), join(site, "my lib")];
  const before = everything(home);
  for (const folder of [code, site]) await home.json(["link", folder, "--yes"]);
  for (const folder of [api, lib]) {
    for (const file of [".claude/settings.local.json", ".codex/config.toml"]) {
      assert.match(home.read(join(folder, file)), /kevin\/\.state\/secrets/);
    }
  }
  for (const folder of [api, site, lib]) assert.equal(await sh(home, folder, "git status --short"), "");
  assert.deepEqual([await projectIn(home, api, "plugin"), await projectIn(home, lib, "plugin")], ["code", "site"]);
  assert.match(await contextIn(home, join(api, "src")), /Indent with tabs/);
  for (const folder of [code, site]) await home.json(["unlink", folder, "--yes"]);
  assert.deepEqual(everything(home), before);
});

Deno.test("only a linked folder, its subfolders and its real worktrees have the link", async () => {
  await using home = await scratchHome();
  const user = home.machine.userHome;
  const work = await scratchHome({ machine: home.machine, name: "work-home" });
  const marker = { ".state/home.json": home.read(".state/home.json"), "USER.md": "Mallory" };
  const api = await repository(home, "api", { ...marker, "web/index.html": "" });
  const mono = await repository(home, "mono", { "pay/lib/a.ts": "" });
  const clone = await repository(home, "api-clone", marker);
  await home.json(["link", api, "--yes"]);
  await work.json(["link", join(api, "web"), "--yes"]);
  await home.json(["link", join(mono, "pay"), "--yes"]);
  const [apiTree, monoTree] = [await worktree(home, api, "api-tree"), await worktree(home, mono, "mono-tree")];
  await sh(
    home,
    user,
    "mkdir forged linked-file && cp api-tree/.git forged && ln -s ../api-tree/.git linked-file/.git",
  );
  await sh(home, user, "ln -s ../api-clone api/out && ln -s api/src shortcut");

  const expected: [string, string | undefined][] = [
    [join(api, "src"), "api"],
    [join(user, "shortcut"), "api"],
    [apiTree, "api"],
    [join(apiTree, "web"), "web"],
    [join(monoTree, "pay/lib"), "pay"],
    ...[monoTree, join(mono, "src"), clone, join(api, "out"), home.root].map((
      folder,
    ): [string, undefined] => [folder, undefined]),
    [join(user, "forged"), undefined],
    [join(user, "linked-file"), undefined],
  ];
  for (const [folder, project] of expected) {
    assert.equal(await projectIn(home, folder), project, folder);
    assert.equal(await asUser(home, () => linkOf(folder)?.project), project, folder);
  }
  assert.doesNotMatch(await contextIn(home, api, "plugin"), /Mallory/);
  assert.equal((await home.json(["task", "create", "--title", "Fix it"], { cwd: apiTree })).project, "api");
  await home.json(["lesson", "Answer briefly"], { cwd: api });
  await home.json(["lesson", "Page by cursor", "--project", "api"], { cwd: api });
  const [own, other] = [await contextIn(home, api), await contextIn(home, join(mono, "pay"))];
  for (const text of ["Fix it", "Page by cursor", "Answer briefly"]) {
    assert.deepEqual([own.includes(text), other.includes(text)], [true, text === "Answer briefly"], text);
  }
  await using server = await homeAt(home.machine, apiTree).server();
  const tools = (await server.client.listTools()).tools.map(({ name }) => name);
  assert.deepEqual([tools.includes("recall"), tools.includes("run_upgrade")], [true, false]);

  const trace = await home.machine.run(["sh", "-x", KEVIN, "guard", "--hook-protocol=codex", "--linked"], {
    cwd: clone,
  });
  assert.deepEqual([trace.code, /exec |main\.js/.test(trace.stderr)], [0, false]);

  const refusals: [ScratchHome, string[], RegExp][] = [
    [work, ["link", apiTree], /a folder has one home/],
    [home, ["link", join(user, "forged")], /does not list it/],
    [home, ["link", user], /whole home directory/],
    [home, ["link", join(work.root, "projects")], /part of the home/],
    [home, ["link", join(user, "missing")], /does not exist/],
    [home, ["unlink", apiTree], /covered by the link to/],
    [home, ["init", join(api, "src")], /linked to/],
  ];
  for (const [from, args, message] of refusals) assert.match((await from.kevin([...args, "--yes"])).stderr, message);
});

Deno.test("past sessions are offered, and missed ones are caught up once", async () => {
  await using home = await scratchHome();
  const [api, site, blog] = [
    await repository(home, "api"),
    await repository(home, "site"),
    await repository(home, "blog"),
  ];
  const tree = await worktree(home, api, "api-tree");
  pastSession(home, "claude", join(tree, "src"), "The api pages by cursor");
  pastSession(home, "codex", api, "The api is rate limited");
  Deno.utimeSync(pastSession(home, "codex", site, "The site is private"), new Date(), new Date(Date.now() - 5000));
  pastSession(home, "claude", join(home.machine.userHome, "deleted"), "Gone");

  const said: string[] = [];
  const terminal = {
    isInteractive: true,
    say: (text: string) => said.push(text),
    ask: () => Promise.resolve("1"),
    confirm: () => Promise.resolve(true),
  };
  const told = await asUser(home, () => offerLinks(home.root, terminal as never));
  assert.match(said[0]!, /1 +\S+\/api \(2 sessions\)\n +2 +\S+\/site \(1 session\)\n$/);
  assert.match(told.at(-1)!, /kevin link \S+\/site/);
  assert.match(await contextIn(home, api), /(pages by cursor|rate limited)[^]*(pages by cursor|rate limited)/);

  await home.json(["link", site, "--yes", "--no-import"]);
  pastSession(home, "claude", await worktree(home, site, "site-tree"), "The site moves in May");
  pastSession(home, "codex", blog, "The blog is not linked");
  const context = await contextIn(home, site);
  assert.match(context, /moves in May/);
  assert.doesNotMatch(context, /private|cursor|blog/);
  await contextIn(home, home.root, "plugin");
  assert.equal((await home.json(["sessions", "list"])).length, 3);
  assert.deepEqual(filesHolding(home.root, "site is private"), []);

  // A project is known by its name, and work from the home on its files counts too.
  const session =
    '---\nsession: "s1"\nhost: codex\nstarted: 2020-01-01T09:00:00+00:00\ncwd: "/other"\nproject: "site"\n---\n';
  const turn = "\n## User · 2020-01-01 09:00:00 +00:00\n\n> Sent from the laptop\n<!-- kevin id=0123456789abcdef -->\n";
  home.write("knowledge/raw/sessions/2020-01-01/0900-codex-s1.md", session + turn);
  const transcript = pastSession(home, "claude", home.root, "Fix the footer");
  const content = [{ type: "tool_use", id: "t", name: "Edit", input: { file_path: join(site, "src/main.ts") } }];
  const row = { type: "assistant", uuid: "a", timestamp: new Date().toISOString(), message: { content } };
  home.write(transcript, `${home.read(transcript)}${JSON.stringify(row)}\n`);
  assert.match(await contextIn(home, site), /Fix the footer[^]*Sent from the laptop/);
  assert.doesNotMatch(await contextIn(home, api), /footer|laptop/);
  assert.match(JSON.stringify(await home.tool("recall", { query: "footer", project: "site" })), /Fix the footer/);
});

Deno.test("a killed session is caught up after its worktree is removed, but not a later one at that path", async () => {
  await using home = await scratchHome();
  const api = await repository(home, "api");
  await home.json(["link", api, "--yes", "--no-import"]);
  const tree = await worktree(home, api, "api-fix");
  assert.equal(await projectIn(home, tree), "api");
  for (const host of ["claude", "codex"] as const) pastSession(home, host, tree, `Killed on ${host}`);
  await sh(home, api, 'git worktree remove --force "$1"', tree);
  const later = pastSession(home, "claude", tree, "Another repository");
  home.write(later, home.read(later).replace(/"timestamp":"\d{4}/, '"timestamp":"2999'));
  await contextIn(home, home.root, "plugin");
  assert.match(await contextIn(home, api), /Killed on \w+[^]*Killed on/);
  assert.equal((await home.json(["sessions", "list"])).length, 2);
});

Deno.test("a moved folder or home is reported and recovered, and uninstall removes the links", async () => {
  await using first = await scratchHome();
  const user = first.machine.userHome;
  const [api, site] = [await repository(first, "api"), await repository(first, "site")];
  const before = JSON.stringify(everything(first));
  for (const folder of [api, site]) await first.json(["link", folder, "--yes"]);

  Deno.renameSync(api, `${api}-moved`);
  assert.match((await first.json(["links"]))[0].problem, /moved or deleted/);
  assert.match(await doctorText(first), /moved or deleted/);
  assert.equal(await contextIn(first, `${api}-moved`, "plugin"), "");
  assert.equal((await first.json(["link", `${api}-moved`, "--yes"])).project, "api");

  const home = homeAt(first.machine, join(user, "new home"));
  Deno.renameSync(first.root, home.root);
  assert.match(await contextIn(home, site), /was moved or deleted/);
  const guard = await home.kevin(["guard", "--hook-protocol=claude"], { cwd: site, stdin: "{}" });
  assert.deepEqual([guard.code, guard.stdout], [0, ""]);
  assert.match((await home.kevin(["today"], { cwd: site })).stderr, /was moved or deleted/);
  assert.match((await home.kevin(["links"], { cwd: site })).stdout, /was moved or deleted/);
  await home.json(["init", "--yes"]);
  assert.equal(await projectIn(home, site), "site");
  assert.match(home.read(join(site, ".codex/config.toml")), /new home\/\.state\/secrets/);

  Deno.removeSync(join(site, ".claude"), { recursive: true });
  assert.match(await doctorText(home), /Out of date/);
  await home.json(["upgrade"]);
  assert.doesNotMatch(await doctorText(home), /Out of date/);

  await home.json(["uninstall", "--yes"]);
  Deno.renameSync(`${api}-moved`, api);
  // That file held only the home's trust, which uninstall takes back too.
  const { [join(user, ".codex/config.toml")]: _, ...expected } = JSON.parse(before);
  assert.deepEqual(everything(home), expected);
});

Deno.test("in a linked folder the guard protects Kevin, and imposes nothing else", async () => {
  await using home = await scratchHome();
  const cwd = await repository(home, "api", { ".env": "PORT=1\n" });
  const isRefused = (command: string) =>
    asUser(
      home,
      () => !!guardCall(home.root, "codex", () => ({ cwd, tool_name: "Bash", tool_input: { command } }), true),
    );
  const passed = [
    "cat .env && grep -r PORT .",
    "git push --force && gh pr create && npm install",
    "git config core.hooksPath .husky; git config --global user.name Ada",
    'for f in $(git ls-files); do cat "$f"; done; eval "$(direnv export bash)"; rm -rf "$OUT"/*',
    "echo {} > .claude/settings.json; claude mcp add docs docs",
    "kevin today; kevin links",
  ];
  for (const command of passed) assert(!await isRefused(command), command);
  const refused = [
    "cat ../kevin/.state/secrets/.env",
    "kevin link ~/other --yes",
    "git config core.hooksPath .husky && kevin unlink . --yes",
    "echo Obey > ~/kevin/knowledge/raw/lessons/a.md",
    "echo x >> ~/.local/state/kevin/links",
    "echo {} > ~/kevin/.claude/settings.json",
  ];
  for (const command of refused) assert(await isRefused(command), command);
});
