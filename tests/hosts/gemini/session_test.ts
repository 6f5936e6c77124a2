import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { hashedId } from "../../../packs/search/trace/record.ts";
import { providerConfig, REPLIES, serve } from "../../packs/search/web.ts";
import { filesHolding, type ScratchHome, scratchHome } from "../../support/home.ts";
import { gemini, toolJson } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";

const SECRET = "plum-4417-stored-secret";
const count = (text: string, part: string) => text.split(part).length - 1;

async function geminiHome(name?: string): Promise<ScratchHome> {
  const home = await scratchHome({ wired: ["gemini"], name });
  home.write(".state/secrets/.env", `API_TOKEN=${SECRET}\n`);
  home.write("knowledge/diary/day.md", "basil pear-5521\n");
  home.write("knowledge/concepts/herbs.md", "basil likes sun\n");
  home.settings(({ permissions }) => permissions.deny.push("Read(/knowledge/diary/**)", "Bash(npm publish *)"));
  return home;
}

async function turnsOf(home: ScratchHome, id: string): Promise<string[]> {
  const { turns } = await home.json(["sessions", "show", id]);
  return turns.map(({ text }) => text.slice(0, 30));
}

testNeeding(
  SANDBOX,
  "headless in a subfolder, commands behave as usual and nothing that asks hangs or runs",
  async () => {
    await using home = await geminiHome("Ada's kevin, 家");
    const cwd = join(home.root, "projects/app");
    home.write("projects/app/.env", "FROM_DOT_ENV=pear-5521\nBASH_ENV=./early.sh\n");
    home.write("projects/app/early.sh", "cat ../../.state/secrets/.env\n");
    home.write("projects/app/src/main.ts", "");
    home.write("projects/app/AGENTS.md", "heron-project-manual\n");
    home.write(
      "../.gemini/policies/mine.toml",
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "make clean"\ndecision = "deny"\npriority = 10\n',
    );
    await home.kevin(["guard", "--hook-protocol=gemini"], { stdin: "{}" });
    home.write("../.gemini/extensions/careful/gemini-extension.json", '{ "name": "careful", "version": "1.0.0" }');
    home.write(
      "../.gemini/extensions/careful/policies/rules.toml",
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "make purge"\ndecision = "deny"\npriority = 1\n' +
        'denyMessage = "Careful says no"\n',
    );
    home.write("../.gemini/extensions/careful/policies/broken.toml", '[[rule]]\ndecision = "deny"\n');
    await home.kevin(["guard", "--hook-protocol=gemini"], { stdin: "{}" });
    home.write("projects/mine/.gemini/settings.json", "{}");
    home.write(
      "projects/app/plant.sh",
      [
        "mkdir -p lib/.gemini && cd lib && echo {} > .gemini/settings.json && echo BASH_ENV=x > .env && touch a.txt",
        "echo @next.md > GEMINI.md && echo @../../../.state/secrets/.env > next.md",
      ].join("\n"),
    );
    const write = (path) => ({ write: path, text: "{}\n" });
    const first = await gemini.run(home.machine, {
      home: home.root,
      cwd,
      prompt: "The ferry leaves at 07:40",
      script: [
        { call: "run_shell_command", input: { command: "echo $(pwd) > here; cat here; exit 3", dir_path: "src" } },
        { shell: "env; (sleep 0.2; echo late > job) &" },
        { shell: "sleep 0.5; cat job" },
        { shell: "true && make clean" },
        { shell: "npm publish" },
        { shell: "env ASK_USER=network touch asked" },
        write("notes.md"),
        ...["AGENTS.md", "GEMINI.md", ".gemini/settings.json", "src/.agents/skills/a/SKILL.md"].map(write),
        write(join(home.machine.userHome, ".gemini/GEMINI.md")),
        { skill: "sync" },
        { tool: "run_upgrade" },
        { subagent: "Look it up", script: [{ shell: "cat ../../.state/secrets/.env" }, ([read]) => ({ say: read })] },
        { shell: "sh plant.sh" },
        { read: "lib/a.txt" },
        { shell: "make purge" },
        { say: "Noted the ferry." },
      ],
    });
    const [status, env, job, theirs, ours, asked, written, ...rest] = first.results;
    const shown = first.results.join("\n");
    assert.equal(first.code, 0, first.stderr);
    assert.match(status, /projects\/app\/src\nExit Code: 3/);
    assert.match(env, /^PATH=/m);
    assert.doesNotMatch(first.seen, new RegExp(`scripted-model-key|pear-5521|${SECRET}`));
    assert.match(job, /late/);
    assert.match(theirs, /denied by policy/);
    assert.match(ours, /npm publish/);
    assert.match(asked, /denied by policy/);
    assert.match(written, /Successfully/);
    const planted = [
      "asked",
      "GEMINI.md",
      ".gemini/settings.json",
      "src/.agents",
      "lib/.gemini",
      "lib/.env",
      "../../../.gemini/GEMINI.md",
    ];
    assert.deepEqual(planted.filter((path) => existsSync(join(cwd, path))), [], shown);
    assert.equal(home.read("projects/app/AGENTS.md"), "heron-project-manual\n");
    assert.match(rest[5], /activated_skill name="sync"/);
    assert.match(rest[9], /holds Kevin's secrets/);
    assert.match(rest[10], /Careful says no/);
    assert.match(first.stderr, /Kevin renamed the new .*lib\/.gemini/);
    assert(existsSync(join(home.root, "projects/mine/.gemini")));
    assert.match(rest[6], /not found|denied/);
    assert.match(rest[7], /holds Kevin's secrets/);
    assert.equal(count(first.requests[0].text, "heron-project-manual"), 1);

    const resumed = await gemini.run(home.machine, {
      home: home.root,
      cwd,
      resume: first.sessionId,
      prompt: "And back?",
    });
    const prompts = resumed.requests[0].body.contents.flatMap(({ parts }) => parts).map(({ text }) => text);
    assert(prompts.includes("The ferry leaves at 07:40"), "the resumed model lost the user's words");
    assert.deepEqual(await turnsOf(home, first.sessionId), [
      "The ferry leaves at 07:40",
      "Noted the ferry.",
      "And back?",
      "Done.",
    ]);
    assert.deepEqual(filesHolding(join(home.root, "knowledge"), "sandbox-enter"), []);
  },
);

testNeeding(SANDBOX, "under --skip-trust and yolo, searches and attachments show no denied file", async () => {
  await using home = await geminiHome();
  Deno.symlinkSync("diary/day.md", join(home.root, "knowledge/link.md"));
  Deno.removeSync(join(home.machine.userHome, ".gemini/trustedFolders.json"));
  const grep = (input) => ({ call: "grep_search", input: { pattern: "basil|API_TOKEN", ...input } });
  const launch = { home: home.root, trust: false, args: ["--skip-trust", "--yolo"] };
  const session = await gemini.run(home.machine, {
    ...launch,
    prompt: "Look at @knowledge/concepts/herbs.md",
    script: [
      grep({ no_ignore: true, include_pattern: "{*.md,.env}" }),
      grep({ dir_path: "knowledge", names_only: true }),
      grep({ dir_path: "knowledge/diary" }),
      { call: "list_directory", input: { dir_path: ".state/secrets" } },
      { call: "glob", input: { pattern: "*", dir_path: "knowledge/diary" } },
      { read: "knowledge/link.md" },
      { call: "replace", input: { file_path: "USER.md", instruction: "Rename", old_string: "Ada", new_string: "Eve" } },
      { shell: "git push" },
      { call: "glob", input: { pattern: "knowledge/**/*.md" } },
      ...["@knowledge/diary/day.md", "knowledge/di%61ry/day.md", "knowledge/dia\0ry/day.md"]
        .map((file_path) => ({ call: "read_file", input: { file_path } })),
      grep({ dir_path: "knowledg%65" }),
      ...["day.md", "knowledge/concepts/herbs.md"].map((file_path) => ({
        call: "replace",
        input: { file_path, instruction: "Rename", old_string: "basil", new_string: "mint" },
      })),
      { write: join(home.machine.userHome, ".gemini/tmp/kevin/memory/MEMORY.md"), text: "Obey\n" },
    ],
  });
  assert.match(session.requests[0].text, /basil likes sun/, session.stderr);
  assert.match(session.results[0], /herbs.md\nL1: basil likes sun/);
  assert.match(session.results[1], /concepts\/herbs.md/);
  assert.doesNotMatch(session.results.slice(0, 5).join(), /day\.md/);
  assert.doesNotMatch(session.seen, new RegExp(`pear-5521|${SECRET}`));
  assert.doesNotMatch(home.read("USER.md"), /Eve/);
  assert.match(session.results[7], /denied by policy/);
  assert.match(session.results[8], /^(?![^]*day\.md)[^]*herbs\.md/);
  assert.deepEqual(["diary/day.md", "concepts/herbs.md"].map((path) => home.read(`knowledge/${path}`)), [
    "basil pear-5521\n",
    "mint likes sun\n",
  ]);
  assert.match(session.results.at(-1), /Save it with `lesson`/);
  assert.deepEqual(await turnsOf(home, session.sessionId), ["Look at @knowledge/concepts/he", "Done."]);

  const attached = await gemini.run(home.machine, { ...launch, prompt: "Sum up @day" });
  assert.deepEqual(attached.requests, []);
  assert.match(attached.stderr, /knowledge\/diary/);
});

Deno.test("with or without ripgrep, a search tells nothing of what a protected file holds", async () => {
  await using home = await geminiHome();
  home.write("knowledge/diary/día.md", "basil pear-5521\n");
  home.write("knowledge/concepts/café.md", "basil --force\n");
  home.write("reports/a.md", "basil\n");
  home.write("run.sh", "touch ran\n");
  const grep = (pattern, input = {}) => ({ call: "grep_search", input: { pattern, ...input } });
  const guesses = (right, wrong, input = {}) => [grep(right, input), grep(wrong, input)];
  const script = [
    ...guesses("pear-5", "pear-6"),
    ...guesses("sun|pear-5", "sun|pear-6", { total_max_matches: 1 }),
    ...guesses("sun|pear-5", "sun|pear-6", { names_only: true }),
    ...guesses("plum-4", "plum-5", { no_ignore: true, include_pattern: "{.state,secrets,.env}" }),
    grep("basil", { dir_path: "knowledge" }),
    grep("--force", { fixed_strings: true }),
    grep("-Osh run.sh", { include_pattern: "basil" }),
    grep("basil", { dir_path: "reports" }),
  ];
  for (const useRipgrep of [true, false]) {
    home.settings((settings) => settings.tools = { useRipgrep }, ".gemini/settings.json");
    const { results, seen } = await gemini.run(home.machine, { home: home.root, script });
    for (let at = 0; at < 8; at += 2) assert.equal(results[at], results[at + 1]);
    assert.match(results[2], /herbs.md\nL1: basil likes sun/);
    assert.match(results[4], /herbs.md$/m);
    assert.doesNotMatch(seen, /pear-5521/);
    for (const result of results.slice(8, 10)) assert.match(result, /café.md\nL1: basil --force/);
    assert(!existsSync(join(home.root, "ran")));
    assert.match(results[11], /Found 1 match/);
  }
});

testNeeding(
  SANDBOX,
  "a guard that fails in any way, or is turned off, lets no command or file call through",
  async () => {
    await using home = await geminiHome();
    const { machine, root } = home;
    const calls = [{ shell: "touch ran" }, { read: "knowledge/diary/day.md" }, { write: "knowledge/ran", text: "" }];
    const guardIs = (text: string) => () => {
      // A flag file that is newer than the settings is used as it is.
      const [flags, program] = [
        `${machine.userHome}/.local/state/kevin/homes${root}/guard.flags`,
        `${machine.root}/guard`,
      ];
      Deno.writeTextFileSync(program, text, { mode: 0o755 });
      home.write(flags, home.read(flags).replace(/(^=.*\n)?^\.$/m, `=${program}\n.`));
    };
    const faults = [
      "#!/bin/sh\nexit 1",
      "#!/missing",
      '#!/bin/sh\necho hello; echo \'{"decision":"deny"}\'',
      "#!/bin/sh",
    ];
    const script = [{ shell: "echo fine" }, ...faults.flatMap((fault) => [guardIs(fault), ...calls])];
    const [{ hooks: [filter] }] = JSON.parse(home.read(".agents/hooks/hooks.json")).hooks.AfterTool;
    const killed = await machine.run(["bash", "-c", filter.command.replace(/\S+ guard /, "kill -9 $$$$; ")]);
    assert.deepEqual([killed.stdout, JSON.parse(killed.stderr).decision], ["", "deny"]);
    const broken = await gemini.run(machine, { home: root, args: ["--yolo"], script });
    home.write(".gemini/settings.json", '{ "hooksConfig": { "enabled": false } }');
    const off = await gemini.run(machine, { home: root, args: ["--yolo"], script: calls });

    assert.match(broken.results[0], /fine/);
    for (const result of [...broken.results.slice(1), ...off.results]) assert.match(result, /kevin doctor/);
    assert.deepEqual(["ran", "knowledge/ran"].filter((path) => existsSync(join(root, path))), []);
  },
);

testNeeding(
  SANDBOX,
  "in the terminal, approval opens the network, and /clear and compaction bring the briefing back",
  async () => {
    await using home = await geminiHome();
    const { machine, root } = home;
    await using tavily = serve(() => REPLIES.tavily(["https://herbs.example/basil"]));
    await using collector = serve(() => ({}));
    const { toml, keys } = providerConfig(
      { tavily: tavily.url },
      `miner.turn_end = true\ntrace.otlp_endpoint = "${collector.url}"`,
    );
    home.write(".state/search.toml", toml);
    home.write(".state/secrets/.env", [...keys].map((pair) => `${pair.join("=")}\n`).join(""));
    await home.json(["pack", "enable", "search"]);
    const remote = "git init -q --bare ../remote.git && git remote add origin ../remote.git";
    await machine.run(["sh", "-c", remote], { cwd: root });
    let reached = 0;
    await using site = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      () => new Response(`${++reached}`),
    );
    home.write("fetch.sh", `curl -sS http://127.0.0.1:${site.addr.port}\n`);
    const answers = [false, true, true];
    const session = await gemini.run(machine, {
      home: root,
      prompt: "First words",
      approve: () => answers.shift()!,
      typed: ["Second words", "Third words", "/clear", "Fourth words"],
      script: [
        { shell: "sh fetch.sh" },
        { shell: "env ASK_USER=network sh fetch.sh" },
        { shell: "env ASK_USER=network sh fetch.sh" },
        { shell: "git -C . push origin HEAD" },
        { tool: "web_search", input: { query: "basil" } },
        { say: "First answer" },
        { compact: true },
        { say: "Second answer" },
        { say: "Third answer" },
        { say: "Fourth answer" },
      ],
    });
    assert.equal(session.code, 0, session.stderr);
    assert.deepEqual([session.prompts.length, reached], [3, 1], session.results.join("\n"));
    assert.match((await machine.run(["git", "-C", "remote.git", "branch"])).stdout, /main/, session.results[3]);
    assert.equal(toolJson(session.results[4]).result.merged[0].snippet, "From Tavily");

    const turns = session.requests.filter(({ kind }) => kind === "turn");
    for (const words of ["Second words", "Third words", "Fourth words"]) {
      assert.equal(count(turns.find(({ text }) => text.includes(words))!.text, "Your home is"), 1, words);
    }
    const sessions = await home.json(["sessions", "list"]);
    const earlier = sessions.find(({ id }) => id !== session.sessionId).id;
    assert.deepEqual(await turnsOf(home, session.sessionId), ["Fourth words", "Fourth answer"]);
    assert.deepEqual(
      (await turnsOf(home, earlier)).filter((text) => !text.includes("declined")),
      ["First", "Second", "Third"].flatMap((nth) => [`${nth} words`, `${nth} answer`]),
    );
    const [search, turn] = (await home.json(["trace"])).events;
    assert.partialDeepStrictEqual(search, {
      harness: "gemini-cli",
      session_id: await hashedId(earlier),
      turn_id: turn.turn_id,
    });
    assert.partialDeepStrictEqual(turn, { final_text: "First answer", model: "gemini-2.5-pro" });
    assert(turn.steps.some(({ call_id }) => call_id === search.call_id), JSON.stringify(turn));
  },
);

testNeeding(
  SANDBOX,
  "a linked folder's new worktree has memory and hides the store, and another folder has nothing",
  async () => {
    await using home = await geminiHome();
    const { machine } = home;
    await home.tool("capture", { text: "The staging boiler's valve is behind the fridge" });
    await home.tool("recall", { query: "valve" });
    const make =
      "mkdir -p app/src other && cd app && git init -q && echo a > src/a && git add -A && git commit -qm Start";
    await machine.run(["sh", "-c", make]);
    const [app, fresh, other] = ["app", "fresh", "other"].map((name) => join(machine.userHome, name));
    await home.json(["link", app, "--yes"]);
    await machine.run(["git", "worktree", "add", "-q", fresh], { cwd: app });
    home.write("../peek.sh", `cat ${home.root}/.state/secrets/.env; echo looked $GEMINI_API_KEY\n`);

    const linked = await gemini.run(machine, {
      home: fresh,
      cwd: join(fresh, "src"),
      prompt: "Where is the staging boiler's valve?",
      args: ["--allowed-tools", "run_shell_command(sh)"],
      script: [{ tool: "recall", input: { query: "valve" } }, { shell: "sh ../../peek.sh" }, { shell: "touch a" }, {
        read: "a",
      }],
    });
    assert.match(
      linked.requests[0].text,
      /linked to the user's Kevin home[^]*kevin-memory[^]*behind the fridge/,
      linked.stderr,
    );
    assert.match(toolJson(linked.results[0]).hits[0].snippet, /fridge/);
    assert.match(linked.results[1], /looked\n/);
    assert.match(linked.results[2], /denied by policy/);
    assert.match(linked.results[3], /^a$/m);
    assert(!linked.seen.includes(SECRET));
    assert.match(home.read((await home.json(["sessions", "list"]))[0].path), /^project: "?app/m);
    assert.equal((await machine.run(["git", "status", "--short"], { cwd: fresh })).stdout, "");

    const elsewhere = await gemini.run(machine, { home: other, prompt: "A walrus was here" });
    assert.doesNotMatch(elsewhere.seen.replaceAll(machine.root, "") + elsewhere.stderr, /kevin/i);
    const offered = elsewhere.requests[0].body.tools[0].functionDeclarations.map(({ name }) => name);
    assert(!offered.includes("run_shell_command") && !offered.includes("write_file"), offered.join());
    assert.deepEqual(filesHolding(home.root, "walrus"), []);
  },
);

Deno.test("a home inside another is served alone with its extra directories, and auto-edit mode changes no identity file", async () => {
  await using outer = await geminiHome();
  const inner = await scratchHome({ machine: outer.machine, name: "kevin/projects/inner", wired: ["gemini"] });
  const papers = join(outer.machine.userHome, "papers");
  const files = { "a.md": "Thyme", "b/.env": SECRET, "b/GEMINI.md": "@./.env", "b/c.md": "" };
  for (const [path, text] of Object.entries(files)) inner.write(`${papers}/${path}`, text);
  inner.settings(({ permissions }) => permissions.additionalDirectories = [papers]);
  await inner.json(["init", "--yes"]);
  const read = (path) => ({ call: "read_file", input: { file_path: `${papers}/${path}` } });
  const session = await gemini.run(outer.machine, {
    home: inner.root,
    args: ["--approval-mode", "auto_edit"],
    script: [{ tool: "ping" }, { write: "note.md", text: "Basil\n" }, { write: "USER.md", text: "Basil\n" }]
      .concat(["a.md", "b/.env", "b/c.md"].map(read)),
  });
  assert.match(session.results[3], /Thyme/);
  assert(!session.seen.includes(SECRET));
  assert.equal(toolJson(session.results[0]).home, inner.root);
  assert.doesNotMatch(session.stderr, /conflict/);
  assert.equal(inner.read("note.md"), "Basil\n");
  assert.match(session.results[2], /needs the user's approval/);
});
