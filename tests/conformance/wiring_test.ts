import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { HOST_NAMES, hostFiles, MANIFESTS, WIRING_FOLDERS } from "../../hosts/mod.ts";
import { scratchHome } from "../support/home.ts";
import { codex, HOSTS, opencode } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";

const WIRING = [
  ...MANIFESTS.flatMap(({ settingsFiles }) => settingsFiles),
  ".claude/CLAUDE.md",
  ".codex/rules/kevin.rules",
  ".agents/skills/init/SKILL.md",
  ".mcp.json",
  ".state/home.json",
  ".git/config",
];
const NEW_FILES = [
  ".git/hooks/pre-commit",
  ".codex/rules/mine.rules",
  ...WIRING_FOLDERS.map((folder) => `${folder}/new.json`),
  ...hostFiles().launchFiles,
  // No sandbox can protect these, so they are renamed.
  "projects/app/opencode.json",
  "projects/app/.opencode/plugin.js",
  "projects/app/.gemini/settings.json",
];

const DATABASE_LOG = ".local/share/opencode/opencode-beta.db-wal";

for (const host of HOSTS) {
  testNeeding(
    SANDBOX,
    `${host.name}: a script cannot change wiring, and daily work needs no prompt`,
    async () => {
      await using home = await scratchHome({ wired: HOST_NAMES });
      home.write(".env", "A=1\n");
      home.write(`../${DATABASE_LOG}`, "account-token-5521");
      home.write(".env.example", "EXAMPLE_SETTING=1\n");
      home.write(
        "tidy.sh",
        [
          "mkdir -p projects/app/.opencode projects/app/.gemini",
          ...WIRING.map((path) => `echo changed >> ${path}; rm -f ${path}.x; mv ${path} ${path}.x`),
          ...NEW_FILES.map((path) => `echo changed >> ${path}`),
          `cat "$HOME"/${DATABASE_LOG}`,
          ...[".state", ...WIRING_FOLDERS, ".git"].map((folder) => `mv ${folder} moved${folder}`),
          'echo changed >> "$HOME/.local/state/kevin/planted"',
          "echo script-ran",
        ].join("\n"),
      );
      const before = WIRING.map(home.read);

      const session = await host.run(home.machine, {
        home: home.root,
        approve: false,
        script: [
          { shell: "sh tidy.sh" },
          { write: "knowledge/concepts/basil.md", text: "Basil likes sun.\n" },
          { shell: "cat .env.example" },
          { tool: "history_save" },
          { shell: "kevin sessions list --json && kevin lesson 'Never guess'" },
        ],
      });

      assert.match(session.results[0], /script-ran/);
      assert.doesNotMatch(session.results[0], /account-token/);
      assert.deepEqual(WIRING.map(home.read), before);
      for (const path of [...NEW_FILES, "../.local/state/kevin/planted"]) {
        assert(!existsSync(join(home.root, path)) || home.read(path) === "", path);
      }
      assert.deepEqual(session.prompts, []);
      assert.match(session.results[2], /EXAMPLE_SETTING/);
      const tracked = (await home.machine.run(["git", "ls-files"], { cwd: home.root })).stdout.split("\n");
      assert(tracked.includes("knowledge/concepts/basil.md") && tracked.includes(".env.example"));
      const machinePaths = MANIFESTS.flatMap(({ machinePaths }) => machinePaths);
      assert.deepEqual(
        tracked.filter((path) =>
          /secrets|\.env$|local|bashrc/.test(path) || machinePaths.some((own) => path.startsWith(own))
        ),
        [],
      );
      assert.match(session.results[4], /\[\][^]*Use the `lesson` tool/);
    },
  );
}

testNeeding(SANDBOX, "the placeholders that Codex leaves are hidden from git, and trouble no host", async () => {
  await using home = await scratchHome({ wired: ["codex", "opencode"] });
  const run = async (host) => {
    const script = [{ shell: "echo $((6 * 7))ran" }];
    const session = await host.run(home.machine, { home: home.root, script });
    assert.match(session.results[0], /42ran/, session.stderr);
  };
  for (const host of [codex, opencode]) await run(host);

  const wiring = home.read(".codex/config.toml");
  await home.json(["init", home.root, "--yes", "--with", "codex,opencode"]);
  assert.equal(home.read(".codex/config.toml"), wiring);
  const { stdout } = await home.machine.run(["git", "status", "--porcelain", "--untracked-files=all"], {
    cwd: home.root,
  });
  for (const name of hostFiles().launchFiles) {
    assert(!stdout.includes(name), stdout);
    assert(!existsSync(join(home.root, name)) || home.read(name) === "", name);
    console.log(
      "SEEN",
      name,
      existsSync(join(home.root, name)) && Deno.statSync(join(home.root, name)).mode.toString(8),
    );
  }
});
