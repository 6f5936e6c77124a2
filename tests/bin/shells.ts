/** Runs the launcher's tests under each shell that a system may have as `/bin/sh`. @module */
import { join } from "path";
import { homeAt, KEVIN, type ScratchHome, scratchHome } from "../support/home.ts";
import { testNeeding } from "../support/needs.ts";
import { quote } from "../support/process.ts";
import { which } from "../support/which.ts";

/** On macOS, `/bin/bash` is the version 3.2 that is also its `sh`. */
const SHELLS = ["/bin/bash", "dash", "busybox"];

/** Declares a test for each shell. It gets a home whose `kevin` that shell runs, and the shell under the name `sh`. */
export function testInEachShell(
  name: string,
  fn: (home: ScratchHome, sh: string) => Promise<void>,
  needs: string[] = [],
): void {
  for (const shell of SHELLS) {
    testNeeding([shell, ...needs], `${shell}: ${name}`, async () => {
      await using home = await scratchHome();
      const [sh, launcher] = ["sh", "kevin"].map((name) => join(home.machine.root, name)) as [string, string];
      Deno.symlinkSync(shell.startsWith("/") ? shell : which(shell)!, sh);
      Deno.writeTextFileSync(launcher, `#!/bin/sh\nexec ${sh} ${quote(KEVIN)} "$@"\n`, { mode: 0o755 });
      await fn(homeAt(home.machine, home.root, launcher), sh);
    });
  }
}
