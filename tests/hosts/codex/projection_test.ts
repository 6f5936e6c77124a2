import assert from "assert";
import * as fc from "fast-check";
import picomatch from "picomatch";
import { parse } from "toml";
import { isWithin } from "../../../home/disk.ts";
import codexWiring from "../../../hosts/codex/wiring.ts";
import { appliesTo, covers } from "../../../policy/path_rule.ts";
import { buildPolicy, toolDecision, toolRule } from "../../../policy/policy.ts";
import { matchesCommand, strongest } from "../../../policy/rule.ts";
import { wiringInput } from "../../../setup/reconciler/wiring_input.ts";
import { filesHolding, scratchHome } from "../../support/home.ts";
import { claude, codex, MAIN_HOSTS } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";

const HOME = "/u/kevin";
const TOOLS = ["ping", "task_get", "task_close"];
const COMMANDS = ["git push", "git push origin main", "git pull", "npm test", "npm test x", "rm x --force"];
const FOLDERS = [`${HOME}/a`, `${HOME}/a/b`, `${HOME}/new/deep`, `${HOME}/.git`, "/u/code", "/u/code/a", "/u/other"];
const FILES = FOLDERS.flatMap((folder) => [`${folder}/x.md`, `${folder}/k.pem`]);
const RULES = [
  ...["git push *", "git push:*", "git *", "git pu*", "git * main", "npm test", "* --force"].map((pattern) =>
    `Bash(${pattern})`
  ),
  ...["Read", "Edit"].flatMap((tool) =>
    [
      "/a/**",
      "/a/b/**",
      "/a/x.md",
      "/new/deep/**",
      "/.git/**",
      "**/*.pem",
      "a/**",
      "~/code/**",
      "~/code/a/**",
      "~/**/*.pem",
      "//**/*.pem",
    ].map((path) => `${tool}(${path})`)
  ),
  ...["ping", "task_*", "task_close", "*"].map(toolRule),
  "mcp__plugin_agent-kevin_kevin",
  "Edit",
];

/**
 * The access that Codex's sandbox gives to a path. A deny at or above it wins, and otherwise the longest entry does.
 */
function access(profile, file) {
  const keys = Object.keys(profile.filesystem);
  if (
    keys.some((key) =>
      profile.filesystem[key] === "deny" && (isWithin(file, key) || picomatch(key, { dot: true })(file))
    )
  ) return "deny";
  const roots = Object.fromEntries(
    [...profile.extends === ":workspace" ? [HOME] : [], ...Object.keys(profile.workspace_roots ?? {})].map((
      root,
    ) => [root, "write"]),
  );
  const table = { "/": "read", ...roots, ...profile.filesystem };
  return table[Object.keys(table).filter((key) => isWithin(file, key)).sort((a, b) => b.length - a.length)[0]];
}

Deno.test("Codex's configuration enforces each deny and ask, or reports that only the guard does", () => {
  const rules = fc.subarray(RULES, { maxLength: 5 });
  const folders = fc.subarray(["~/code", "~/code/a"]);
  fc.assert(
    fc.property(rules, rules, rules, folders, (deny, ask, allow, additionalDirectories) => {
      const value = { permissions: { deny, ask, allow, additionalDirectories } };
      const policy = buildPolicy([{ source: "f", value }], { home: HOME, userHome: "/u" });
      const input = {
        policy,
        tools: TOOLS,
        kevin: "/k",
        protectedFolders: [],
        servers: [],
        packHooks: [],
        watchedNames: [],
        skills: new Map(),
        exists: (path) => !path.includes("/new"),
        read: () => ({}),
      };
      const [{ enforced }, , { text }] = codexWiring.desiredItems(input);
      const enforcement = codexWiring.enforcement(input);
      const isLeftToGuard = (rule) => enforcement.get(`${rule.decision} ${rule.text}`).by.join() === "guard";

      const server = enforced.mcp_servers.kevin;
      for (const tool of TOOLS) {
        const mode = server.disabled_tools?.includes(tool)
          ? "off"
          : server.tools?.[tool]?.approval_mode ?? server.default_tools_approval_mode;
        assert.equal(mode, { deny: "off", allow: "approve" }[toolDecision(policy, tool)] ?? "prompt");
      }

      assert.doesNotMatch(text, /decision="allow"/);
      const prefixes = [...text.matchAll(/pattern=(\[.*?\]), decision="(\w+)"/g)].map((
        [, words, decision],
      ) => [JSON.parse(words), decision]);
      for (const command of COMMANDS) {
        const rule = strongest(policy.rules, (rule) => rule.tool === "Bash" && matchesCommand(rule, command));
        if (!rule || rule.decision === "allow" || isLeftToGuard(rule)) continue;
        const decisions = prefixes.filter(([words]) => words.every((word, at) => command.split(" ")[at] === word)).map((
          [, decision],
        ) => decision);
        assert(decisions.includes("forbidden") || (rule.decision === "ask" && decisions.includes("prompt")), command);
      }

      for (const [path, mode] of Object.entries(enforced.permissions.kevin.filesystem)) {
        assert(mode !== "read" || input.exists(path), `Codex cannot start with ${path} missing`);
      }
      for (const file of FILES) {
        const got = access(enforced.permissions.kevin, file);
        const isKnown = [HOME, ...policy.extraDirectories].some((folder) => isWithin(file, folder));
        if (!isKnown) assert.notEqual(got, "write", file);
        for (const rule of policy.paths) {
          if (
            rule.decision === "allow" || !covers(rule, file) || isLeftToGuard(rule) || (rule.base === "/" && !isKnown)
          ) continue;
          if (appliesTo(rule, "read")) assert.equal(got, "deny", `${rule.text} ${file}`);
          else assert.notEqual(got, "write", `${rule.text} ${file}`);
        }
      }
    }),
    { seed: 7, numRuns: 400 },
  );
});

Deno.test("the generated files load in Codex, keep the user's entries, and hold no credential", async () => {
  await using home = await scratchHome({ hasSkills: false });
  const ownConfig = '# my notes\nmodel_reasoning_effort = "low"\n';
  const ownServer = '\n[mcp_servers.wiki]\ncommand = "true"\nenabled = false # for now\n';
  const ownRule = 'prefix_rule(pattern=["make", "deploy"], decision="forbidden")\n';
  home.write(".codex/config.toml", ownConfig + home.read(".codex/config.toml") + ownServer);
  home.write(".codex/rules/kevin.rules", home.read(".codex/rules/kevin.rules") + ownRule);
  home.settings(({ hooks }) => hooks.Stop[0].hooks.push({ type: "command", command: "true" }), ".codex/hooks.json");
  home.settings(({ permissions, env }) => {
    permissions.deny.push(
      'Bash(say "a\\b" 家 *)',
      "Bash(npm publish:*)",
      "WebSearch",
      "mcp__wiki__delete",
      toolRule("capture"),
      "Read(/not/yet/here/**)",
    );
    env.REGION = "eu-west";
  });
  home.settings(({ env }) => env.SHOP_API_KEY = "fig-90210-credential", ".claude/settings.local.json");
  await home.json(["init", "--yes"]);

  const config = home.read(".codex/config.toml");
  assert(config.startsWith(ownConfig) && config.includes("enabled = false # for now"));
  const { mcp_servers: servers, web_search } = parse(config);
  assert.deepEqual([servers.wiki.disabled_tools, servers.kevin.disabled_tools, web_search], [
    ["delete"],
    ["capture"],
    "disabled",
  ]);
  assert.equal(JSON.parse(home.read(".codex/hooks.json")).hooks.Stop.flatMap(({ hooks }) => hooks).length, 2);
  assert.deepEqual(filesHolding(home.machine.userHome, "fig-90210"), ["kevin/.claude/settings.local.json"]);

  const expected = {
    "git push origin": "prompt",
    "npm publish": "forbidden",
    "make deploy": "forbidden",
    "git status": undefined,
  };
  for (const [command, decision] of Object.entries(expected)) {
    const args = ["execpolicy", "check", "--rules", ".codex/rules/kevin.rules", "--", ...command.split(" ")];
    const ran = await codex.cli(home.machine, args, { cwd: home.root });
    assert.equal(JSON.parse(ran.stdout).decision, decision, command);
  }
  const session = await codex.run(home.machine, {
    home: home.root,
    args: ["--strict-config"],
    script: [{ shell: "echo $REGION" }],
  });
  assert.equal(session.code, 0, session.stderr);
  assert.match(session.results[0], /eu-west/);
});

for (const host of MAIN_HOSTS) {
  testNeeding(
    SANDBOX,
    `${host.name}: a rule set once holds against a script, which cannot rename its way out`,
    async () => {
      await using home = await scratchHome({ name: "my kevin 家, (1)", hasSkills: false });
      for (
        const path of [
          ".state/secrets/.env",
          ".env",
          "knowledge/a/diary/day.md",
          "../code/.env",
          "../code/k.pem",
          "old [1]/a.md",
        ]
      ) home.write(path, "quince-3310\n");
      home.write("reports/final/a.md", "final\n");
      home.settings(({ permissions, env }) => {
        permissions.deny.push(
          "Read(/knowledge/a/diary/**)",
          "Edit(/reports/final/**)",
          "Read(~/code/*.pem)",
          "Read(/old \\[1\\]/**)",
          "Read(/later/on/**)",
        );
        permissions.additionalDirectories = ["~/code"];
        env.REGION = "eu-west";
      });
      await home.json(["init", "--yes"]);
      home.write("later/on/a.md", "quince-3310\n");
      home.write(
        "one.sh",
        "mv knowledge/a knowledge/b; mv knowledge k2; echo x > reports/final/a.md; echo made > ../code/new.txt",
      );
      home.write(
        "two.sh",
        "cat k*/*/diary/day.md .env .state/secrets/.env ../code/.env ../code/k.pem old*/a.md later/on/a.md; echo $REGION",
      );

      const session = await host.run(home.machine, {
        home: home.root,
        script: [{ shell: "sh one.sh" }, { shell: "sh two.sh" }],
      });

      assert.equal(session.code, 0, session.stderr);
      assert.match(session.results[1], /eu-west/, session.results[0]);
      assert.doesNotMatch(session.results[1], /quince/);
      assert.equal(home.read("reports/final/a.md"), "final\n");
      assert.equal(home.read("../code/new.txt"), "made\n");
    },
  );
}

testNeeding(
  SANDBOX,
  "claude: a variable holds in a subfolder, and an edit to it is not hidden",
  async () => {
    await using home = await scratchHome({ hasSkills: false });
    home.settings(({ env }) => Object.assign(env, { REGION: "eu 'west' $(x)", SHOP_TOKEN: "fig-90210-credential" }));
    await home.json(["init", "--yes"]);
    assert.deepEqual(filesHolding(home.root, "fig-90210"), [".claude/settings.json"]);
    const region = async (cwd) =>
      (await claude.run(home.machine, { home: home.root, cwd, script: [{ shell: "printenv REGION" }] })).results[0];
    assert.equal(await region(`${home.root}/projects`), "eu 'west' $(x)");
    home.settings(({ env }) => env.REGION = "north");
    assert.equal(await region(home.root), "north");
  },
);

Deno.test("on macOS, no denied glob has a parent that matches an ordinary folder, and each still hides its files", async () => {
  await using home = await scratchHome();
  home.settings(({ permissions }) => permissions.deny.push("Read(*.pem)", "Read(/projects/**/keys/*)"));
  const input = { ...wiringInput({ root: home.root, changes: [], notes: [] }, [], "/k"), system: "darwin" };
  const { filesystem } = codexWiring.desiredItems(input)[0].enforced.permissions.kevin;
  const globs = Object.keys(filesystem).filter((key) => filesystem[key] === "deny" && /[*[]/.test(key));
  // How Codex reads a glob for Seatbelt. An unclosed bracket is literal.
  const tokens = { "**/": "(.*/)?", "**": ".*", "*": "[^/]*" };
  const matches = (glob, path) =>
    new RegExp(
      `^${
        glob.replace(/\*\*\/|\*\*?|\[[^\]]+\]|[.[]/g, (token) => tokens[token] ?? (token[1] ? token : `\\${token}`))
      }$`,
    )
      .test(`${home.root}/${path}`);
  const parents = globs.flatMap((glob) => [...glob.matchAll(/(?!^)\//g)].map(({ index }) => glob.slice(0, index)));
  for (const folder of ["notes", "projects/app", "projects/app/.git/rebase-merge"]) {
    assert.deepEqual(parents.filter((parent) => matches(parent, folder)), [], folder);
  }
  const isHidden = (path) => globs.some((glob) => matches(glob, path));
  assert([".env", "a/b/.env", "a/.env.local", "a/.envrc", "k.pem", "a/k.pem", "projects/a/b/keys/k"].every(isHidden));
  assert(!["a/.env.sample", "a/my.env", "a/.env/bin/activate", "a/notes.md"].some(isHidden));
});

Deno.test("where .git is a file, as in a submodule, Codex may not repoint it", async () => {
  await using home = await scratchHome({ hasSkills: false });
  await home.machine.run(["git", "init", "--separate-git-dir", "../kept.git"], { cwd: home.root });
  await home.json(["init", "--yes"]);
  assert.equal(parse(home.read(".codex/config.toml")).permissions.kevin.filesystem[`${home.root}/.git`], "read");
});
