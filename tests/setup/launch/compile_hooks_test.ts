import assert from "assert";
import { globSync } from "node:fs";
import { join } from "path";
import { scratchHome } from "../../support/home.ts";

const READ_SECRET = (home) =>
  JSON.stringify({ cwd: home.root, tool_name: "Bash", tool_input: { command: "cat .env" } });
const guard = async (home) =>
  (await home.kevin(["guard", "--hook-protocol=claude"], { stdin: READ_SECRET(home) })).stdout;

Deno.test("a binary has its role's permissions baked in, and runs only after a self-test and while its flags are current", async () => {
  await using home = await scratchHome();
  // Any program will do as a base for `deno compile` to finish, though the result is not Deno.
  const ran = await home.kevin(["hooks", "compile", "--json"], { env: { DENORT_BIN: "/bin/true" } });
  assert.equal(ran.code, 1, ran.stderr);
  const { hooks } = JSON.parse(ran.stdout);
  assert.deepEqual(hooks.map(({ command }) => command), ["guard", "statusline", "session-start", "session-capture"]);
  for (const { command, path, fault } of hooks) {
    assert.match(fault, /self-test/);
    const baked = JSON.parse(
      /"permissions":(\{.*?\})/.exec(new TextDecoder("latin1").decode(Deno.readFileSync(path)))[1],
    );
    const flags = await home.json(["policy", "flags", command.startsWith("session") ? "memory" : command]);
    for (const key of ["allow_read", "deny_read", "allow_write", "deny_write", "allow_env", "allow_net", "allow_run"]) {
      const [name, list] = flags.find((flag) => flag.startsWith(`--${key.replace("_", "-")}`))?.split("=") ?? [];
      assert.deepEqual(baked[key] ?? undefined, name && (list?.split(",") ?? []), `${command} ${key}`);
    }
  }
  assert.match(await guard(home), /"deny"/, "a binary that failed its self-test was used");

  const state = join(home.machine.userHome, ".local/state/kevin/homes", home.root);
  const [folder] = globSync("guard.compiled/[0-9a-f]*", { cwd: state });
  Deno.writeTextFileSync(join(state, folder, "guard"), '#!/bin/sh\necho "compiled $*"\n', { mode: 0o755 });
  Deno.removeSync(join(state, "guard.flags"));
  assert.equal(await guard(home), `compiled guard --hook-protocol=claude --home=${home.root}\n`);
  home.settings(({ permissions }) => permissions.deny.push("Read(/diary/**)"));
  assert.match(await guard(home), /"deny"/, "a binary with old flags was used");
});

const hasRuntime = Deno.env.has("DENORT_BIN") ||
  globSync(`dl/**/v${Deno.version.deno}/denort-*`, { cwd: Deno.env.get("DENO_DIR") }).length > 0;
const reason = hasRuntime ? "" : " (skipped: denort is neither in Deno's cache nor named by DENORT_BIN)";

Deno.test(`the compiled guard refuses a read of a secret${reason}`, { ignore: !hasRuntime }, async () => {
  await using home = await scratchHome();
  const env = Deno.env.has("DENORT_BIN") ? { DENORT_BIN: Deno.env.get("DENORT_BIN") } : {};
  const { hooks } = await home.json(["hooks", "compile"], { env });
  assert.match(await guard(home), /"deny"/);
  assert(Deno.readTextFileSync(join(hooks[0].path, "../../../guard.flags")).includes(`=${hooks[0].path}`));
});
