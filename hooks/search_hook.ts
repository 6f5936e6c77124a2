/**
 * `kevin search-hook <hook>`: the machine-wide hooks. One runs before every shell command, so it loads the rest only
 * for a payload that may concern the search. It always exits 0, since any other status could block the host.
 * @module
 */
import { concernsSearch } from "../packs/search/claude_code/payload.ts";
import { readPayload } from "./input.ts";

const hook = Deno.args[1] ?? "";
try {
  if (hook === "send") {
    const { exportTraces } = await import("../packs/search/trace/export.ts");
    await exportTraces((await import("../packs/search/scope.ts")).machineScope());
  } else {
    const payload = readPayload();
    const answer = concernsSearch(hook, payload) &&
      await (await import("../packs/search/claude_code/hook.ts")).onMachineHook(payload);
    if (answer) console.log(JSON.stringify(answer));
  }
} catch (error) {
  console.error(`kevin search-hook: ${(error as Error).message}`);
}
