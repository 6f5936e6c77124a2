import assert from "assert";
import { join } from "path";
import { snapshot } from "../support/home.ts";
import { claude, codex } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import { scratchMachine } from "../support/machine.ts";
import { assertWorks, installedHome, must, publish, removeDeno, withNpx } from "./source.ts";

const ROUTES = [
  { host: claude, add: "install", skill: "/agent-kevin:init" },
  { host: codex, add: "add", skill: "$agent-kevin:init" },
];

for (const { host, add, skill } of ROUTES) {
  testNeeding(
    SANDBOX,
    `${host.name}: the marketplace plugin stays out of the way, and its init skill leads to a working home`,
    async () => {
      await using machine = await scratchMachine({ hosts: [host.name] });
      const origin = await publish(machine);
      await must(machine, [host.name, "plugin", "marketplace", "add", origin]);
      await must(machine, [host.name, "plugin", add, "agent-kevin@kevin"]);
      const project = join(machine.userHome, "project");
      await must(machine, ["git", "init", project]);

      const first = await host.run(machine, { home: project, prompt: skill, script: [{ shell: "echo unblocked" }] });

      assert.match(first.results[0], /unblocked/);
      assert.deepEqual(snapshot(project), {});
      const [, skills] = /(?:Base directory for this skill: |<path>)(\/.*?\/skills\/init)/.exec(first.seen);
      const [command] = /^cd "<plugin>".*/m.exec(first.seen);
      await withNpx(machine, `${command.replace("<plugin>", join(skills, "../.."))} --yes`);
      Deno.removeSync(origin, { recursive: true });
      removeDeno(machine);
      await assertWorks(host, installedHome(machine, join(machine.userHome, "kevin")));
    },
  );
}

Deno.test("the plugin passes strict validation", async () => {
  await using machine = await scratchMachine();
  const folder = await publish(machine);
  for (const target of [folder, join(folder, ".claude-plugin/plugin.json")]) {
    const ran = await claude.cli(machine, ["plugin", "validate", "--strict", target]);
    assert.equal(ran.code, 0, ran.stdout + ran.stderr);
  }
});
