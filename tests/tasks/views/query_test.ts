import assert from "assert";
import { scratchHome } from "../../support/home.ts";
import { idsOf, inDays, queryIds, writeManyTasks, writeTask } from "../sample.ts";

Deno.test("a query filters, sorts and pages, and sees a hand edit at once", async () => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
  writeTask(home, "web", "w-001", { labels: "[Feed]", due: inDays(30), priority: "P1" }, "Don't use C++ or 成语.");
  writeTask(home, "web", "w-002", { due: inDays(-3), status: "blocked" });
  writeTask(home, "farm", "f-001", { status: "done" });
  writeTask(home, "farm", "f-002", { priority: "P0" });
  assert.deepEqual(await queryIds(home, {}), ["w-002", "f-002", "w-001"]);
  assert.deepEqual(await queryIds(home, { status: "done,blocked", sort: "id" }), ["f-001", "w-002"]);
  assert.deepEqual(await queryIds(home, { project: "Farm", status: ["all"] }), ["f-002", "f-001"]);
  assert.deepEqual(await queryIds(home, { text: "priority" }), []);
  assert.deepEqual(await queryIds(home, { label: "feed" }), ["w-001"]);
  assert.deepEqual(await queryIds(home, { text: "c++ DON'T 成语" }), ["w-001"]);
  assert.deepEqual([await queryIds(home, { due: "overdue" }), await queryIds(home, { due: "none" })], [["w-002"], [
    "f-002",
  ]]);
  assert.deepEqual(await queryIds(home, { due: "in 2 months", sort: "priority" }), ["w-001", "w-002"]);
  const page = await home.tool("task_query", { sort: "due", limit: 1, offset: 1 });
  assert.deepEqual([page.total, idsOf(page.tasks), page.next_offset], [3, ["w-001"], 2]);
  writeTask(home, "farm", "f-001", { status: "open" }, "C++");
  assert.deepEqual(await queryIds(home, { text: "c++", sort: "id" }), ["f-001", "w-001"]);
});

Deno.test("a scan finds what is overdue, due soon, stale, newly unblocked or in a cycle", async () => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
  writeTask(home, "p", "p-001", { due: inDays(-2) });
  writeTask(home, "p", "p-002", { due: inDays(3), depends_on: "[p-099]" });
  writeTask(home, "p", "p-003", { updated: inDays(-20), due: inDays(20) });
  writeTask(home, "p", "p-004", { status: "done", closed: inDays(-1), due: inDays(-9), updated: inDays(-30) });
  writeTask(home, "p", "p-005", { status: "blocked", blocked_by: "[p-004]" });
  writeTask(home, "p", "p-006", { status: "blocked", blocked_by: "[p-004, the bank]" });
  writeTask(home, "p", "p-007", { depends_on: "[p-004]", updated: inDays(-2) });
  writeTask(home, "p", "p-008", { depends_on: "[p-004]" });
  writeTask(home, "p", "p-010", { depends_on: "[p-011, p-004]" });
  writeTask(home, "p", "p-011", { blocked_by: "p-012" });
  writeTask(home, "p", "p-012", { depends_on: "[p-010]" });
  writeTask(home, "p", "p-013", { depends_on: "[p-010]" });
  const scan = await home.tool("task_scan");
  assert.deepEqual([scan.overdue, scan.due_soon, scan.stale, scan.unblocked].map(idsOf), [["p-001"], ["p-002"], [
    "p-003",
  ], ["p-007", "p-005"]]);
  assert.doesNotMatch(JSON.stringify(scan.unblocked), /waits_for/);
  assert.deepEqual(scan.cycles.shown, [["p-010", "p-011", "p-012"]]);
  assert.deepEqual(scan.missing.shown, [{ id: "p-002", refers_to: "p-099" }]);
  await home.tool("task_update", { id: "p-001", depends_on: ["p-3"] });
  await assert.rejects(home.tool("task_update", { id: "p-003", depends_on: ["p-001"] }), /cycle/);
  await assert.rejects(home.tool("task_update", { id: "p-003", depends_on: ["p-404"] }), /No task has the id/);
});

Deno.test("with 2,000 long-titled tasks the summary, the day and every reply keep their bounds", async () => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
  writeManyTasks(home, 2000, "成语".repeat(200));
  const { id } = await home.tool("task_create", {
    project: "p",
    title: "First",
    due: "2020-01-01",
    priority: "P0",
    description: "成".repeat(20_000),
  });
  const summary = home.read("projects/TASKS.md");
  assert(new TextEncoder().encode(summary).length < 6000);
  assert.match(summary, /## Overdue \(\d+ of \d+\)\n\n- p-001 P0 First[^]*## Due today[^]*\d+ more not shown/);
  for (
    const [tool, input] of [["task_query", { limit: 2000 }], ["task_scan", {}], ["today", { view: "week" }], [
      "task_get",
      { id },
    ]] as const
  ) {
    assert(new TextEncoder().encode(JSON.stringify(await home.tool(tool, input))).length < 40_000, tool);
  }
  assert.equal((await home.tool("task_get", { id, offset: 8000 })).next_offset, 16_000);
  const lines = (await home.kevin(["today"])).stdout.trimEnd().split("\n");
  assert(lines.length > 15 && lines.length <= 24 && lines.every((line) => line.length <= 80), lines.join("\n"));
  for (const damage of ["{", "null", home.read(".state/cache/tasks/index.json").replace('"labels":', '"x":')]) {
    home.write(".state/cache/tasks/index.json", damage);
    assert.equal((await home.json(["task", "query", "--status", "all", "--label", "label0"])).total, 182);
  }
});
