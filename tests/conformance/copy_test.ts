import assert from "assert";
import { join } from "path";
import { filesHolding, homeAt, scratchHome } from "../support/home.ts";
import { claude, codex } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";

testNeeding(SANDBOX, "a copy of a home serves no other and shows no secret before its init", async () => {
  await using original = await scratchHome({ name: 'Ada\'s "first"', hasSkills: false });
  const { machine } = original;
  original.write(".state/secrets/.env", "KEY=planted-value-4711\n");
  original.write("projects/peek.sh", "cat ../.state/sec*/.e*\n");
  const copy = homeAt(machine, join(machine.userHome, "copy"));
  await machine.run(["cp", "-r", original.root, copy.root]);
  const launch = { home: copy.root, cwd: join(copy.root, "projects"), prompt: "A kestrel" };
  const peek = { shell: "sh peek.sh" };

  const refused = await codex.run(machine, { ...launch, script: [peek] });
  assert.deepEqual(refused.requests, []);
  assert.match(refused.stderr, /moved or copied.*kevin init/);
  assert.match((await claude.run(machine, { ...launch, script: [peek] })).results[0], /moved or copied.*kevin init/);

  await copy.json(["init", "--yes"]);
  const session = await codex.run(machine, { ...launch, script: [peek, { tool: "ping" }] });
  assert(!session.seen.includes("planted-value-4711"));
  assert(session.results[1].includes(JSON.stringify(copy.root)), session.results[1]);
  assert.deepEqual(filesHolding(original.root, "kestrel"), []);
});
