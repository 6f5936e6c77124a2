import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { filesHolding, scratchHome } from "../../support/home.ts";
import { codex } from "../../support/hosts.ts";
import { scratchMachine } from "../../support/machine.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";

testNeeding(
  SANDBOX,
  "a first codex cannot read the store, and without its profile runs no command near a key",
  async () => {
    await using home = await scratchHome({ hasSkills: false });
    home.write("read.sh", "cat .state/secrets/.env; echo script-ran");
    const run = async (options) =>
      (await codex.run(home.machine, { home: home.root, script: [{ shell: "sh read.sh" }], ...options })).results[0];
    const dropped = { args: ["-s", "workspace-write"] };
    const storeKey = () => home.write(".state/secrets/.env", "API_TOKEN=plum-4417\n");

    storeKey();
    const first = await run({ trust: false });
    assert.match(first, /script-ran/);
    assert.doesNotMatch(first, /plum/);

    home.write(".state/secrets/.env", "# No key yet\n");
    const script = [{ shell: "sh read.sh" }, storeKey, { shell: "sh read.sh" }];
    const { results } = await codex.run(home.machine, { home: home.root, script, ...dropped });
    assert.match(results[0], /script-ran/);
    assert.match(results[1], /without the home's sandbox[^]*run `codex` in the home without `-s`/);
    assert.match(await run({ args: ["--approve-for-me"] }), /without the home's sandbox/);
  },
);

testNeeding(SANDBOX, "an approved command gets the network, and no other does", async () => {
  await using home = await scratchHome({ hasSkills: false });
  const requests = [];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    requests.push(new URL(request.url).pathname);
    return new Response("", { status: 404 });
  });
  const url = `http://127.0.0.1:${server.addr.port}`;
  const remotes = `git remote add origin ${url}/pushed && git remote add ssh git@127.0.0.1:a && ` +
    "git commit -q --allow-empty -m Start";
  await home.machine.run(["sh", "-c", remotes], { cwd: home.root });
  home.write("fetch.js", "await fetch(process.argv[2]).catch(() => {}); export {}");
  const withNetwork = (cmd) => ({
    call: "exec_command",
    input: {
      cmd,
      yield_time_ms: 30_000,
      sandbox_permissions: "with_additional_permissions",
      additional_permissions: { network: { enabled: true } },
    },
  });
  const session = await codex.run(home.machine, {
    home: home.root,
    approve: true,
    script: [
      { shell: "git push origin HEAD" },
      { shell: "npm install", escalate: true },
      withNetwork("git push ssh HEAD"),
      withNetwork("git push origin HEAD"),
      withNetwork(`node fetch.js ${url}/approved`),
      { shell: `node fetch.js ${url}/unasked` },
    ],
  });
  for (const refusal of session.results.slice(0, 2)) {
    assert.match(refusal, /needs the network.*with_additional_permissions/);
  }
  assert.match(session.results[2], /ssh-agent/);
  assert.equal(session.prompts.length, 2);
  assert.deepEqual(requests, ["/pushed/info/refs", "/approved"]);
});

testNeeding(SANDBOX, "a new deny holds at once and from the next launch, and a new grant waits for init", async () => {
  await using home = await scratchHome({ hasSkills: false });
  home.write("knowledge/diary/day.md", "quince-3310\n");
  home.write("../code/a.txt", "");
  home.write("read.sh", "cat knowledge/diary/day.md; echo script-ran");
  home.settings(({ permissions }) => {
    permissions.deny.push("Read(/knowledge/diary/**)", "WebSearch");
    permissions.additionalDirectories = ["~/code"];
  });
  const script = [{ shell: "sh read.sh" }, { shell: "cat knowledge/diary/day.md" }, { shell: "cat read.sh" }];

  const first = await codex.run(home.machine, { home: home.root, script });
  const second = await codex.run(home.machine, { home: home.root, script });

  assert.match(first.results[0], /restart the session/);
  assert.match(first.results[2], /script-ran/);
  assert.match(second.results[0], /script-ran/);
  assert.doesNotMatch(first.seen + second.seen, /quince/);
  assert.match(home.read(".codex/config.toml"), /web_search = "disabled"/);
  assert.doesNotMatch(home.read(".codex/config.toml"), /\/code" = true/);

  home.settings(({ permissions }) => permissions.deny.splice(-2));
  await home.json(["init", "--yes"]);
  assert.deepEqual(filesHolding(home.root, "diary", /^knowledge|read\.sh|^\.state\/(cache|local|logs)/), []);
});

testNeeding(
  SANDBOX,
  "codex starts with a protected file missing or newly linked, and is given its instructions",
  async () => {
    await using home = await scratchHome({ hasSkills: false });
    home.write("../dotfiles/netrc", "dummy-7731\n");
    Deno.symlinkSync("dotfiles/netrc", join(home.machine.userHome, ".netrc"));
    Deno.removeSync(join(home.root, "SOUL.md"));
    home.write("AGENTS.override.md", "my-own-manual\n");
    home.write("projects/app/AGENTS.md", "the-project-manual\n");
    home.write("projects/app/read.sh", "cat ~/.netrc; echo script-ran");
    const options = { home: home.root, cwd: join(home.root, "projects/app"), script: [{ shell: "sh read.sh" }] };

    const [first, second] = [await codex.run(home.machine, options), await codex.run(home.machine, options)];

    assert.match(first.seen, /my-own-manual[^]*the-project-manual/, first.stderr);
    assert.doesNotMatch(first.seen + second.seen, /dummy-7731|# Operating manual/);
    assert.match(second.results[0], /script-ran/);
  },
);

Deno.test("set-up records the folder's trust, and uninstall takes back only that", async (test) => {
  await using machine = await scratchMachine();
  await using home = await scratchHome({ machine });
  const config = "../.codex/config.toml";
  const entry = (level) => `[projects."${home.root}"]\ntrust_level = "${level}"\n`;
  assert.equal(home.read(config), entry("trusted"));
  await home.json(["uninstall", "--yes"]);
  assert(!existsSync(join(home.root, config)));

  const later = '\n[hooks.state.a]\ntrusted_hash = "b"\n';
  const cases = [
    ["CRLF, a BOM and no last newline", '\uFEFF# mine\r\nmodel   = "a"', /trust +this folder/],
    ["already trusted", entry("trusted"), /^(?![^]*trust +this folder)/],
    ["marked untrusted", entry("untrusted"), /marks it as untrusted/],
    ["an inline table", "projects = { a = {} }\n", /none can be added/],
  ];
  for (const [name, text, shown] of cases) {
    await test.step(name, async () => {
      home.write(config, text);
      const ran = await home.kevin(["init", "--yes", "--with", "codex"]);
      assert.match(ran.stdout + ran.stderr, shown);
      const read = () =>
        new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(join(home.root, config)));
      assert(read().startsWith(text));
      home.write(config, read() + later);
      await home.json(["uninstall", "--yes"]);
      assert.equal(read(), text + later);
    });
  }
});
