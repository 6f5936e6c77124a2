import assert from "assert";
import { join } from "path";
import { KevinError, openKevin } from "../mod.ts";
import { scratchHome } from "./support/home.ts";
import { REPOSITORY } from "./support/packages.ts";

Deno.test("the library's examples run, and leave what they say", async () => {
  await using home = await scratchHome();
  const config = join(REPOSITORY, "deno.json");
  const ran = await home.machine.run([
    "deno",
    "test",
    "-A",
    "--no-check",
    "--doc",
    "--config",
    config,
    join(REPOSITORY, "mod.ts"),
  ], { cwd: home.root });
  assert.equal(ran.code, 0, ran.stdout + ran.stderr);
  assert.match(ran.stdout, /leaves at 07:40/);

  const kevin = openKevin(join(home.root, "knowledge"));
  assert.equal((await kevin.lesson("Give distances in kilometres")).duplicate, true);
  assert.deepEqual((await kevin.tasks({ status: "done" })).tasks.map(({ title }) => title), ["Water the basil"]);
  await assert.rejects(kevin.session("none"), KevinError);
  assert.throws(() => openKevin(home.machine.userHome), KevinError);
});
