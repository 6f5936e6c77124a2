import assert from "assert";
import { tasksAtStart } from "../../tasks/at_start.ts";
import { readSyncState, SYNC_FILE } from "../../home/sync_state.ts";
import { readDay } from "../../tasks/today.ts";
import { scratchHome } from "../support/home.ts";
import { idsOf, inDays, writeSession, writeTask } from "./sample.ts";

const at = (time: string) => Temporal.ZonedDateTime.from(`${time}[Asia/Singapore]`);

Deno.test("the evening looks back on the day that is ending, also after midnight, and the week on seven", async () => {
  await using home = await scratchHome({ timeZone: "Asia/Singapore" });
  writeTask(home, "p", "p-001", { status: "done", closed: "2027-03-10" });
  writeTask(home, "p", "p-002", { status: "done", closed: "2027-03-11" });
  writeTask(home, "p", "p-003", { status: "done", closed: "2027-03-04" });
  writeTask(home, "p", "p-004", { due: "2027-03-10" });
  home.write("projects/p/README.md", "# P\n\n## Goals\n\nShip it\n\n## Notes\n\nOther\n");
  writeSession(home, "codex", "2027-03-09T22:00:00+08:00", "Plan", "Planned");
  writeSession(home, "claude", "2027-03-10T23:30:00+08:00", "Finish p-001", "It is finished");
  writeSession(home, "claude", "2027-03-10T23:40:00+08:00", "Brief me", "A retelling", ["/evening-briefing"]);
  await home.tool("report_write", { title: "Morning briefing", body: "The plan", day: "2027-03-10" });

  const late = await readDay(home.open(), "evening", at("2027-03-11T00:20"));
  assert.deepEqual([late.date, late.weekday, idsOf(late.closed), idsOf(late.due_today)], ["2027-03-10", "Wednesday", [
    "p-002",
    "p-001",
  ], ["p-004"]]);
  assert.deepEqual(late.sessions.shown.map(({ outcome, tasks }) => [outcome, tasks]), [["It is finished", ["p-001"]]]);
  assert.equal(late.reports.shown[0]!.title, "Morning briefing");
  const morning = await readDay(home.open(), "morning", at("2027-03-11T04:30"));
  assert.deepEqual([morning.date, morning.since, idsOf(morning.overdue)], ["2027-03-11", "2027-03-10", ["p-004"]]);
  const week = await readDay(home.open(), "week", at("2027-03-11T00:20"));
  assert.deepEqual([week.since, week.closed.total, week.sessions.total], ["2027-03-04", 3, 2]);
  assert.deepEqual(week.goals?.shown, [{ path: "projects/p/README.md", text: "Ship it" }]);
});

Deno.test("reports with one title are all kept and indexed, and today's are in the next session's context", async () => {
  await using home = await scratchHome();
  const start = async () =>
    (await tasksAtStart({ home: home.open(), host: "codex", now: Temporal.Now.zonedDateTimeISO("UTC") })).context!;
  await home.tool("report_write", { title: "Old news", body: "Then", day: "yesterday" });
  assert.equal(await start(), "");
  const write = (n: number) =>
    home.tool("report_write", { title: "Audit [1]", body: `# Audit\n\nFinding ${n} ${"and more ".repeat(30)}` });
  const paths = (await Promise.all(Array.from({ length: 12 }, (_, n) => write(n)))).map(({ path }) => path);
  assert.equal(new Set(paths).size, 12);
  for (const path of paths) {
    assert(home.read("reports/index.md").includes(`[Audit \\[1\\]](${path.slice("reports/".length)}): Finding`));
  }
  const context = await start();
  assert.match(context, /^## Today's reports\n- Audit \[1\]: Finding[^]*\d+ more in reports\//);
  assert(context.length <= 1000);
  assert.equal(await start(), context);
  const piped = await home.json(["report", "write", "--title", "Piped"], { stdin: "From a pipe\n" });
  assert.match(home.read(piped.path), new RegExp(`date: ${inDays(0)}[^]*From a pipe`));
});

Deno.test("the summary is current at session start after a hand edit, a deletion, damage or a new day", async () => {
  await using home = await scratchHome();
  const start = async (time = "2027-03-10T09:00") => {
    const briefing = await tasksAtStart({ home: home.open(), host: "claude", now: at(time) });
    return { ...briefing, summary: home.read("projects/TASKS.md") };
  };
  const path = writeTask(home, "p", "p-001", { due: "2027-03-10" });
  assert.match((await start()).summary, /## Due today \(1\)\n\n- p-001/);
  assert.equal((await start()).context, "");
  assert.match((await start("2027-03-11T09:00")).summary, /## Overdue \(1\)\n\n- p-001/);
  home.write("projects/TASKS.md", new Uint8Array([0xff]));
  assert.match((await start("2027-03-11T09:00")).summary, /p-001/);
  writeTask(home, "p", "p-001", { due: "2027-03-10", status: "Done" });
  assert.doesNotMatch((await start("2027-03-11T09:00")).summary, /p-001/);
  home.write(path, "---\nid: [\n---\n");
  for (const _ of ["first", "later"]) assert.match((await start()).banner![0]!, /p-001-task.md, line 2/);
  Deno.removeSync(`${home.root}/${path}`);
  assert.equal((await start()).summary, "# Tasks\n\nNo open tasks.\n");
  home.settings((settings) => settings.permissions.deny.push("Edit(/projects/TASKS.md)"));
  writeTask(home, "p", "p-002");
  assert.match((await start()).context!, /out of date.*task_query/);
});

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
