import assert from "assert";
import { type Clone, share, sharedHome } from "../../operations/history/clones.ts";
import { started } from "../../sessions/samples.ts";
import { type ScratchHome, scratchHome } from "../../support/home.ts";
import { testNeeding } from "../../support/needs.ts";
import { inDays, queryIds, writeTask } from "../sample.ts";

const BINS = { project: "house", title: "Bins", due: "today 8pm", repeat: "every week", checklist: ["Glass", "Paper"] };

async function open(home: ScratchHome, text = "bins") {
  return (await home.tool("task_query", { text, sort: "id" })).tasks;
}

Deno.test("closing a repeating task makes the next one once, and reopening takes it back", async () => {
  await using home = await scratchHome({ timeZone: "UTC" });
  const { id, path } = await home.tool("task_create", { ...BINS, description: "By the gate", labels: ["out"] });
  home.write(path, home.read(path).replace("type:", "room: yard\ntype:").replaceAll("\n", "\r\n"));
  await home.tool("task_tick", { id, item: "glass" });
  const { next } = await home.tool("task_close", { id, note: "They came early" });
  assert.deepEqual([next.id, next.due, next.due_time, next.labels], ["ho-002", inDays(7), "20:00", ["out"]]);
  assert.match(
    home.read(next.path),
    /room: yard\r\n[^]*By the gate[^]*- \[ \] Glass\r\n- \[ \] Paper\r\n\r\n## Thread\r\n$/,
  );
  assert.equal((await home.tool("task_get", { id })).followed_by, "ho-002");
  await home.tool("task_close", { id });
  assert.deepEqual(await queryIds(home, {}), ["ho-002"]);

  assert.match((await home.tool("task_reopen", { id })).notices[0], /ho-002, was removed/);
  assert.deepEqual(await queryIds(home, { status: "all" }), [id]);
  await home.tool("task_update", { id, status: "done" });
  await home.tool("task_thread", { id: "ho-002", note: "Holiday" });
  assert.match((await home.tool("task_reopen", { id })).notices[0], /ho-002, stays/);
  assert.equal((await home.tool("task_close", { id })).next.id, "ho-002");
  assert.deepEqual(await queryIds(home, {}), ["ho-002"]);

  const skipped = await home.tool("task_close", { id: "ho-002", skip: true });
  assert.deepEqual([skipped.status, skipped.next.due], ["cancelled", inDays(14)]);
  assert.match((await home.tool("task_close", { id: "ho-003", cancel: true })).notices[0], /repeats no more/);
  assert.deepEqual(await queryIds(home, {}), []);

  const filter = await home.tool("task_create", { title: "Filter", repeat: "3 days after done" });
  assert.equal((await home.tool("task_close", { id: filter.id })).next.due, inDays(3));
  assert.equal((await home.tool("task_close", { id: filter.id, on: "yesterday" })).next.due, inDays(2));
  const [last, ...others] = await open(home, "filter");
  assert.deepEqual(others, []);
  Deno.removeSync(`${home.root}/${last.path}`);
  assert.deepEqual(await queryIds(home, {}), []);

  const rent = await home.tool("task_create", { title: "Rent", due: inDays(-15), repeat: "weekly" });
  const late = await home.tool("task_close", { id: rent.id });
  assert.deepEqual([late.next.due, /passes over 2 dates/.test(late.notices[0])], [inDays(6), true]);
  await home.tool("project_archive", { project: "inbox", cancel_open: true });
  assert.deepEqual(await queryIds(home, {}), []);
  await assert.rejects(home.tool("task_create", { title: "X", repeat: "now and then" }), /not understood/);
});

Deno.test("a repeating task that is closed in an editor makes the next one too", async () => {
  await using home = await scratchHome();
  const path = "projects/house/tasks/Water the ferns.md";
  const text = `---\nDone: true\nRecurrence: Every 2 days\nDeadline: ${inDays(0)}\n---\n- [x] Hall\n`;
  home.write(path, text);
  // These were each made by hand from the one before.
  writeTask(home, "old", "ol-001", { title: "Report", repeat: "weekly", status: "done", due: inDays(-9) });
  writeTask(home, "old", "ol-002", { title: "Report", repeat: "weekly", due: inDays(20) });
  writeTask(home, "odd", "od-001", { repeat: "whenever" });
  assert.match((await started(home)).context, /lacks the next of 1 repeating task/);
  const { due_soon, unreadable } = await home.tool("today");
  assert.deepEqual(due_soon.shown.map(({ title, due }) => [title, due]), [["Water the ferns", inDays(2)]]);
  assert.deepEqual([unreadable.shown[0].line, /"whenever" is not understood/.test(unreadable.shown[0].reason)], [
    7,
    true,
  ]);
  assert.equal(home.read(path).replace(/^(closed|next_occurrence): .*\n/gm, ""), text);
  // An editor that still had the file open saves it again.
  home.write(path, text);
  assert.deepEqual((await queryIds(home, {})).sort(), ["ho-001", "od-001", "ol-002"]);

  assert.match((await home.tool("task_close", { id: "od-001" })).notices[0], /No next task was made/);
  assert.equal((await home.tool("task_update", { id: "od-001", repeat: "daily" })).next.due, inDays(1));

  const [ferns] = await open(home, "ferns");
  home.write(
    ferns.path.replace("ho-001", "ho-009"),
    home.read(ferns.path).replace("ho-001", "ho-009").replace("the ferns", "the palm"),
  );
  assert.equal((await home.tool("task_close", { id: "ho-009" })).next.title, "Water the palm");
  assert.equal((await open(home, "ferns")).length, 1);
});

testNeeding(["git"], "two clones that close one repeating task end with one next task", async (t) => {
  await using shared = await sharedHome((home) => home.tool("task_create", BINS));
  const close = (clone: Clone, id = "ho-001") => clone.tool("task_close", { id });
  const stories = {
    async "one works on the next before the other closes"(a: Clone, b: Clone) {
      await close(a);
      await a.tool("task_update", { id: "ho-002", priority: "P0" });
      await a.tool("task_tick", { id: "ho-002", item: "paper" });
      await close(b);
      return (task) =>
        assert.deepEqual([task.priority, task.checklist[1].done, /Replaced/.test(task.body)], ["P0", true, false]);
    },
    async "they give it different ids and titles, and both work on it"(a: Clone, b: Clone) {
      await close(a);
      await a.tool("task_thread", { id: "ho-002", note: "From a" });
      await a.tool("task_create", { project: "yard", title: "Sweep", depends_on: ["ho-002"] });
      await b.tool("task_create", { project: "house", title: "Paint" });
      await b.tool("task_update", { id: "ho-001", title: "Bins out" });
      await close(b);
      await b.tool("task_thread", { id: "ho-003", note: "From b" });
      return async (task, clone) => {
        assert.deepEqual(task.body.match(/From \w/g).sort(), ["From a", "From b"]);
        assert.deepEqual((await open(clone, "sweep"))[0].depends_on, [task.id]);
        assert.equal((await open(clone, "paint")).length, 1);
      };
    },
    async "one is a week ahead, and the other closes it in an editor"(a: Clone, b: Clone) {
      await close(a);
      await close(a, "ho-002");
      const [{ path }] = await open(b);
      b.write(path, b.read(path).replace("status: open", "status: done"));
      await b.tool("today");
      return (task) => assert.equal(task.due, inDays(14));
    },
  };
  for (const [at, [name, play]] of Object.entries(stories).entries()) {
    for (
      const way of ["sync", at % 2 ? "--rebase" : "--no-rebase"]
    ) {
      await t.step(`${name}, by ${way}`, async () => {
        using clones = shared.clones();
        const [a, b] = clones as [Clone, Clone];
        const check = await play(a, b);
        for (const clone of [a, b, a]) await share(clone, way);
        for (const clone of clones) {
          const tasks = await open(clone);
          assert.equal(tasks.length, 1, JSON.stringify(tasks));
          await check(await clone.tool("task_get", { id: tasks[0].id }), clone);
          assert.equal((await clone.tool("task_scan")).collisions.total, 0);
        }
      });
    }
  }
});
