import assert from "assert";
import { cpSync } from "node:fs";
import { join } from "path";
import { copyPlugin } from "../../../setup/install.ts";
import { claude } from "../../support/hosts.ts";
import { scratchMachine } from "../../support/machine.ts";
import { REPOSITORY } from "../../support/packages.ts";

Deno.test("the host accepts the plugin, finds the mod well typed, and passes the mod's own tests", async () => {
  await using machine = await scratchMachine();
  const plugin = async (...args: string[]) => {
    const { code, stdout, stderr } = await claude.cli(machine, ["plugin", ...args]);
    return { code, output: stdout + stderr };
  };
  const passes = async (...args: string[]) => {
    const { code, output } = await plugin(...args);
    assert.equal(code, 0, output);
    return output;
  };
  assert.match(await passes("validate", "--strict", REPOSITORY), /mod\.js hooks: session\.start/);

  const copy = join(machine.root, "plugin");
  copyPlugin(REPOSITORY, copy);
  cpSync(import.meta.dirname!, join(copy, "tests"), { recursive: true, filter: (path) => !path.endsWith("_test.ts") });
  assert.match(await passes("test", copy), /\b[1-9]\d* pass/);

  // The host checks types only behind a TypeScript entry. One wrong line proves that it did.
  const entry = Deno.readTextFileSync(join(copy, "hooks/mod/mod.js")).replace("(on) =>", '(on: On): "wrong" =>');
  Deno.writeTextFileSync(join(copy, "hooks/mod/typed.ts"), `import type { On } from "claude-code";\n${entry}`);
  Deno.writeTextFileSync(join(copy, "hooks/claude.json"), JSON.stringify({ modules: ["./mod/typed.ts"] }));
  const { output } = await plugin("validate", "--strict", copy);
  assert.deepEqual(
    output.match(/error TS.*/g),
    ["error TS2322: Type 'void' is not assignable to type '\"wrong\"'."],
    output,
  );
});
