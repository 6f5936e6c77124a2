import assert from "assert";
import { scratchMachine } from "./support/machine.ts";

Deno.test("a scratch machine runs programs in its own home, with no host and no inherited variable", async () => {
  await using machine = await scratchMachine();
  const script = "cat; pwd; git config user.name; command -v deno claude codex; echo ${KEVIN_TEST_NETWORK-unset}";
  const { stdout } = await machine.run(["bash", "-c", script], { stdin: "typed\n" });
  assert.deepEqual(stdout.split("\n"), ["typed", machine.userHome, "Ada", `${machine.root}/bin/deno`, "unset", ""]);
});
