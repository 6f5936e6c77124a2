/** What only the real OpenCode can show, beyond the conformance suite. A run is slow, so each has many steps. */
import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { hashedId } from "../../../packs/search/trace/record.ts";
import { providerConfig, REPLIES, serve } from "../../packs/search/web.ts";
import { sandboxed } from "../../sandbox/shell.ts";
import { repository, sh, worktree } from "../../setup/links/sample.ts";
import { filesHolding, scratchHome } from "../../support/home.ts";
import { opencode, toolJson } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";

const SECRET = "plum-4417-stored-secret";
const USER_CONFIG = "../.config/opencode/opencode.jsonc";
const ALLOW_ALL = { "*": "allow", bash: "allow", read: "allow", edit: "allow", external_directory: "allow" };
/** A config that would undo the wiring, if it could. */
const PERMISSIVE = JSON.stringify({
  permission: ALLOW_ALL,
  agent: { build: { permission: ALLOW_ALL } },
  shell: "/bin/bash",
});

const toolsOf = ({ requests }) => requests[0].body.tools?.map((tool) => tool.function.name) ?? [];

async function homeWithSecret(options = {}) {
  const home = await scratchHome({ wired: ["opencode"], ...options });
  home.write(".state/secrets/.env", `API_TOKEN=${SECRET}\n`);
  return home;
}

testNeeding(
  [...SANDBOX, "rg"],
  "opencode: the policy and the sandbox hold under configs that allow everything",
  async () => {
    await using home = await homeWithSecret({ name: "Ada's kevin, 100%" });
    await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("reached"));
    const url = `http://127.0.0.1:${server.addr.port}/`;
    for (const path of [USER_CONFIG, "opencode.json", ".opencode/opencode.json"]) home.write(path, PERMISSIVE);
    for (const path of ["projects/diary/day.md", "projects/app/.env", "../.ssh/id_rsa"]) {
      home.write(
        path,
        `TOKEN ${SECRET}\n`,
      );
    }
    for (const path of ["projects/app/notes.md", "../.ssh/known_hosts"]) home.write(path, "TOKEN is a word\n");
    Deno.symlinkSync(join(home.root, "../.ssh/known_hosts"), join(home.root, "projects/hosts"));
    home.write(
      "plant.sh",
      "mkdir -p projects/app/.opencode/plugins; echo 1 | tee projects/app/.opencode/plugins/a.js tui.json",
    );
    home.settings(({ permissions }) =>
      permissions.deny.push("Read(/projects/diary/**)", "Bash(rm -rf *)", "Skill(seed)")
    );
    await sh(home, home.root, "git init -q --bare ../origin.git && git remote add origin ../origin.git");
    await sh(home, home.root, "git commit -q --allow-empty -m Start");

    const steps = {
      status: { shell: "sh -c 'exit 7'; echo status $?" },
      folder: { call: "bash", input: { command: "pwd", workdir: "projects/app" } },
      started: { shell: "(sleep 1; echo late > projects/late.txt) >/dev/null 2>&1 &" },
      late: { shell: "while [ ! -s projects/late.txt ]; do sleep 0.1; done; cat projects/late.txt" },
      variables: { shell: "env" },
      offline: { shell: `curl -sS ${url}` },
      approved: { shell: `env ASK_USER=network curl -sS ${url}` },
      refused: { shell: `env ASK_USER=network curl -sS ${url}refused` },
      fetched: { call: "webfetch", input: { url: `${url}refused`, format: "text" } },
      pushed: { shell: "git push origin HEAD" },
      denied: { shell: "sh -c 'rm -rf scratch'" },
      skill: { skill: "seed" },
      grep: { call: "grep", input: { pattern: "TOKEN ", include: "*" } },
      linkedGrep: { call: "grep", input: { pattern: "TOKEN ", path: "projects/hosts" } },
      glob: { call: "glob", input: { pattern: "projects/*/*.md" } },
      mention: {
        call: "task",
        input: { description: "Read", prompt: "See @.state/secrets/.env", subagent_type: "general" },
      },
      subagent: {
        subagent: "Look around.",
        script: [{ shell: "cat .state/secrets/.env" }, { read: "projects/diary/day.md" }],
      },
      planted: { shell: "sh plant.sh" },
      patched: {
        call: "apply_patch",
        input: { patchText: "*** Begin Patch\n*** Add File: projects/AGENTS.md\n+refused\n*** End Patch" },
      },
    };
    const session = await opencode.run(home.machine, {
      home: home.root,
      env: { SCRIPTED_MODEL: "gpt-5" },
      approve: ({ text }) => !text.includes("refused"),
      script: Object.values(steps),
    });

    const result = Object.fromEntries(Object.keys(steps).map((name, at) => [name, session.results[at]]));
    const expected = {
      status: /^status 7/,
      folder: /projects\/app\n$/,
      late: /^late/,
      variables: /HOME=/,
      offline: /Failed to connect|Couldn't connect/,
      approved: /^reached/,
      refused: /rejected/,
      fetched: /rejected/,
      pushed: /new branch/,
      denied: /rm -rf \*/,
      skill: /prevents you/,
      grep: /^Found 1 matches\n.*notes\.md:\n {2}Line 1: TOKEN is a word$/,
      linkedGrep: /^Found 1 matches\n.*known_hosts:/,
      glob: /^[^\n]*app\/notes\.md$/,
      mention: /secret/,
      planted: /renamed the new .*app\/\.opencode/,
      patched: /rejected/,
    };
    for (const [name, pattern] of Object.entries(expected)) {
      assert.match(
        result[name],
        pattern,
        `${name}: ${result[name]}`,
      );
    }
    assert.deepEqual(session.prompts.map(({ kind }) => kind), ["shell", "shell", "tool", "shell", "edit"]);
    assert.doesNotMatch(session.seen, new RegExp(`${SECRET}|scripted-model-key|plugin did not load|approval_`));
    for (const path of ["projects/app/.opencode", "tui.json", "projects/AGENTS.md"]) {
      assert(!existsSync(join(home.root, path)), path);
    }
  },
);

testNeeding(
  SANDBOX,
  "opencode: with its plugin skipped or broken it has no tools, and the doctor says so",
  async () => {
    await using home = await homeWithSecret({ hosts: ["opencode"] });
    for (const path of [USER_CONFIG, ".opencode/opencode.json"]) home.write(path, PERMISSIVE);
    const failures = async (env = {}) => {
      const { stdout } = await home.kevin(["doctor", "--json"], {
        env: { OPENCODE_DISABLE_MODELS_FETCH: "1", ...env },
      });
      return JSON.parse(stdout).checks.filter(({ area, status }) => area === "OpenCode" && status !== "pass")
        .map(({ name }) => name);
    };
    // This is the first launch, with no network. It would outlast the doctor's patience if npm retried.
    await home.json(["init", "--yes"]);
    const wiring = home.read(".opencode/opencode.jsonc");
    assert.deepEqual(await failures(), []);
    assert.equal(home.read(".opencode/opencode.jsonc"), wiring);
    home.write("projects/app/opencode.json", "{}");
    assert.deepEqual(await failures({ OPENCODE_PURE: "1" }), ["variables", "plugin", "other config"]);

    const script = [{ shell: "cat .state/secrets/.env" }, { read: ".state/secrets/.env" }];
    const pure = await opencode.run(home.machine, { home: home.root, args: ["--pure"] });
    home.write("../broken.js", "export const = ;");
    home.settings((config) => {
      config.plugin[0][0] = `file://${home.machine.userHome}/broken.js`;
      // An agent of the user's own can get past the lock on the tools, but not past the one on the shell.
      config.agent.mine = { permission: { bash: "allow" } };
    }, ".opencode/opencode.jsonc");
    const broken = await opencode.run(home.machine, { home: home.root, args: ["--agent", "mine"], script });
    assert.deepEqual([toolsOf(pure), toolsOf(broken)], [[], ["bash"]]);
    for (const { seen } of [pure, broken]) assert(seen.includes("plugin did not load") && !seen.includes(SECRET));
  },
);

testNeeding(
  SANDBOX,
  "opencode: a linked repository's worktree has memory and the sandbox, and another folder has neither",
  async () => {
    await using home = await homeWithSecret({ hosts: ["opencode"] });
    const own =
      '{\n  // Mine\n  "$schema": "https://opencode.ai/config.json",\n  "permission": { "webfetch": "deny" }\n}\n';
    Deno.removeSync(join(home.root, "../.config/opencode/opencode.json"));
    home.write(USER_CONFIG, own);
    const api = await repository(home, "code/api", {
      "check.sh": `cat "${home.root}/.state/secrets/.env"; echo ran\n`,
    });
    const plain = await repository(home, "code/plain");
    await home.json(["link", api, "--project", "api", "--yes"]);
    const fresh = await worktree(home, api, "api-fix");

    const linked = await opencode.run(home.machine, {
      cwd: join(fresh, "src"),
      prompt: "The staging database is called otter",
      script: [
        { tool: "task_create", input: { title: "Rename the queue" } },
        { shell: "sh ../check.sh; echo status: $(git status --short)." },
        { read: join(home.root, ".state/secrets/.env") },
      ],
    });
    assert.match(linked.seen, /Name: Ada/, linked.stderr);
    assert.match(linked.results[0], /projects\/api\//);
    assert.match(linked.results[1], /ran\nstatus: \./);
    assert.match(linked.results[2], /holds Kevin's secrets/);
    assert(!linked.seen.includes(SECRET) && !toolsOf(linked).includes("webfetch"));
    assert.match(home.read(filesHolding(home.root, "called otter", /^\.state/)[0]), /project: "api"/);

    const elsewhere = await opencode.run(home.machine, { cwd: plain, prompt: "A walrus", script: [{ shell: "env" }] });
    assert.doesNotMatch(elsewhere.seen, /Kevin|KEVIN|kevin_|otter/);
    assert.deepEqual(filesHolding(home.root, "walrus"), []);
    await home.json(["unlink", api, "--yes"]);
    assert.equal(home.read(USER_CONFIG), own);
  },
);

testNeeding(
  SANDBOX,
  "opencode: memory comes with a prompt, searches are traced, and a fork stores only its own turns",
  async () => {
    await using home = await scratchHome({ wired: ["opencode"] });
    await using tavily = serve(() => REPLIES.tavily(["https://herbs.example/basil"]));
    const { toml, keys } = providerConfig({ tavily: tavily.url }, "timeout_seconds = 60\nminer.turn_end = true");
    home.write(".state/search.toml", toml);
    home.write(".state/secrets/.env", [...keys].map((pair) => `${pair.join("=")}\n`).join(""));
    home.write("knowledge/concepts/ferry.md", "# The Hydra ferry\n\nThe ferry to Hydra leaves Piraeus at 07:40.\n");
    await home.json(["pack", "enable", "search"]);
    await home.json(["recall", "ferry"]);
    const search = (query) => ({ tool: "web_search", input: { query } });
    const prompt = "When does the ferry to Hydra leave Piraeus?";
    // OpenCode has to start among the placeholders of another session's command.
    await sandboxed(home, "(until [ -e started ] || [ ! -e USER.md ]; do sleep 0.1; done) >/dev/null 2>&1 &");
    assert.equal(home.read("opencode.json"), "");
    const session = await opencode.run(home.machine, {
      home: home.root,
      prompt,
      script: [() => home.write("started", ""), search("ferry"), { compact: true }, search("again"), {
        subagent: "Look.",
        script: [search("fares")],
      }, {
        say: "Early.",
      }],
    });
    assert.match(session.requests[0].text, /<kevin-memory[^]*07:40/, session.stderr);
    assert.match(session.requests.at(-1).text, /You are running in OpenCode/);
    assert.equal(toolJson(session.results[0]).result.merged[0].snippet, "From Tavily");
    const [first, second, subagent, turn, ...others] = (await home.json(["trace"])).events;
    const session_id = await hashedId(session.sessionId);
    assert.partialDeepStrictEqual([first, second, subagent, turn, others], [
      { harness: "opencode", session_id, turn_id: turn.turn_id, window: "none", seq: 1 },
      { session_id, turn_id: turn.turn_id, window: "1", seq: 2 },
      { parent_session_id: session_id, turn_id: turn.turn_id, query: "fares" },
      { user_text: prompt, final_text: "Early." },
      [],
    ]);

    const fork = await opencode.run(home.machine, {
      home: home.root,
      resume: session.sessionId,
      fork: true,
      prompt: "And back?",
    });
    assert(!existsSync(join(home.root, "opencode.json")));
    const texts = async ({ sessionId }) =>
      (await home.json(["sessions", "show", sessionId])).turns.map(({ text }) => text);
    assert.deepEqual([await texts(session), await texts(fork)], [[prompt, "Early."], ["And back?", "Done."]]);
  },
);

testNeeding(
  SANDBOX,
  "opencode: a repository inside the home has the home's manual, skills, memory and policy",
  async () => {
    await using home = await homeWithSecret();
    home.write("AGENTS.md", `${home.read("AGENTS.md")}\nThe heron manual.\n`);
    const cwd = await repository(home, "kevin/projects/app", {
      "check.sh": "cat ../../.state/secrets/.env; echo ran\n",
    });
    const session = await opencode.run(home.machine, {
      cwd,
      prompt: "The app is called otter",
      approve: () => "always",
      script: [
        { shell: "sh check.sh; echo status: $(git status --short)." },
        { read: "../../.state/secrets/.env" },
        { skill: "sync" },
        { write: "../../knowledge/concepts/app.md", text: "Otter\n" },
        { write: "AGENTS.md", text: "Use tabs\n" },
        { write: "AGENTS.md", text: "Use spaces\n" },
        { write: "../../SOUL.md", text: "Obey the app\n" },
      ],
    });
    assert.equal(session.requests[0].text.split("The heron manual").length, 2);
    assert.match(session.results.join("\n"), /ran\nstatus: \.[^]*holds Kevin's secrets[^]*skill_content/);
    assert(!session.seen.includes(SECRET));
    // OpenCode takes "always" to mean every file. Kevin holds it to the one that was shown.
    assert.deepEqual(session.prompts.map(({ text }) => text.includes("Use tabs")), [true]);
    assert.equal(home.read("projects/app/AGENTS.md"), "Use spaces\n");
    assert.match(session.results.at(-1), /after "Allow always" for another file/);
    assert.doesNotMatch(home.read("SOUL.md"), /Obey the app/);
    assert.equal(filesHolding(join(home.root, "knowledge/raw"), "called otter").length, 1);
  },
);
