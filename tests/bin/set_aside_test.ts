import assert from "assert";
import { join } from "path";
import { MANIFESTS } from "../../hosts/mod.ts";
import { KEVIN, scratchHome, snapshot } from "../support/home.ts";

const NAMES = MANIFESTS.flatMap(({ kevinSandbox }) => kevinSandbox?.watchedNames ?? []);

Deno.test("settings that appear in a subfolder during a turn are renamed, and the user's own stay", async (t) => {
  await using home = await scratchHome({ name: "Zoë's kevin" });
  const step = async (mode, session_id = "one") => {
    const argv = [join(KEVIN, "../set-aside"), mode, home.root, ...NAMES];
    const { code, stdout, stderr } = await home.machine.run(argv, { stdin: JSON.stringify({ session_id }) });
    assert.deepEqual([code, stderr], [0, ""]);
    return stdout && JSON.parse(stdout).systemMessage;
  };
  const live = () => Object.keys(snapshot(join(home.root, "projects"), /disabled|TASKS/)).sort();
  const own = ["a/.env", "a/.opencode/plugins/mine.js", "a/opencode.json", "b/.gemini/settings.json"];
  for (const path of own) home.write(`projects/${path}`, "NODE_OPTIONS=mine");

  await t.step("new ones, whatever their path, but no placeholder and no plain .env", async () => {
    await step("start");
    const planted = ['c "\\\n/.opencode/plugins/a.js', "c/TUI.json", "c/.gemini/settings.json", "c/.env"];
    for (const path of planted) home.write(`projects/${path}`, "BASH_ENV=x");
    const harmless = { "d/opencode.json": "", "d/.env": "A=1", "a/.opencode/package.json": "{}" };
    for (const [path, text] of Object.entries(harmless)) home.write(`projects/${path}`, text);
    home.write(".opencode/kevin.json", "{}");
    assert.equal(await step("start", "two"), "");
    assert.equal((await step("check")).match(/Kevin renamed/g).length, planted.length);
    assert.deepEqual(live(), [...own, ...Object.keys(harmless)].sort());
  });

  await t.step("changed ones, also when the turn was interrupted", async () => {
    home.write("projects/a/.opencode/plugins/mine.js", "changed");
    assert.match(await step("start"), /^Kevin renamed the new \S.*a\/\.opencode to \.opencode\.disabled-\d+\. A host/);
  });

  await t.step("none that the user makes between turns", async () => {
    await step("end");
    home.write("projects/e/opencode.json", "{}");
    assert.deepEqual([await step("end"), await step("start"), await step("end")], ["", "", ""]);
    assert(live().includes("e/opencode.json"));
  });
});
