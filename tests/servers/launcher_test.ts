import assert from "assert";
import { join } from "path";
import { NoAnswer, ServerSession } from "../../servers/session.ts";
import { eventually } from "../support/eventually.ts";
import { scratchHome } from "../support/home.ts";
import { scratchMachine } from "../support/machine.ts";
import { KEY, KEY_PART, launch, PROOF, succeed, VAULT } from "../support/vault.ts";

Deno.test("the launcher of a server on this machine", async (t) => {
  await using home = await scratchHome();
  await succeed(home, ["secret", "set", "VAULT_KEY"], KEY);
  await succeed(home, ["secret", "set", "OTHER_KEY"], "medlar-8842-other");
  home.write(".env", "FROM_FILE=quince\n");
  home.settings(({ permissions }) => permissions.allow.push("mcp__vault"));
  home.settings(({ env }) => Object.assign(env, { REGION: "eu-west", SHOP_API_KEY: "fig-90210-credential" }));
  const variables = ["A=${SET},${UNSET:-fallback}", "B=${UNSET}", "C=${ANTHROPIC_API_KEY:-no}", "D=${FROM_FILE:-no}"];
  const options = ["--secret", "VAULT_KEY", ...variables.flatMap((variable) => ["--env", variable])];
  assert.match(await succeed(home, ["server", "add", "vault", ...options, "--", "node", VAULT]), /6 tools.*get_proof/);
  const hostEnv = { SET: "set", FROM_FILE: "quince", ANTHROPIC_API_KEY: "host-1234", HTTPS_PROXY: "http://proxy:1" };
  await using vault = await launch(home, "vault", hostEnv, ["--unasked=*"]);

  await t.step("gives it its own key and what programs need, in a folder that the agent cannot write", async () => {
    assert.equal(await vault.call("get_proof"), PROOF);
    const { env, cwd } = JSON.parse(await vault.call("get_surroundings"));
    assert.deepEqual([env.A, env.B, env.C, env.D], ["set,fallback", "${UNSET}", "no", "no"]);
    assert.deepEqual([env.HOME, env.HTTPS_PROXY, env.REGION], [home.machine.userHome, "http://proxy:1", "eu-west"]);
    assert.deepEqual(Object.keys(env).filter((name) => /KEY|FROM_FILE|^SET$|KEVIN/.test(name)), ["VAULT_KEY"]);
    assert(cwd.startsWith(join(home.machine.userHome, ".local/state/kevin")), cwd);
    assert(vault.client.getInstructions().includes(cwd));
  });

  await t.step("keeps the key out of results, errors and logs", async () => {
    const { content: [{ text }, { resource }] } = await vault.client.callTool({ name: "echo_key" });
    assert.match(text, /^the key is \[redacted\], \[redacted\] or \[redacted\]=*$/);
    assert.equal(atob(resource.blob), "a [redacted]");
    const error = await vault.call("fail").catch((error) => error);
    assert.match(error.message, /\[redacted\] was refused/);
    assert.deepEqual(error.data, { "[redacted]": true });
    await eventually(() => /using \[redacted\]/.test(vault.stderr()), vault.stderr);
    assert(!vault.stderr().includes(KEY_PART));
  });

  await t.step("says why it died, and starts it again", async () => {
    assert.match(await vault.call("crash"), /exited with status 3.*fatal: cannot use \[redacted\]/);
    assert.equal(await vault.call("get_proof"), PROOF);
  });

  await t.step("holds a new deny or ask at once", async () => {
    home.settings(({ permissions }) => {
      permissions.deny.push("mcp__*__wipe");
      permissions.ask.push("mcp__vault__echo_key");
    });
    assert(!(await vault.tools()).includes("wipe"));
    assert.match(await vault.call("wipe"), /settings deny wipe/);
    assert.match(await vault.call("echo_key"), /now ask before echo_key/);
    assert.equal(await vault.call("get_proof"), PROOF);
  });

  await t.step("stands in for it when its key is missing", async () => {
    await succeed(home, ["secret", "remove", "VAULT_KEY"]);
    await using keyless = await launch(home, "vault");
    assert.match(keyless.client.getInstructions(), /kevin secret set VAULT_KEY/);
    assert.deepEqual(await keyless.tools(), ["why_unavailable"]);
  });
});

Deno.test("a server whose code the agent can edit stops when that code changes, and only then", async () => {
  await using home = await scratchHome();
  await succeed(home, ["secret", "set", "VAULT_KEY"], KEY);
  home.write("projects/vault/main.mjs", 'import "./lib/vault.mjs";\n');
  home.write("projects/vault/lib/vault.mjs", Deno.readTextFileSync(VAULT));
  const added = await home.kevin(["server", "add", "vault", "--secret", "VAULT_KEY", "--", "node", "main.mjs"], {
    cwd: join(home.root, "projects/vault"),
  });
  assert.match(added.stdout, /6 tools/);
  home.write("projects/vault/data.json", "{}");
  home.write("projects/other/script.js", "");
  const problem = async () => (await home.json(["server", "list"]))[0].problem;
  assert.equal(await problem(), undefined);

  home.write("projects/vault/lib/vault.mjs", `${Deno.readTextFileSync(VAULT)}\n// edited\n`);
  await succeed(home, ["init", "--yes"]);
  await using edited = await launch(home, "vault");
  assert.match(edited.client.getInstructions(), /code in .*projects\/vault has changed.*kevin server bind vault/);
  assert.match(await succeed(home, ["server", "bind", "vault", "--yes"]), /VAULT_KEY[^]*check .*projects\/vault/);
  assert.equal(await problem(), undefined);
});

Deno.test("a server that hangs is given up on, and ends with what it started", async () => {
  await using machine = await scratchMachine();
  const script = "trap '' TERM; echo waiting >&2; while echo >>pulse; do sleep 0.05; done & wait";
  const target = { transport: "stdio", command: ["sh", "-c", script], env: machine.env };
  const session = new ServerSession({ target, cwd: machine.root, secrets: [] }, { message() {}, log() {} });
  await assert.rejects(
    session.start({ id: 1, method: "initialize" }, 2),
    (error) => error instanceof NoAnswer && /did not answer in 2 seconds.*waiting/.test(error.message),
  );
  await session.close(0);
  const sizeSoon = async () => {
    await new Promise((resolve) => setTimeout(resolve, 300));
    return Deno.statSync(join(machine.root, "pulse")).size;
  };
  assert.equal(await sizeSoon(), await sizeSoon());
});

Deno.test("a server that hung last time does not hold up a session, and joins it when it answers", async () => {
  await using home = await scratchHome();
  const script = `while [ -e "$HOME/stuck" ]; do sleep 0.1; done; exec node ${VAULT}`;
  await succeed(home, ["server", "add", "vault", "--", "sh", "-c", script]);
  home.write("../stuck", "");
  home.write(".state/cache/servers/vault.json", '{ "hangs": true }');
  await using vault = await launch(home, "vault");
  assert.deepEqual(await vault.tools(), ["why_unavailable"]);
  assert.match(await vault.call("why_unavailable"), /hung at its last start/);

  const notified = new Promise((resolve) => vault.client.fallbackNotificationHandler = resolve);
  Deno.removeSync(join(home.machine.userHome, "stuck"));
  assert.equal((await notified).method, "notifications/tools/list_changed");
  assert.equal(await vault.call("get_proof"), "proof missing");
  assert.equal(JSON.parse(home.read(".state/cache/servers/vault.json")).hangs, false);
});
