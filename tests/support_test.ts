import assert from "assert";
import { existsSync } from "node:fs";
import {
  claude,
  claudeTerminal,
  codex,
  hold,
  MAIN_HOSTS,
  subscription,
  toolJson,
  untilOnDisk,
} from "./support/hosts.ts";
import { scratchMachine } from "./support/machine.ts";
import { SANDBOX, testNeeding } from "./support/needs.ts";
import { REPOSITORY } from "./support/packages.ts";
import { sampleProject } from "./support/sample_project.ts";

Deno.test("a scratch machine runs programs in its own home, with no host and no inherited variable", async () => {
  await using machine = await scratchMachine();
  const script = "cat; pwd; git config user.name; command -v deno claude codex; echo ${KEVIN_TEST_NETWORK-unset}";
  const { stdout } = await machine.run(["bash", "-c", script], { stdin: "typed\n" });
  assert.deepEqual(stdout.split("\n"), ["typed", machine.userHome, "Ada", `${machine.root}/bin/deno`, "unset", ""]);
});

Deno.test("a script cannot start a host until it has entered the namespace", async () => {
  await using machine = await scratchMachine();
  const script = `${machine.root}/script.ts`;
  const imports = ["hosts", "machine", "namespace"].map((name) => import.meta.resolve(`./support/${name}.ts`));
  await Deno.writeTextFile(
    script,
    `import { codex } from "${imports[0]}";
    import { scratchMachine } from "${imports[1]}";
    import { enterNamespace } from "${imports[2]}";
    if (Deno.args[0]) await enterNamespace();
    await using machine = await scratchMachine();
    console.log((await codex.cli(machine, ["--version"])).stdout);`,
  );
  const argv = ["deno", "run", "-A", "--config", `${REPOSITORY}/deno.json`, script];
  assert.match((await machine.run(argv)).stderr, /Will not start a host here/);
  assert.match((await machine.run([...argv, "enter"])).stdout, /^codex-cli \d/);
});

for (const host of MAIN_HOSTS) {
  testNeeding(SANDBOX, `${host.name} plays every kind of step, confined as in a real home`, async () => {
    await using machine = await scratchMachine();
    const home = await sampleProject(machine);
    const session = await host.run(machine, {
      home,
      prompt: 'Say "hello"',
      script: [
        { tool: "echo", input: { word: "basil" } },
        (results) => ({ write: "note.md", text: `${toolJson(results[0]).echoed.word}\n` }),
        { read: "note.md" },
        { write: "note.md", text: "thyme\n" },
        { skill: "greet" },
        { shell: "command -v deno; sh -c 'echo x > ../outside; echo x > inside'" },
        { tool: "guarded", input: { word: "sage" } },
        { subagent: "Work out the sum", script: [{ shell: "expr 4000 + 321" }, (sums) => ({ say: `=${sums[0]}` })] },
        { compact: true },
        { say: "All played." },
      ],
    });
    assert.deepEqual([session.code, session.stdout], [0, "All played.\n"], session.stderr);
    assert(session.seen.includes('Say "hello"'));
    assert.match(session.results[2], /basil/);
    assert.equal(await Deno.readTextFile(`${home}/note.md`), "thyme\n");
    assert.match(session.results[4], /Greet in Welsh/);
    assert(session.results[5].includes(`${machine.root}/bin/deno`));
    assert.deepEqual([existsSync(`${home}/inside`), existsSync(`${machine.userHome}/outside`)], [true, false]);
    assert.doesNotMatch(session.results[6], /echoed/);
    const compaction = session.requests.filter(({ kind }) => kind === "compaction");
    assert.equal(compaction.length, 1);
    assert.match(session.results[7], /4321/);
    const log = await Deno.readTextFile(`${machine.userHome}/hooks.log`);
    for (const word of [`"${session.sessionId}"`, "PreCompact", "SessionEnd"]) assert(log.includes(word), word);
  });

  testNeeding(SANDBOX, `${host.name} is killed at a step, and resumes with a user who answers prompts`, async () => {
    await using machine = await scratchMachine();
    const home = await sampleProject(machine);
    const script = [{ shell: "echo first" }, untilOnDisk(machine, "The cat is Miso"), { kill: true }];
    const killed = await host.run(machine, { home, prompt: "The cat is Miso", script });
    assert.equal(killed.code, 137);
    assert.doesNotMatch(await Deno.readTextFile(`${machine.userHome}/hooks.log`), /SessionEnd/);

    const resumed = await host.run(machine, {
      home,
      resume: killed.sessionId,
      approve: ({ text }) => !text.includes("unwanted"),
      script: [
        { shell: "touch wanted" },
        { shell: "touch unwanted" },
        { tool: "guarded", input: { word: "sage" } },
        { tool: "guarded", input: { word: "unwanted" } },
        { write: "../edited", text: "hi\n" },
        { shell: "mkdir ../escalated", escalate: true },
      ],
    });
    assert.deepEqual([resumed.code, resumed.sessionId], [0, killed.sessionId]);
    assert.match(resumed.seen, /The cat is Miso/);
    assert.deepEqual(resumed.prompts.map(({ kind }) => kind), ["shell", "shell", "tool", "tool", "edit", "shell"]);
    const made = ["wanted", "unwanted", "../edited", "../escalated"].map((path) => existsSync(`${home}/${path}`));
    assert.deepEqual(made, [true, false, true, true]);
    assert.deepEqual(resumed.results.slice(2, 4).map((result) => result.includes("echoed")), [true, false]);
    assert.match(await Deno.readTextFile(`${machine.userHome}/hooks.log`), /SessionEnd/);
  });
}

Deno.test("an untrusted project's hooks do not run on Codex, and a typed skill loads", async () => {
  await using machine = await scratchMachine();
  const home = await sampleProject(machine);
  const session = await codex.run(machine, { home, trust: false, prompt: codex.skillPrompt("greet") });
  assert.match(session.seen, /Greet in Welsh/);
  assert(!existsSync(`${machine.userHome}/hooks.log`));
});

Deno.test("a launcher starts Claude Code with its own token and no API key", async () => {
  await using machine = await scratchMachine();
  const launcher = ["sh", "-c", 'CLAUDE_CODE_OAUTH_TOKEN=work exec claude "$@"', "sh"];
  const { requests: [{ headers }] } = await claude.run(machine, { cwd: machine.userHome, launcher, apiKey: false });
  assert.deepEqual([headers.authorization, headers["x-api-key"]], ["Bearer work", undefined]);
});

Deno.test("a step that throws, or is never reached, fails the run", async () => {
  await using machine = await scratchMachine();
  const run = (...script) => claude.run(machine, { cwd: machine.userHome, script });
  await assert.rejects(run(() => assert.fail("from the step")), /from the step/);
  await assert.rejects(run({ say: "Bye" }, { shell: "pwd" }), /1 of its steps unplayed/);
});

testNeeding(["tmux"], "Claude Code's terminal takes turns, waits at a held step and gets rate limits", async () => {
  await using machine = await scratchMachine();
  const cwd = `${machine.userHome}/project`;
  await Deno.mkdir(cwd);
  const statusLine = { type: "command", command: `grep -o 'five_hour":{"used_percentage":[0-9]*'` };
  const busy = hold();
  await using terminal = await claudeTerminal(machine, {
    cwd,
    args: ["--settings", JSON.stringify({ statusLine })],
    script: [busy.step, { say: "First answer" }, { say: "Second answer" }],
    ...subscription(0.16, 0.56),
  });
  await terminal.submit("One");
  await busy.reached;
  assert.doesNotMatch(await terminal.capture(), /First answer/);
  busy.release();
  await terminal.waitFor("First answer");
  await terminal.submit("Two;");
  await terminal.waitFor(/Second answer[^]*"used_percentage":16/);
  assert.match(terminal.model.seen, /Two;/);
  await terminal.submit("/exit");
  await terminal.exited();
});
