import assert from "assert";
import { scratchHome } from "../../support/home.ts";
import { queryIds, writeTask } from "../sample.ts";

Deno.test("settings and USER.md as Windows saves them read the same", async () => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
  writeTask(home, "a", "a-009");
  const saved = [".claude/settings.json", "USER.md"].map((path) => [path, home.read(path)] as const);
  home.settings((settings) => settings.permissions.deny.push("Read(/projects/a/tasks/a-009*)"));
  for (const [path] of saved) home.write(path, `\uFEFF${home.read(path).replaceAll("\n", "\r\n")}`);
  assert.match((await home.tool("today")).now, /Kiritimati$/);
  assert.deepEqual(await queryIds(home, {}), []);
  for (const [path, text] of saved) home.write(path, text);
  assert.deepEqual(await queryIds(home, {}), ["a-009"]);
});

Deno.test("a file that cannot be read is named with its line, keeps its id and is never rewritten", async () => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
  const path = writeTask(home, "p", "p-007", { title: '"open' });
  home.write("projects/p/tasks/p-003-latin.md", new Uint8Array([45, 0xe9]));
  const before = home.read(path);
  await assert.rejects(
    home.tool("task_close", { id: "p-007" }),
    /p-007-task.md, line 3: a quote or bracket is not closed/,
  );
  assert.equal((await home.tool("task_create", { project: "p", title: "New" })).id, "p-008");
  for (const tool of ["task_query", "task_scan", "today"]) {
    const { shown } = (await home.tool(tool)).unreadable;
    assert.deepEqual([shown[1].path, shown[1].line, /UTF-8/.test(shown[0].reason)], [path, 3, true]);
  }
  assert.match(home.read("projects/TASKS.md"), /p-007-task.md, line 3/);
  assert.equal(home.read(path), before);
});

Deno.test("a link to a secret is named and not read, and a denied file is not listed", async () => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
  writeTask(home, "p", "p-001");
  writeTask(home, "p", "p-002");
  Deno.symlinkSync(`${home.root}/.state/secrets/.env`, `${home.root}/projects/p/tasks/p-003-link.md`);
  assert.match((await home.tool("task_query")).unreadable.shown[0].reason, /secret store/);
  home.settings((settings) => settings.permissions.deny.push("Read(/projects/p/tasks/p-002*)"));
  assert.deepEqual(await queryIds(home, {}), ["p-001"]);
});
