import { join } from "path";
import { codex } from "../support/hosts.ts";
import { scratchMachine } from "../support/machine.ts";
import { REPOSITORY } from "../support/packages.ts";
import { assertWorks, installedHome, must, removeDeno } from "./source.ts";

Deno.test("the npm tarball brings its own Deno, and its set-up outlives the package", async () => {
  await using machine = await scratchMachine({ hosts: ["codex"] });
  const packed = await must(machine, ["deno", "run", "-A", "scripts/pack.ts", machine.root], { cwd: REPOSITORY });
  removeDeno(machine);
  const prefix = join(machine.userHome, "npm global");
  await must(machine, ["npm", "install", "-g", "--offline", "--prefix", prefix, packed.stdout.trim()]);

  await must(machine, [join(prefix, "bin/kevin"), "setup", "--yes"]);

  Deno.removeSync(prefix, { recursive: true });
  await assertWorks(codex, installedHome(machine, join(machine.userHome, "kevin")));
});
