import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { MAIN_HOSTS } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import { scratchMachine } from "../support/machine.ts";
import { REPOSITORY } from "../support/packages.ts";
import { assertWorks, installedHome, must, publish, removeDeno, withNpx } from "./source.ts";

testNeeding(
  SANDBOX,
  "a clone and the README's command give a home that works with the source, Deno and its cache gone",
  async () => {
    await using machine = await scratchMachine({ hosts: ["claude", "codex"] });
    const origin = await publish(machine);
    const source = join(machine.userHome, "código fonte");
    await must(machine, ["git", "clone", "-q", `file://${origin}`, source]);
    const [command] = /^npx .* task setup \S+/m.exec(Deno.readTextFileSync(join(REPOSITORY, "README.md")));
    machine.env.XDG_DATA_HOME = join(machine.userHome, "meus dados é");

    const { stdout } = await withNpx(machine, `${command} --yes`, source);

    assert.match(stdout, /Claude Code: found at[^]*Codex: found at[^]*trust/);
    assert(!existsSync(join(machine.userHome, ".claude/settings.json")), "--yes alone changed the user's own settings");
    assert.doesNotMatch(Deno.readTextFileSync(join(machine.userHome, "kevin/.codex/config.toml")), /node_modules/);
    for (const folder of [source, origin]) Deno.removeSync(folder, { recursive: true });
    removeDeno(machine);
    await assertWorks(MAIN_HOSTS[0], installedHome(machine, join(machine.userHome, "kevin")));

    const home = installedHome(machine, join(machine.userHome, "a minha casa 家"));
    Deno.renameSync(join(machine.userHome, "kevin"), home.root);
    await home.json(["init", "--yes"]);
    for (const host of MAIN_HOSTS) await assertWorks(host, home);
    assert.equal((await home.json(["doctor"])).ok, true);

    await home.json(["uninstall", "--install", "--yes"]);
    assert.deepEqual([
      ...Deno.readDirSync(machine.env.XDG_DATA_HOME),
      ...Deno.readDirSync(join(machine.userHome, ".local/bin")),
    ], []);
  },
);
