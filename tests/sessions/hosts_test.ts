import assert from "assert";
import { readFailures } from "../../sessions/hook_failures.ts";
import { listSessions, readSession } from "../../sessions/mod.ts";
import { scratchHome } from "../support/home.ts";
import { claude, codex } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import { stored } from "./samples.ts";

for (const host of [claude, codex]) {
  testNeeding(
    SANDBOX,
    `${host.name}: the hooks alone store each turn once across a compaction and a resume`,
    async () => {
      await using home = await scratchHome({ hasSkills: false });
      const run = async (options: object) => {
        const session = await host.run(home.machine, { home: home.root, ...options });
        assert.equal(session.code, 0, session.stderr);
        return session.sessionId;
      };
      const work = [{ write: "knowledge/basil.md", text: "Basil\n" }, { shell: "ls missing" }, { compact: true }];
      const id = await run({ prompt: "Note the basil.", script: [...work, { say: "Done." }] });
      await run({ resume: id, prompt: "And the mint.", script: [{ say: "Done." }] });
      const expected = { [id]: ["Note the basil.", "Done.", "And the mint.", "Done."] };
      if (host === claude) {
        const fork = await run({
          resume: id,
          fork: true,
          prompt: "Or sage?",
          script: [{ say: "Sage." }],
        });
        expected[fork] = ["Or sage?", "Sage."];
      }
      assert.deepEqual(stored(home.open()), expected);
      const { path } = listSessions(home.open()).find((session) => session.id === id)!;
      const lines = readSession(home.open(), path)!.turns[0]!.work.join("; ");
      assert.match(lines, /changed `knowledge\/basil\.md`.*failed `ls missing`/);
      assert.deepEqual(readFailures(home.open()), []);
      assert.equal((await home.json(["import"])).turns, 0);
    },
  );
}
