import assert from "assert";
import { withDeadline } from "../../home/deadline.ts";
import { guardCall } from "../../operations/guard/hook.ts";
import { guardedHome } from "../policy/guard/guarded_home.ts";

Deno.test("at its deadline the guard refuses a call that it would pass, in a linked folder too", async () => {
  await using home = await guardedHome();
  const calls = { Bash: { command: "ls knowledge" }, Read: { file_path: `${home.root}/USER.md` } };
  for (const [tool_name, tool_input] of Object.entries(calls)) {
    for (const isLinked of [false, true]) {
      const call = () => guardCall(home.root, "claude", () => ({ cwd: home.root, tool_name, tool_input }), isLinked);
      assert.equal(await withDeadline(60_000, call), undefined);
      assert.match(JSON.stringify(await withDeadline(-1, call)), /"deny".*ran out of time/);
    }
  }
});
