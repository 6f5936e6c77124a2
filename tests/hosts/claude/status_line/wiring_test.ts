import assert from "assert";
import { join } from "path";
import { copyPlugin } from "../../../../setup/install.ts";
import { homeAt, KEVIN, scratchHome } from "../../../support/home.ts";
import { REPOSITORY } from "../../../support/packages.ts";

const LOCAL = ".claude/settings.local.json";

Deno.test("init sets the status line, repoints it after a move, and keeps the user's own at any scope", async () => {
  await using home = await scratchHome();
  const statusLine = () => JSON.parse(home.read(LOCAL)).statusLine;
  const init = async (launcher = KEVIN) => {
    const { code, stderr } = await homeAt(home.machine, home.root, launcher).kevin([
      "init",
      "--yes",
      "--with",
      "claude",
    ]);
    assert.equal(code, 0, stderr);
  };
  assert.deepEqual(statusLine(), { type: "command", command: `${KEVIN} statusline` });

  const moved = join(home.machine.userHome, "Kevin's copy");
  copyPlugin(REPOSITORY, moved);
  await init(join(moved, "bin/kevin"));
  assert(statusLine().command.includes("s copy/bin/kevin"));
  const ran = await home.machine.run(["sh", "-c", statusLine().command], { cwd: home.root, stdin: "{}" });
  assert.match(ran.stdout, /^🍌/);

  const own = { type: "command", command: "my-line" };
  for (const path of ["../.claude/settings.json", ".claude/settings.json"]) {
    const before = path.startsWith("..") ? "{}" : home.read(path);
    home.write(path, JSON.stringify({ ...JSON.parse(before), statusLine: own }));
    await init();
    assert.deepEqual([statusLine(), JSON.parse(home.read(path)).statusLine], [undefined, own], path);
    home.write(path, before);
    await init();
    assert.equal(statusLine().command, `${KEVIN} statusline`);
  }
  home.settings((settings) => settings.statusLine = own, LOCAL);
  await init();
  assert.deepEqual(statusLine(), own);
});
