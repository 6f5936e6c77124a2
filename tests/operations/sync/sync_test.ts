import assert from "assert";
import { readSyncState, SYNC_FILE } from "../../../home/sync_state.ts";
import { formatBlock } from "../../../sessions/format.ts";
import { storeSession } from "../../knowledge/material.ts";
import { type ScratchHome, scratchHome } from "../../support/home.ts";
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

async function toTaskStep(home: ScratchHome) {
  await home.tool("sync");
  await home.tool("sync", { finished: "compile" });
  return home.tool("sync", { finished: "lint" });
}

/** Finishes a sync from its task step, and gives the label of each request that it showed with its outcome. */
async function reviewAll(home: ScratchHome, reply) {
  const labels: string[] = [];
  for (; reply.step === "tasks"; reply = await home.tool("sync", { finished: "tasks", page: reply.page })) {
    assert(JSON.stringify(reply).length < 40_000);
    for (const { asked, outcome } of reply.sessions.shown.flatMap((row) => [...row.earlier ?? [], row])) {
      assert.equal(outcome.split(" ")[0], asked.split(" ")[0]);
      labels.push(asked.split(" ")[0]);
    }
  }
  return labels;
}

const exchanges = (name: string, count: number) =>
  Array.from({ length: 2 * count }, (_, at) => `${name}/${at >> 1} ${"words ".repeat(60)}`);

Deno.test("sync shows every exchange once, and advances only over pages that the agent finished", async () => {
  await using home = await scratchHome();
  const sessions = Array.from({ length: 50 }, (_, n) => exchanges(`s${n}`, n === 7 ? 120 : 3));
  sessions.forEach((turns, n) => storeSession(home, `s${n}`, inDays(-1 - n % 5), turns));
  const first = await toTaskStep(home);
  assert.equal(first.sessions.total, 50);
  assert.deepEqual((await home.tool("sync")).sessions, first.sessions, "a resumed sync shows the page again");
  const finish = () => home.tool("sync", { finished: "tasks", page: first.page });
  const second = await finish();
  assert.notEqual(second.page, first.page);
  assert.deepEqual((await finish()).sessions, second.sessions, "a call that is sent twice skips nothing");

  home.write(SYNC_FILE, JSON.stringify({ running: { step: "tasks", touched: "2020-01-01T00:00:00Z" } }));
  const shown = [
    ...first.sessions.shown.flatMap((row) => [...row.earlier ?? [], row]).map(({ asked }) => asked.split(" ")[0]),
    ...await reviewAll(home, await toTaskStep(home)),
  ];
  assert.deepEqual(shown.sort(), [...new Set(sessions.flat().map((text) => text.split(" ")[0]))].sort());

  storeSession(home, "pulled", inDays(-3), exchanges("pulled", 1));
  storeSession(home, "s0", inDays(-1), exchanges("s0", 4));
  assert.deepEqual(await reviewAll(home, await toTaskStep(home)), ["pulled/0", "s0/3"]);
  assert.deepEqual(await reviewAll(home, await toTaskStep(home)), []);
});

Deno.test("sync finds new turns in a session that started long ago, and a task named late in a reply", async () => {
  await using home = await scratchHome();
  writeTask(home, "p", "p-001");
  const path = storeSession(home, "old", "2020-01-01", ["Long ago", "Yes"]);
  for (let n = 0; n < 30; n++) storeSession(home, `between-${n}`, "2021-01-01", ["Also long ago", "Yes"]);
  const [time, text] = [`${inDays(-1)}T09:00:00+00:00`, `Much was done. ${"x ".repeat(300)}. That closes p-001.`];
  home.write(
    path,
    home.read(path) + formatBlock({ kind: "user", mark: { id: "a" }, time, text: "Go on" }) +
      formatBlock({ kind: "assistant", mark: { id: "b" }, time, text }),
  );
  const { shown } = (await toTaskStep(home)).sessions;
  assert.deepEqual(shown.map(({ id, turn, asked, earlier }) => [id, turn, asked, earlier]), [[
    "old",
    2,
    "Go on",
    undefined,
  ]]);
  assert.match(shown[0].outcome, /^Much was done.*… That closes p-001\.$/);
});

Deno.test("a session's row has the end of a long request and of a long reply", async () => {
  await using home = await scratchHome();
  const detail = "This part goes into the details of the export. ".repeat(20);
  const time = new Date(Date.now() - 60_000).toISOString().replace(/\..*/, "+00:00");
  writeSession(
    home,
    "codex",
    time,
    `Fix it. ${detail}I'll tell Bo on Friday.`,
    `Fixed. ${detail}It is not deployed yet.`,
  );
  const [{ asked, outcome }] = (await toTaskStep(home)).sessions.shown;
  assert.match(asked, /^Fix it\..{0,230}I'll tell Bo on Friday\.$/);
  assert.match(outcome, /^Fixed\..{0,430}It is not deployed yet\.$/);
});
