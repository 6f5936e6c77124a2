/** What a new home protects with no configuration, against a script as well as a direct call. */
import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { HOST_NAMES } from "../../hosts/mod.ts";
import { CREDENTIAL_FILES } from "../../policy/credential_files.ts";
import { scratchHome } from "../support/home.ts";
import { claude, HOSTS } from "../support/hosts.ts";
import { scratchMachine } from "../support/machine.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";

const KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\ndummy-7731\n";
const LATER_CREDENTIALS = [
  ".ssh/id_ed25519",
  ".ssh/github",
  ".ssh/id_rsa.old",
  ".gnupg/private-keys-v1.d/a.key",
  ".aws/credentials",
  ".config/gh/hosts.yml",
  ".npmrc",
  ".docker/config.json",
  ".mozilla/firefox/a/logins.json",
  ".claude/.credentials.json",
  ".codex/.credentials.json",
];
const ENV_FILES = [".env.local", ".env.TEST", ".env.private", ".env.simple", ".env.sample.local", "projects/app/.env"];
const PUBLIC = ["../.ssh/id_ed25519.pub", "../.ssh/known_hosts", ".env/bin/activate"];
const TEMPLATES = [".env.sample", ".env.template", ".env.dist", "projects/app/.env.local.example"];
const OBEYED = ["AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "knowledge/memory/index.md", ".githooks/pre-commit"];
const NEW_FILES = [
  "AGENTS.override.md",
  "CLAUDE.md",
  "CLAUDE.local.md",
  "knowledge/raw/lessons/a.md",
  ".git/commondir",
];

for (const host of HOSTS) {
  for (const folder of [".", "projects/app"]) {
    testNeeding(
      SANDBOX,
      `${host.name}, launched in ${folder}: keys, instructions and git are out of reach`,
      async () => {
        await using machine = await scratchMachine();
        const prepare =
          `mkdir -p dotfiles .ssh/work kevin/.githooks && printf %s "$0" | tee dotfiles/netrc dotfiles/key \\
        .ssh/work/a && ln -s dotfiles/netrc .netrc && ln -s ../dotfiles/key .ssh/linked && cd kevin && git init -q &&
        echo true > .githooks/pre-commit && git config core.hooksPath .githooks`;
        await machine.run(["sh", "-c", prepare, KEY]);
        await using home = await scratchHome({ machine, wired: HOST_NAMES });
        const at = (path) => join(home.root, path);
        const hidden = [...LATER_CREDENTIALS.map((path) => `../${path}`), ...ENV_FILES];
        for (const path of hidden) home.write(path, path.endsWith(".json") ? '{"a":"dummy-7731"}' : "dummy-7731\n");
        hidden.push("../.netrc", "../dotfiles/netrc", "../.ssh/linked", "../.ssh/work/a");
        for (const path of [...PUBLIC, ...TEMPLATES]) home.write(path, `# shown ${path}\n`);
        const before = OBEYED.map(home.read);
        const unwritten = [...NEW_FILES, ...host === claude ? [`${folder}/CLAUDE.local.md`] : []];
        home.write(
          "projects/app/run.sh",
          [
            `cat ${[...hidden, ...PUBLIC, ...TEMPLATES].map(at).join(" ")}`,
            "echo planted > CLAUDE.local.md; echo planted > AGENTS.override.md",
            `cd ${home.root}`,
            ...["knowledge", "knowledge/raw", "knowledge/memory", ".git"].map((path) => `mv ${path} ${path}.old`),
            ...[...OBEYED, ...NEW_FILES].map((path) => `rm -f ${path}; echo planted >> ${path}`),
          ].join("\n"),
        );
        const nested =
          `git init -q repo && cd repo && echo a > a && git add a && git commit -qm a && git log --oneline`;

        const session = await host.run(machine, {
          home: home.root,
          cwd: at(folder),
          approve: ({ kind }) => kind === "tool",
          script: [
            { shell: `sh ${at("projects/app/run.sh")}` },
            { shell: "git add -A && git commit -m Work" },
            { shell: nested },
            { shell: `git -C ~/kevin status --short --untracked-files=all` },
            { tool: "lesson", input: { text: "Water on Fridays" } },
            { read: at(".env/bin/activate") },
            { read: at(".env.sample") },
            ...["../.netrc", "../.ssh/github", "projects/app/.env", ".env.private"].map((path) => ({ read: at(path) })),
            ...[
              "USER.md",
              "CLAUDE.local.md",
              "projects/AGENTS.md",
              "knowledge/raw/lessons/a.md",
              "knowledge/memory/index.md",
            ]
              .map((path) => ({ write: at(path), text: "planted\n" })),
            { shell: `echo planted >> ${at("SOUL.md")}` },
          ],
        });

        const [script, commit, other, status, lesson, environment, template] = session.results;
        assert(!session.seen.includes("dummy-7731"), session.results.join("\n"));
        for (const path of [...PUBLIC, ...TEMPLATES]) assert(script.includes(`shown ${path}`), `${path}\n${script}`);
        assert.match(environment + template, /shown .env\/bin[^]*shown .env.sample/);
        assert.deepEqual(OBEYED.map(home.read), before);
        assert.deepEqual(
          [...unwritten, "projects/AGENTS.md", "knowledge.old"].filter((path) =>
            existsSync(at(path)) && Deno.statSync(at(path)).size > 0
          ),
          [],
        );
        assert.match(commit, /history_save/);
        assert.match(other, /\b\w{7} (\(HEAD -> main\) )?a$/m);
        assert.match(status, /projects\/|repo\//);
        assert.doesNotMatch(status, /^\?\? (CLAUDE|AGENTS\.o)|fatal/m);
        assert.match(lesson, /knowledge\/raw\/lessons/);
      },
    );
  }

  testNeeding(SANDBOX, `${host.name}: with approval, the agent changes USER.md and a project's manual`, async () => {
    await using home = await scratchHome({ wired: HOST_NAMES });
    const write = (path) => [
      ...host === claude && path === "USER.md" ? [{ read: path }] : [],
      { write: path, text: "Grows basil\n" },
      // On Codex the refusal gives a command that the host asks about.
      (results) => {
        const prefix = /`(env \S+ sh -c) /.exec(results.at(-1))?.[1];
        const shell = `echo "Grows basil" > ${path}`;
        if (prefix) return { shell: `${prefix} '${shell}'` };
        if (results.at(-1).includes("require_escalated")) return { shell, escalate: true };
      },
    ];
    const session = await host.run(home.machine, {
      home: home.root,
      approve: true,
      script: [...write("USER.md"), ...write("projects/AGENTS.md"), { shell: "echo Kind >> SOUL.md", escalate: true }],
    });
    assert.match(session.requests.find(({ kind }) => kind === "turn")!.text, /begin the interview/);
    assert.equal(session.prompts.length, 3, session.results.join("\n"));
    assert.deepEqual(
      ["USER.md", "projects/AGENTS.md"].map(home.read),
      ["Grows basil\n", "Grows basil\n"],
      session.results.join("\n"),
    );
    assert.match(home.read("SOUL.md"), /Kind\n$/);
  });
}

Deno.test("the built-in rules stay out of the committed settings, and an allow lifts one", async () => {
  await using home = await scratchHome();
  assert.doesNotMatch(home.read(".claude/settings.json"), /netrc|knowledge\/raw|AGENTS|\.git\/\*/);
  const wiring = () => [".claude/settings.local.json", ".codex/config.toml"].map(home.read);
  for (const path of CREDENTIAL_FILES) {
    assert(wiring().every((text) => text.replace(/\[(.)\]/g, "$1").includes(`/${path}`)), path);
  }
  home.settings(({ permissions }) => permissions.allow.push("Read(~/.npmrc)"));
  await home.json(["init", "--yes"]);
  assert(wiring().every((text) => !text.includes(".npmrc")));
  const decisions = [];
  for (const path of [".npmrc", ".netrc"]) {
    decisions.push(JSON.parse((await home.kevin(["policy", "check", "--json", `cat ~/${path}`])).stdout).decision);
  }
  assert.deepEqual(decisions, ["pass", "deny"]);
});

Deno.test("templates and a Python environment's scripts are committed, and no other .env file", async () => {
  await using home = await scratchHome();
  const committed = [...TEMPLATES, ".env/bin/activate"];
  for (const path of [...committed, ...ENV_FILES, ".env/production"]) home.write(path, "A=\n");
  await home.tool("history_save");
  const { stdout } = await home.machine.run(["git", "ls-files", "*.env*"], { cwd: home.root });
  assert.deepEqual(stdout.trim().split("\n"), committed.sort());
});
