import assert from "assert";
import { join } from "path";
import { homeChecks } from "../../../operations/doctor/home_checks.ts";
import { eventually } from "../../support/eventually.ts";
import { filesHolding, KEVIN, scratchHome } from "../../support/home.ts";
import { claude } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";

const AGENT = join(KEVIN, "../agent");
const VALUE = "damson-7731-orchard";

Deno.test("a key is stored from stdin, listed by name and removed, and its value is never printed", async () => {
  await using home = await scratchHome();
  const runs = [
    [0, await home.kevin(["secret", "set", "SHOP_KEY", "--json"], { stdin: `${VALUE}\r\n` })],
    [2, await home.kevin(["secret", "set", "OTHER", VALUE])],
    [2, await home.kevin(["secret", "set", `OTHER=${VALUE}`])],
    [2, await home.kevin(["secret", "set", "EMPTY"], { stdin: "\n" })],
    [1, await home.kevin(["secret", "remove", "OTHER"])],
    [0, await home.kevin(["secret", "list"])],
  ];
  for (const [code, ran] of runs) {
    assert.equal(ran.code, code, ran.stderr);
    assert(!(ran.stdout + ran.stderr).includes(VALUE));
  }
  assert.equal(home.read(".state/secrets/.env"), `SHOP_KEY=${VALUE}\n`);
  assert.equal(Deno.statSync(join(home.root, ".state/secrets/.env")).mode & 0o777, 0o600);
  assert.deepEqual(await home.json(["secret", "list"]), ["SHOP_KEY"]);
  await home.json(["secret", "remove", "SHOP_KEY"]);
  assert.deepEqual(await home.json(["secret", "list"]), []);
});

testNeeding(
  ["tmux"],
  "at a terminal a value is not echoed, a pasted one is kept whole, and Ctrl-C stores nothing",
  async () => {
    await using home = await scratchHome();
    const tmux = async (...args) =>
      (await home.machine.run(["tmux", "-f", "/dev/null", "-S", `${home.machine.root}/tmux`, ...args], {
        cwd: home.root,
      })).stdout;
    await using cleanup = new AsyncDisposableStack();
    cleanup.defer(() => tmux("kill-server"));
    const enter = async (name, command, key) => {
      let screen = "";
      const shows = (pattern) =>
        eventually(async () => pattern.test(screen = await tmux("capture-pane", "-p", "-t", name)), () => screen);
      await tmux("new-session", "-d", "-s", name, `'${KEVIN}' ${command}; echo "ended $?"; cat`);
      await shows(/The (value|token)/);
      await tmux("set-buffer", "-b", name, `${VALUE}\nline-two`, ";", "paste-buffer", "-p", "-b", name, "-t", name);
      await tmux("send-keys", "-t", name, "x", "BSpace");
      await tmux("send-keys", "-t", name, key);
      await shows(/ended \d/);
      assert.doesNotMatch(screen, /damson|orchard/);
      return Number(/ended (\d+)/.exec(screen)[1]);
    };
    const both = (name, key) =>
      Promise.all([enter(`key-${name}`, "secret set SHOP_KEY", key), enter(`account-${name}`, "account set", key)]);

    assert.deepEqual(await both("stopped", "C-c"), [1, 1]);
    assert.deepEqual(filesHolding(home.root, VALUE), []);
    assert.deepEqual(await both("given", "Enter"), [0, 0]);
    assert.deepEqual(filesHolding(home.root, VALUE).sort(), [".state/secrets/.env", ".state/secrets/.env.claude.json"]);
    assert.equal(home.read(".state/secrets/.env"), `SHOP_KEY="${VALUE}\\nline-two"\n`);
    assert(home.read(".state/secrets/.env.claude.json").includes(`"${VALUE}line-two"`));
  },
);

Deno.test("a new secret's earlier appearances are shown, and redacted only on a yes", async () => {
  await using home = await scratchHome();
  const { path } = await home.tool("capture", { text: `The shop uses ${VALUE} for now` });
  const shown = await home.kevin(["secret", "set", "SHOP_KEY"], { stdin: VALUE });
  assert.equal(shown.code, 0);
  assert.match(shown.stdout, /already in:\n +knowledge\/raw\/inbox/);
  assert(!shown.stdout.includes(VALUE), shown.stdout);
  assert(home.read(path).includes(VALUE));
  await home.json(["secret", "set", "SHOP_KEY", "--yes"], { stdin: VALUE });
  assert.deepEqual(filesHolding(home.root, VALUE), [".state/secrets/.env"]);
});

Deno.test("a new secret leaves the derived views at once, and a file that still holds it is named", async () => {
  await using home = await scratchHome();
  await home.tool("task_create", { project: "shop", title: `Rotate ${VALUE}`, description: `Was ${VALUE}.` });
  home.write(`knowledge/concepts/about-${VALUE}.md`, "No title.");
  home.write("knowledge/concepts/pin-4821.md", "# PIN: 4821");
  await home.tool("report_write", { title: `About ${VALUE}`, body: "Text." });
  await home.tool("dashboard");
  home.write("knowledge/scan.pdf", `\0${VALUE}`);
  await home.json(["secret", "set", "SHOP_KEY"], { stdin: VALUE });
  const views = ["knowledge/index.md", "projects/TASKS.md", "reports/index.md", "reports/dashboard.html"];
  assert.deepEqual(views.filter((path) => /damson|4821/.test(home.read(path))), []);
  assert.match(home.read("knowledge/index.md"), /- PIN: \[redacted\]/);
  const found = async (text) => (await home.tool("task_query", { text })).total;
  assert.deepEqual([await found("was"), await found("damson-7")], [1, 0]);
  const { stdout } = await home.kevin(["secret", "set", "SHOP_KEY", "--yes"], { stdin: VALUE });
  assert.match(stdout, /Stored SHOP_KEY.\n.*still hold it:\n {2}knowledge\/scan.pdf\n$/);
});

Deno.test("the banner and the doctor name an unreadable line of the store by its number", async () => {
  await using home = await scratchHome();
  home.write(".state/secrets/.env", `A_KEY="a"#work\nSHOP_KEY="${VALUE}\n`);
  const start = await home.kevin(["session-start", "--hook-protocol=claude"], { stdin: "{}" });
  const store = homeChecks(home.root, []).find(({ name }) => name === "secret store");
  for (const said of [JSON.parse(start.stdout).systemMessage, JSON.stringify(await store.run())]) {
    assert.match(said, /Cannot read line 2 of \.state\/secrets\/\.env/);
    assert(!said.includes(VALUE));
  }
});

testNeeding(
  SANDBOX,
  "two homes send two tokens, no API key, helper or provider takes over, and a session on another account is told",
  async () => {
    await using work = await scratchHome({ name: "work" });
    const { machine } = work;
    const play = await scratchHome({ machine, name: "play" });
    const key = { ANTHROPIC_API_KEY: "a-key-in-the-users-settings" };
    // With no resource named, a session on this provider would fail before it made a request.
    const provider = { CLAUDE_CODE_USE_FOUNDRY: "1", CLAUDE_CODE_SKIP_FOUNDRY_AUTH: "1" };
    work.write(
      "../.claude/settings.json",
      JSON.stringify({ apiKeyHelper: "echo a-key-from-a-helper", env: { ...key, ...provider } }),
    );
    const args = ["--output-format", "stream-json", "--verbose"];
    for (const [name, home] of Object.entries({ work, play })) {
      await home.json(["account", "set"], { stdin: `sk-ant-oat01-${name}\n` });
      if (home === play) {
        // This is the file as 0.1.0 wrote it.
        const env = { CLAUDE_CODE_OAUTH_TOKEN: "sk-ant-oat01-play", AGENT_SUBSCRIPTION: name, ANTHROPIC_API_KEY: "" };
        home.write(".state/secrets/.env.claude.json", JSON.stringify({ env }));
        await home.json(["upgrade"]);
      }
      const session = await claude.run(machine, {
        home: home.root,
        cwd: join(home.root, "projects"),
        launcher: [AGENT],
        args,
        script: [{ shell: "env" }],
      });
      const { authorization, "x-api-key": key } = session.requests[0].headers;
      assert.deepEqual([authorization, key], [`Bearer sk-ant-oat01-${name}`, undefined]);
      assert.match(session.results[0], /AGENT_SUBSCRIPTION=/);
      assert.doesNotMatch(session.seen, /sk-ant-oat01/);
      assert.match(session.stderr, /ignoring ANTHROPIC_API_KEY/);
      assert.doesNotMatch(session.stdout, /this home's account/);
    }
    const onCloud = await work.kevin(["session-start", "--hook-protocol=claude"], { stdin: "{}", env: provider });
    assert.match(JSON.parse(onCloud.stdout).systemMessage, /CLAUDE_CODE_USE_FOUNDRY is set, so .* not billed/);
    work.write("../.claude/settings.json", JSON.stringify({ env: key }));
    const direct = await claude.run(machine, { home: work.root, args });
    assert.match(direct.stdout, /not billed to this home's account/);
    // The second is what `agent --settings other.json` leaves.
    for (const env of [{}, { KEVIN_ACCOUNT: `${work.root}/.state/secrets/.env.claude.json` }]) {
      const start = await work.kevin(["session-start", "--hook-protocol=claude"], { stdin: "{}", env });
      assert.match(JSON.parse(start.stdout).systemMessage, /not using this home's account/);
    }
  },
);

Deno.test("agent passes its arguments and exit status through, with no account too", async () => {
  await using home = await scratchHome();
  Deno.writeTextFileSync(join(home.machine.root, "bin/claude"), '#!/bin/sh\nprintf "[%s]" "$@"\nexit 7\n', {
    mode: 0o755,
  });
  const run = () => home.machine.run([AGENT, "-p", "a b", ""], { cwd: home.root });
  assert.deepEqual(await run(), { code: 7, stdout: "[-p][a b][]", stderr: "" });
  await home.json(["account", "set", "my work"], { stdin: "sk-ant-oat01-x" });
  assert.equal((await run()).stdout, `[--settings][${home.root}/.state/secrets/.env.claude.json][-p][a b][]`);
  assert.equal(JSON.parse(home.read(".state/secrets/.env.claude.json")).env.AGENT_SUBSCRIPTION, "my work");
});
