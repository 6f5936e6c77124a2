import assert from "assert";
import { readSyncState, SYNC_FILE } from "../../../home/sync_state.ts";
import { scratchHome } from "../../support/home.ts";
import { idsOf, inDays, writeSession, writeTask } from "../../tasks/sample.ts";

Deno.test("sync records each step, resumes after an interruption, and ends with what needs attention", async () => {
  await using home = await scratchHome();
  const state = () => readSyncState(home.open());
  writeTask(home, "p", "p-001", { status: "Done" });
  writeTask(home, "p", "p-002", { due: inDays(-1) });
  writeTask(home, "p", "p-003");
  writeSession(
    home,
    "codex",
    new Date(Date.now() - 60_000).toISOString().replace(/\..*/, "+00:00"),
    "Do p-003",
    "Done",
  );
  home.write(SYNC_FILE, "{torn");
  assert.deepEqual(state(), {});
  assert.equal((await home.tool("sync")).step, "compile");
  assert.equal((await home.tool("sync", { finished: "compile" })).step, "lint");
  assert.deepEqual({ ...state().running, touched: "" }, { step: "lint", number: 3, total: 6, touched: "" });
  const resumed = await home.tool("sync");
  assert.deepEqual([resumed.step, resumed.resumed], ["lint", true]);
  assert.equal((await home.tool("sync", { finished: "tasks" })).step, "lint");
  const tasks = await home.tool("sync", { finished: "lint" });
  assert.deepEqual([idsOf(tasks.tasks), tasks.sessions.shown[0].tasks], [["p-003", "p-002"], ["p-003"]]);
  const done = await home.tool("sync", { finished: "tasks" });
  assert.deepEqual([done.step, done.archived, idsOf(done.attention.overdue)], ["done", ["p-001"], ["p-002"]]);
  assert.match(home.read("projects/p/tasks/archive/p-001-task.md"), /status: Done/);
  assert.deepEqual(Object.keys(state()), ["completed"]);
  assert.match(home.read("reports/dashboard.html"), /Task p-002/);

  await assert.rejects(home.tool("sync", { finished: "tasks" }), /No sync is under way/);

  const { completed } = state();
  home.write(SYNC_FILE, JSON.stringify({ completed, running: { step: "tasks", touched: "2020-01-01T00:00:00Z" } }));
  assert.deepEqual([(await home.tool("sync")).step, state().completed], ["compile", completed]);
  await home.tool("sync", { finished: "compile" });
  assert.equal((await home.tool("sync", { finished: "lint" })).sessions.total, 0);
});
