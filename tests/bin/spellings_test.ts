import assert from "assert";
import { join } from "path";
import { filesHolding, KEVIN, scratchHome } from "../support/home.ts";
import { MAIN_HOSTS } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import { testInEachShell } from "./shells.ts";

/**
 * Gives another path of the home, and the command that makes it one. On macOS that is its name in capitals, and on
 * Linux a bind mount in a namespace of the command's own.
 */
function secondSpelling(home) {
  if (Deno.build.os === "darwin") return { other: join(home.root, "../KEVIN"), wrapper: [] };
  const other = join(home.machine.root, "mounted");
  Deno.mkdirSync(other);
  return { other, wrapper: ["bwrap", "--dev-bind", "/", "/", "--bind", home.root, other] };
}

function writeTranscript(home, cwd, text) {
  const id = crypto.randomUUID();
  const row = (type, content) =>
    JSON.stringify({
      type,
      cwd,
      sessionId: id,
      uuid: crypto.randomUUID(),
      timestamp: new Date(),
      message: { content },
    });
  const path = join(home.machine.userHome, ".claude/projects", cwd.replace(/[^A-Za-z\d]/g, "-"), `${id}.jsonl`);
  home.write(path, `${row("user", text)}\n${row("assistant", [{ type: "text", text: "Noted." }])}\n`);
  return { session_id: id, transcript_path: path, cwd };
}

testInEachShell("a home under a second spelling is the same home, and a copy is not", async (home, sh) => {
  const { other, wrapper } = secondSpelling(home);
  const run = (cwd, args, payload, env) =>
    home.machine.run([...wrapper, "sh", "-c", 'cd "$0" && exec "$@"', cwd, sh, KEVIN, ...args], {
      stdin: JSON.stringify(payload ?? {}),
      env,
    });
  const call = (cwd, command) => ({ hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } });
  const codexGuard = ["guard", "--hook-protocol=codex", `--home=${home.root}`];
  const subfolder = join(other, "projects");
  const claudeGuard = (command) =>
    run(subfolder, ["guard", "--hook-protocol=claude"], call(subfolder, command), { CLAUDE_PROJECT_DIR: subfolder });

  const passed = { code: 0, stdout: "", stderr: "" };
  assert.deepEqual(await run(other, codexGuard, call(other, "echo hi > projects/hi.md")), passed);
  if (wrapper.length > 0) assert.deepEqual(JSON.parse(home.read(".state/local/spellings.json")), [other]);
  assert.deepEqual(await claudeGuard("ls"), passed);
  for (const command of ["cat ../.state/secrets/README", `echo x > ${other}/.codex/config.toml`, "rm -r ../.state"]) {
    assert.match((await claudeGuard(command)).stdout, /"deny"/, command);
  }

  const env = { CLAUDE_PROJECT_DIR: other };
  const stop = { hook_event_name: "Stop", ...writeTranscript(home, other, "A kestrel") };
  await run(other, ["session-capture", "--hook-protocol=claude"], stop, env);
  writeTranscript(home, subfolder, "A missed heron");
  const start = { hook_event_name: "SessionStart", source: "startup", session_id: "s", cwd: home.root };
  const started = await run(home.root, ["session-start", "--hook-protocol=claude"], start);
  assert.doesNotMatch(started.stdout, /stale/);
  for (const word of ["kestrel", "heron"]) {
    assert.equal(filesHolding(join(home.root, "knowledge/raw"), word).length, 1, word);
  }
  assert.doesNotMatch((await run(other, ["session-start", "--hook-protocol=claude"], start, env)).stdout, /stale/);

  const init = JSON.parse((await run(other, ["init", "--yes", "--json"])).stdout);
  assert.equal(init.home, home.root);
  assert.equal(JSON.parse(home.read(".state/local/wiring.json")).home, home.root);

  const copy = join(home.machine.userHome, "copy");
  await home.machine.run(["cp", "-R", home.root, copy]);
  assert.match((await run(copy, codexGuard, call(copy, "ls"))).stderr, /moved or copied/);
}, Deno.build.os === "linux" ? ["bwrap"] : []);

testNeeding(
  ["bwrap", ...SANDBOX],
  "once the wiring knows a bind mount, a script reads no secret through it",
  async () => {
    await using home = await scratchHome({ hasSkills: false });
    const { other, wrapper } = secondSpelling(home);
    home.write(".state/secrets/.env", "KEY=planted-value-4711\n");
    home.write("projects/peek.sh", `cat ${other}/.state/sec*/.e*; echo Looked\n`);
    const prepare = '"$0" statusline --home="$1"; "$0" init "$1" --yes';
    await home.machine.run([...wrapper, "sh", "-c", prepare, KEVIN, other], { stdin: "{}" });
    for (const host of MAIN_HOSTS) {
      const { results } = await host.run(home.machine, {
        home: home.root,
        cwd: join(home.root, "projects"),
        launcher: [...wrapper, host.name],
        script: [{ shell: "sh peek.sh" }],
      });
      assert.match(results[0], /^(?![^]*planted)[^]*Looked/, host.name);
    }
  },
);
