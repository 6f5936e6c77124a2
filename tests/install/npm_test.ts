import assert from "assert";
import { join } from "path";
import { codex } from "../support/hosts.ts";
import { scratchMachine } from "../support/machine.ts";
import { REPOSITORY } from "../support/packages.ts";
import { assertWorks, installedHome, must, removeDeno } from "./source.ts";

/** The start of a command that is not run as root. Under root, the machine is first given to a user with no account. */
async function withoutRoot(machine) {
  if (Deno.uid() !== 0) return [];
  await must(machine, ["chown", "-hR", "47311", machine.root]);
  return ["setpriv", "--reuid=47311", "--regid=47311", "--clear-groups"];
}

Deno.test("the npm tarball brings its own Deno, and its set-up needs no root and outlives the package", async () => {
  await using machine = await scratchMachine({ hosts: ["codex"] });
  const packed = await must(machine, ["deno", "run", "-A", "scripts/pack.ts", machine.root], { cwd: REPOSITORY });
  removeDeno(machine);
  const prefix = join(machine.userHome, "npm global");
  await must(machine, ["npm", "install", "-g", "--offline", "--prefix", prefix, packed.stdout.trim()]);

  const asUser = await withoutRoot(machine);

  await must(machine, [...asUser, join(prefix, "bin/kevin"), "setup", "--yes", "--with", "codex"]);

  Deno.removeSync(prefix, { recursive: true });
  const install = join(machine.userHome, ".local/share/kevin");
  assert.match(Deno.readTextFileSync(join(install, "dist/THIRD_PARTY_NOTICES.txt")), /^zod \d/m);
  assert.match((await must(machine, [...asUser, join(install, "bin/complete"), ""])).stdout, /^recall\t/m);
  const hook = [join(machine.userHome, ".local/bin/kevin"), "session-start", "--hook-protocol=codex", "--home=kevin"];
  const { stdout } = await must(machine, [...asUser, ...hook], { stdin: "{}" });
  assert.match(stdout, /You are running in Codex/);
  assert.doesNotMatch(JSON.parse(stdout).systemMessage, /fail/i);
  // The host is in the repository, which that user may not be able to read.
  await must(machine, ["chown", "-hR", String(Deno.uid()), machine.root]);
  await assertWorks(codex, installedHome(machine, join(machine.userHome, "kevin")));
});
