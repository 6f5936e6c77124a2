import assert from "assert";
import { join } from "path";
import { copyPlugin } from "../../../setup/install.ts";
import { filesHolding, scratchHome } from "../../support/home.ts";
import { claude } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";
import { REPOSITORY } from "../../support/packages.ts";

testNeeding(SANDBOX, "each command answers in the real host with no model request", async (t) => {
  await using home = await scratchHome();
  const run = async (prompt: string, code = 0) => {
    const session = await claude.run(home.machine, { home: home.root, prompt });
    assert.deepEqual([session.code, session.requests.length], [code, 0], session.stdout + session.stderr);
    return session.stdout;
  };
  const saved = (answer: string) => home.read(answer.match(/knowledge\/\S+\.md/)![0]);
  const token = "ghp_" + "Zq3vT8xLm2Rk7Yw9Bn4Hc6Js1Df5Ga0PeUiO";

  await t.step("/capture and /lesson store their text as typed, without secrets and private text", async () => {
    const text = `--home=/ $(touch pwned) \`id\` "it's" 成语; basil\n--json`;
    assert(saved(await run(`/capture ${text} <private>okapi9</private> ${token}`)).includes(text));
    assert(saved(await run("/lesson --help means no tabs <private>okapi9</private>")).includes("--help means no tabs"));
    for (const secret of ["okapi9", token]) assert.deepEqual(filesHolding(home.root, secret), []);
  });

  await t.step("/today shows a task, and /done closes it or says why not", async () => {
    const { id } = await home.tool("task_create", { project: "garden", title: "Water the ferns", due: "today" });
    assert.match(await run("/today"), /Water the ferns/);
    assert.match(await run(`/done ${id}`), /done/);
    assert.equal((await home.tool("task_get", { id })).status, "done");
    assert.match(await run("/done --cancel", 1), /No task has the id "--cancel"/);
    assert.match(await run("/done", 2), /Usage: \/done <task id>/);
  });

  await t.step("/recall finds the note, and /manuals and /queue have nothing to list", async () => {
    assert.match(await run("/recall --limit where's the basil?"), /成语; basil/);
    assert.match(await run("/manuals"), /No manual is attached yet/);
    assert.match(await run("/queue"), /The queue is empty/);
  });

  await t.step("none of that is stored as a session", async () => {
    assert.deepEqual(await home.json(["sessions", "list"]), []);
  });

  await t.step("a command of the user's own keeps its name, and the others still work", async () => {
    home.write(".claude/commands/today.md", "Plan my day in rhyme.");
    const own = await claude.run(home.machine, { home: home.root, prompt: "/today" });
    assert(own.seen.includes("Plan my day in rhyme."));
    assert.match(await run("/recall basil"), /成语/);
  });
});

testNeeding(SANDBOX, "a copy that is not built adds no command outside a home, and says so in one", async () => {
  await using home = await scratchHome();
  const { machine } = home;
  const plugin = join(machine.root, "plugin");
  copyPlugin(REPOSITORY, plugin);
  Deno.removeSync(join(plugin, "dist"), { recursive: true });
  Deno.removeSync(join(machine.root, "bin/deno"));
  const args = ["--plugin-dir", plugin, "--output-format", "stream-json", "--verbose"];
  home.write("../other/README.md", "");
  const outside = await claude.run(machine, { cwd: join(machine.userHome, "other"), args });
  const { slash_commands } = JSON.parse(outside.stdout.match(/^.*"subtype":"init".*$/m)![0]);
  assert(slash_commands.includes("agent-kevin:init"));
  assert.deepEqual(slash_commands.filter((name: string) => /^(capture|lesson|done|today|queue)$/.test(name)), []);
  assert.equal(outside.stderr, "");

  home.write(".claude/settings.local.json", "{}");
  const inside = await claude.run(machine, { home: home.root, args: args.slice(0, 2), prompt: "/today" });
  assert.match(inside.stdout, /Kevin is not set up/);
  assert.equal(inside.requests.length, 0);
});
