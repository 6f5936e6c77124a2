import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { SETTINGS_FILES } from "../../policy/settings.ts";
import { KEVIN, snapshot } from "../support/home.ts";
import { scratchMachine } from "../support/machine.ts";
import { testNeeding } from "../support/needs.ts";
import { which } from "../support/which.ts";
import { testInEachShell } from "./shells.ts";

const call = (cwd, command) =>
  JSON.stringify({ hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } });
const guard = (home, command, options = {}) =>
  home.kevin(["guard", "--hook-protocol=claude"], { stdin: call(home.root, command), ...options });
const flagFile = (home, role) => join(home.machine.userHome, ".local/state/kevin/homes", home.root, `${role}.flags`);

testNeeding(["shellcheck"], "the scripts are POSIX, and need no temporary file", async () => {
  await using machine = await scratchMachine();
  const scripts = ["kevin", "agent", "sandbox", "set-aside", "complete"].map((name) => join(KEVIN, "..", name));
  const checked = await machine.run([which("shellcheck"), "--shell=sh", ...scripts]);
  assert.equal(checked.code, 0, checked.stdout);
  assert.doesNotMatch(Deno.readTextFileSync(KEVIN), /<<|mktemp/);
});

testInEachShell(
  "with nothing built, hooks are silent outside a home; inside one the guard blocks and the others do not",
  async (home, sh) => {
    const unbuilt = join(home.machine.root, "plugin/bin/kevin");
    Deno.mkdirSync(join(unbuilt, ".."), { recursive: true });
    Deno.copyFileSync(KEVIN, unbuilt);
    const before = snapshot(home.machine.userHome);
    for (
      const [hook, code] of Object.entries({
        "guard": 2,
        "session-start": 0,
        "session-capture": 0,
        "prompt-context": 0,
        "statusline": 0,
      })
    ) {
      const argv = [sh, unbuilt, hook, "--hook-protocol=claude"];
      assert.deepEqual(await home.machine.run(argv), { code: 0, stdout: "", stderr: "" });
      const inside = await home.machine.run(argv, { cwd: join(home.root, "knowledge") });
      assert.equal(inside.code, code);
      assert.match(inside.stderr, /task setup/);
    }
    assert.deepEqual(snapshot(home.machine.userHome), before);
  },
);

testInEachShell(
  "the home comes from --home, then the host's folder, then the current one, and never from a variable",
  async (home) => {
    const outside = home.machine.userHome;
    const guards = async (cwd, env, ...args) =>
      (await home.kevin(["guard", "--hook-protocol=claude", ...args], { cwd, env, stdin: call(home.root, "cat .env") }))
        .stdout !== "";
    assert(await guards(outside, { CLAUDE_PROJECT_DIR: outside }, "--home", "~/kevin"));
    assert(await guards(outside, { CLAUDE_PROJECT_DIR: join(home.root, "projects") }));
    assert(!await guards(home.root, { CLAUDE_PROJECT_DIR: outside }));
    assert(!await guards(outside, { KEVIN_HOME: home.root }));
    const moved = await home.kevin(["guard", "--hook-protocol=codex", `--home=${home.root}-gone`], { stdin: "{}" });
    assert.equal(moved.code, 2);
    assert.match(moved.stderr, /kevin init/);
  },
);

testInEachShell(
  "flags are kept outside the home, reused, and derived again when the settings change or they are torn",
  async (home) => {
    const stored = () => Deno.readTextFileSync(flagFile(home, "guard"));
    // Some shells compare times in whole seconds.
    for (const file of [...SETTINGS_FILES, ".state/secrets", ".git/config", ".mcp.json"]) {
      Deno.utimeSync(join(home.root, file), 1.5e9, 1.5e9);
    }
    await guard(home, "ls");
    Deno.writeTextFileSync(flagFile(home, "guard"), `${stored()}reused\n`);
    await guard(home, "ls");
    assert.match(stored(), /reused/);

    home.settings(({ permissions }) => permissions.deny.push("Read(/diary/**)"), ".claude/settings.local.json");
    await guard(home, "ls");
    assert.match(stored(), /--deny-read=.*diary/);
    home.settings(({ permissions }) => permissions.deny.push("Read(/restored/**)"), ".claude/settings.local.json");
    Deno.utimeSync(join(home.root, ".claude/settings.local.json"), 1e9, 1e9);
    await guard(home, "ls");
    assert.match(stored(), /restored/);
    Deno.writeTextFileSync(flagFile(home, "guard"), `${stored()}reused\n`);
    Deno.removeSync(join(home.root, ".claude/settings.local.json"));
    await guard(home, "ls");
    assert.doesNotMatch(stored(), /reused/);

    Deno.writeTextFileSync(flagFile(home, "guard"), stored().split("--deny-read")[0]);
    await guard(home, "ls");
    assert.match(stored(), /--deny-read/);
  },
);

testInEachShell("flags are used where they cannot be stored, and never taken from inside the home", async (home) => {
  for (const state of ["/proc/none", join(home.root, "state")]) {
    assert.match((await guard(home, "cat .env", { env: { XDG_STATE_HOME: state } })).stdout, /"deny"/);
  }
  assert(!existsSync(join(home.root, "state")));
});

testInEachShell("the flags grant a SOCKS proxy, and hold no proxy's password", async (home) => {
  const env = { all_proxy: "socks5h://ada:p@ss@proxy.test/", HTTPS_PROXY: "http://ada:p@ss@web.test:8080" };
  await home.tool("pack_enable", { name: "github" });
  await home.kevin(["mcp"], { env });
  const stored = Deno.readTextFileSync(flagFile(home, "mcp"));
  assert.match(stored, /^--allow-net=api.github.com.*,proxy.test:1080$/m);
  assert.doesNotMatch(stored, /ada:|ss@|web.test/);
});

Deno.test("every command has help, and wrong usage exits 2", async () => {
  await using machine = await scratchMachine();
  for (const command of ["guard", "mcp", "session-start", "init", "policy flags"]) {
    const ran = await machine.run([KEVIN, ...command.split(" "), "--help"]);
    assert.equal(ran.code, 0);
    assert(ran.stdout.startsWith(`Usage: kevin ${command}`), ran.stdout);
  }
  for (
    const args of [[], ["nonsense"], ["policy"], ["policy", "flags"], ["policy", "flags", "root"], ["init", "--nope"]]
  ) {
    assert.equal((await machine.run([KEVIN, ...args])).code, 2, args.join(" "));
  }
  const outside = await machine.run([KEVIN, "policy", "show"]);
  assert.equal(outside.code, 1);
  assert.match(outside.stderr, /not in a Kevin home/);
});
