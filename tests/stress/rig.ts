/** A copy of the build whose Deno preloads the tripwire. The launcher, the flags and the bundles are the real ones. @module */
import assert from "assert";
import { join } from "path";
import { homeAt } from "../support/home.ts";
import { scratchMachine } from "../support/machine.ts";
import { type HostName, REPOSITORY } from "../support/packages.ts";
import { quote } from "../support/process.ts";
import type { StressHome } from "./door.ts";

/** Makes homes that the copy has set up and runs. */
export interface Rig extends AsyncDisposable {
  home(wired?: HostName[]): Promise<StressHome>;
}

export async function makeRig(): Promise<Rig> {
  const owner = await scratchMachine();
  const root = join(owner.root, "rigged");
  Deno.mkdirSync(root);
  const parts = ["bin", "dist", "skills", "hooks", "setup", "packs", "deno.json"].map((name) => join(REPOSITORY, name));
  assert.equal((await owner.run(["cp", "-R", ...parts, root])).code, 0);
  const deno = quote(Deno.execPath());
  const script = `#!/bin/sh
    case \${TRIPWIRE-}:$* in :* | */dist/flags/main.js*) exec ${deno} "$@" ;; esac
    shift && exec ${deno} run --preload "$TRIPWIRE" "$@"\n`;
  Deno.removeSync(join(root, "dist/deno"));
  Deno.writeTextFileSync(join(root, "dist/deno"), script, { mode: 0o755 });
  const launcher = join(root, "bin/kevin");
  return {
    async home(wired = ["claude", "codex"]) {
      const machine = await scratchMachine();
      const home = homeAt(machine, join(machine.userHome, "kevin"), launcher);
      const options = ["--yes", "--with", wired.join(), "--user", "Ada", "--time-zone", "UTC"];
      const made = await machine.run([launcher, "init", home.root, ...options]);
      assert.equal(made.code, 0, made.stderr);
      return { ...home, launcher, [Symbol.asyncDispose]: machine[Symbol.asyncDispose] };
    },
    [Symbol.asyncDispose]: owner[Symbol.asyncDispose],
  };
}
