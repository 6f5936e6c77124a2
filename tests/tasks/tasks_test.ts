import assert from "assert";
import { filesHolding, scratchHome, snapshot } from "../support/home.ts";
import { idsOf, inDays, writeManyTasks, writeTask } from "./sample.ts";

Deno.test("a task is created, worked on, moved, closed and reopened from the command line", async () => {
  await using home = await scratchHome();
  const task = (...args: string[]) => home.json(["task", ...args]);
  const made = await task(
    "create",
    "--project",
    "Blog Dev",
    "--title",
    "Fix: the feed",
    "--due",
    "tomorrow",
    "--priority",
    "p1",
    "--checklist",
    "Read",
    "--checklist",
    "Write",
  );
  assert.deepEqual([made.id, made.status, made.priority, made.due], ["bd-001", "open", "P1", inDays(1)]);
  assert.equal(made.path, "projects/blog-dev/tasks/bd-001-fix-the-feed.md");
  assert.match(home.read("projects/blog-dev/README.md"), /## Goals/);
  assert.match(home.read("projects/TASKS.md"), /bd-001 P1 Fix: the feed/);
  await task("tick", "BD-1", "write");
  await task("thread", "bd-001", "Asked", "the", "host");
  assert.equal((await task("move", "bd-001", "web")).path, "projects/web/tasks/bd-001-fix-the-feed.md");
  const closed = await task("close", "bd-001");
  assert.deepEqual([closed.status, closed.closed, closed.path], [
    "done",
    inDays(0),
    "projects/web/tasks/archive/bd-001-fix-the-feed.md",
  ]);
  assert.doesNotMatch(home.read("projects/TASKS.md"), /bd-001/);
  await home.tool("task_reopen", { id: "bd-001" });
  await home.tool("task_update", { id: "bd-001", due: "", status: "active" });
  const got = await home.tool("task_get", { id: "bd-001" });
  assert.deepEqual([got.status, got.due, got.closed, got.path], [
    "active",
    undefined,
    undefined,
    "projects/web/tasks/bd-001-fix-the-feed.md",
  ]);
  assert.deepEqual(got.checklist, [{ text: "Read", done: false }, { text: "Write", done: true }]);
  assert.match(got.body, /Ada\*\* Asked the host$/);
  assert.equal((await home.tool("task_create", { project: "blog-dev", title: "Next" })).id, "bd-002");
  assert.equal((await home.tool("task_create", { project: "web", title: "Own" })).id, "we-001");
  const refused = await home.kevin(["task", "update", "bd-001", "--due", "01/02/2030"]);
  assert.deepEqual([refused.code, /ambiguous/.test(refused.stderr)], [2, true]);
});

Deno.test("tasks", async (t) => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
  const clear = () => {
    for (const { name, isDirectory } of Deno.readDirSync(`${home.root}/projects`)) {
      if (isDirectory) Deno.removeSync(`${home.root}/projects/${name}`, { recursive: true });
    }
  };
  const step = (name: string, test: () => Promise<void>) => t.step(name, () => (clear(), test()));
  const today = Temporal.Now.plainDateISO("Pacific/Kiritimati");
  const query = async (input: object) => idsOf((await home.tool("task_query", input)).tasks);

  await step("a typed date and the day of creation are the user's", async () => {
    const task = await home.tool("task_create", { project: "a", title: "A", due: "in 2 weeks" });
    assert.deepEqual([task.created, task.due], [`${today}`, `${today.add({ weeks: 2 })}`]);
  });

  await step("settings and USER.md as Windows saves them read the same", async () => {
    writeTask(home, "a", "a-009");
    const saved = [".claude/settings.json", "USER.md"].map((path) => [path, home.read(path)] as const);
    home.settings((settings) => settings.permissions.deny.push("Read(/projects/a/tasks/a-009*)"));
    for (const [path] of saved) home.write(path, `\uFEFF${home.read(path).replaceAll("\n", "\r\n")}`);
    assert.match((await home.tool("today")).now, /Kiritimati$/);
    assert.deepEqual(await query({}), []);
    for (const [path, text] of saved) home.write(path, text);
    assert.deepEqual(await query({}), ["a-009"]);
  });

  await step("an edit keeps a Windows file's line ends, comments and unknown keys", async () => {
    const text =
      `\uFEFF---\nschema: 1\nid: lo-001\n# mine\ntitle: 'Old'\nStatus: Open # soon\nupdated: 2020-01-01\nx:\n  y: [1]\n---\n## Thread\n`
        .replaceAll("\n", "\r\n");
    home.write("projects/Life OS/tasks/lo-001 old.md", text);
    const { path } = await home.tool("task_update", { id: "lo-001", status: "active" });
    assert.equal(home.read(path), text.replace("Open", "active").replace("2020-01-01", `${today}`));
    assert.deepEqual((await home.tool("task_get", { id: "lo-001" })).extra, { schema: "1", x: '{"y":[1]}' });
    assert.match(
      (await home.tool("task_create", { project: "life-os", title: "New" })).path,
      /^projects\/Life OS\/tasks\/lo-002/,
    );
  });

  await step("a query filters, sorts and pages, and sees a hand edit at once", async () => {
    writeTask(home, "web", "w-001", { labels: "[Feed]", due: inDays(30), priority: "P1" }, "Don't use C++ or 成语.");
    writeTask(home, "web", "w-002", { due: inDays(-3), status: "blocked" });
    writeTask(home, "farm", "f-001", { status: "done" });
    writeTask(home, "farm", "f-002", { priority: "P0" });
    assert.deepEqual(await query({}), ["w-002", "f-002", "w-001"]);
    assert.deepEqual(await query({ status: "done,blocked", sort: "id" }), ["f-001", "w-002"]);
    assert.deepEqual(await query({ project: "Farm", status: ["all"] }), ["f-002", "f-001"]);
    assert.deepEqual(await query({ text: "priority" }), []);
    assert.deepEqual(await query({ label: "feed" }), ["w-001"]);
    assert.deepEqual(await query({ text: "c++ DON'T 成语" }), ["w-001"]);
    assert.deepEqual([await query({ due: "overdue" }), await query({ due: "none" })], [["w-002"], ["f-002"]]);
    assert.deepEqual(await query({ due: "in 2 months", sort: "priority" }), ["w-001", "w-002"]);
    const page = await home.tool("task_query", { sort: "due", limit: 1, offset: 1 });
    assert.deepEqual([page.total, idsOf(page.tasks), page.next_offset], [3, ["w-001"], 2]);
    writeTask(home, "farm", "f-001", { status: "open" }, "C++");
    assert.deepEqual(await query({ text: "c++", sort: "id" }), ["f-001", "w-001"]);
  });

  await step("a scan finds what is overdue, due soon, stale, newly unblocked or in a cycle", async () => {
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

  await step("a file that cannot be read is named with its line, keeps its id and is never rewritten", async () => {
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

  await step("any title makes a file of its own, and a path is no project", async () => {
    const titles = ['a, "b" / c', "成语 🍌", "🍌", "../../x", "my file", "my-file", "null", "x".repeat(500)];
    for (const title of titles) await home.tool("task_create", { project: "成语", title });
    const { tasks } = await home.tool("task_query", { sort: "id" });
    assert.deepEqual(tasks.map(({ title }: { title: string }) => title), titles);
    const before = snapshot(`${home.root}/projects`);
    for (const input of [{ project: "../knowledge" }, { title: " " }, { title: "x".repeat(501) }, { due: "soon" }]) {
      await assert.rejects(home.tool("task_create", { project: "new", title: "T", ...input }));
    }
    assert.deepEqual(snapshot(`${home.root}/projects`), before);
  });

  await step("secrets reach no file, index or reply, and a title imports nothing", async () => {
    const secret = "plum-orchard-4471";
    home.write(".state/secrets/.env", `BANK_PASSWORD=${secret}\n`);
    const words = {
      title: `Use ${secret} @.state/secrets/.env`,
      description: secret,
      labels: [secret],
      assignee: secret,
    };
    const { id } = await home.tool("task_create", {
      project: "p",
      ...words,
      checklist: [secret],
      blocked_by: [`the ${secret}`],
    });
    await home.tool("task_thread", { id, note: `${secret} <private>mine</private>` });
    await home.tool("report_write", { title: secret, body: secret, summary: secret });
    assert.deepEqual(filesHolding(home.root, secret), [".state/secrets/.env"]);
    assert.doesNotMatch(home.read("projects/TASKS.md"), /\s@/);
    const byHand = writeTask(home, "p", "p-050", { title: secret, password: "hunter2hunter2", labels: secret }, secret);
    const broken = writeTask(home, "p", "p-051", { status: secret });
    const replies = [
      await home.tool("task_update", { id: "p-050", priority: "P0" }),
      await home.tool("task_get", { id: "p-050" }),
    ];
    for (const tool of ["task_query", "task_scan", "today"]) replies.push(await home.tool(tool));
    replies.push(await home.tool("task_get", { id: "p-051" }).catch(String));
    assert.doesNotMatch(JSON.stringify(replies), /plum-orchard|hunter2/);
    assert.deepEqual(filesHolding(home.root, secret).sort(), [".state/secrets/.env", byHand, broken]);
  });

  await step("a title can hide no task from the summary, and put no image in it", async () => {
    const title = "a <!-- b %% ![c](http://127.0.0.1:9/c.png) <img src=d> 1 < 2";
    await home.tool("task_create", { project: "p", title, status: "In progress", priority: "high" });
    assert.doesNotMatch(home.read("projects/TASKS.md"), /<!--|%%|!\[|<img/);
    assert(home.read("projects/TASKS.md").replaceAll("\u200B", "").includes(`P1 ${title} (p, active)`));
  });

  await step("a link to a secret is named and not read, and a denied file is not listed", async () => {
    writeTask(home, "p", "p-001");
    writeTask(home, "p", "p-002");
    Deno.symlinkSync(`${home.root}/.state/secrets/.env`, `${home.root}/projects/p/tasks/p-003-link.md`);
    assert.match((await home.tool("task_query")).unreadable.shown[0].reason, /secret store/);
    home.settings((settings) => settings.permissions.deny.push("Read(/projects/p/tasks/p-002*)"));
    assert.deepEqual(await query({}), ["p-001"]);
  });

  await step("a project is archived only with nothing open, and a new task revives it", async () => {
    await home.tool("task_create", { project: "trip", title: "Book" });
    await assert.rejects(home.tool("project_archive", { project: "trip" }), /1 open task \(tr-001\)/);
    await assert.rejects(home.tool("project_archive", { project: "nothing" }), /No project/);
    await home.tool("project_archive", { project: "Trip", cancel_open: true });
    const listed = async () => (await home.tool("project_list")).projects[0];
    assert.deepEqual(await listed(), {
      name: "trip",
      archived: true,
      open: 0,
      overdue: 0,
      finished: 1,
      path: "projects/trip/README.md",
    });
    assert.equal((await home.tool("task_get", { id: "tr-001" })).status, "cancelled");
    await home.tool("task_create", { project: "trip", title: "Again" });
    await home.tool("task_close", { id: "tr-002" });
    assert.equal((await listed()).archived, false);
  });

  await step("with 2,000 long-titled tasks the summary, the day and every reply keep their bounds", async () => {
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
});

Deno.test("twenty creates and twenty notes at once, from separate processes, all survive", async () => {
  await using home = await scratchHome();
  const { id } = await home.tool("task_create", { project: "shared", title: "Shared" });
  const twenty = (command: (n: number) => string[]) =>
    Promise.all(Array.from({ length: 20 }, (_, n) => home.json(command(n))));
  const [made] = await Promise.all([
    twenty((n) => ["task", "create", "--project", n % 2 ? "blog-dev" : "big-data", "--title", "Same title"]),
    twenty((n) => ["task", "thread", id, `note ${n}.`]),
  ]);
  assert.deepEqual(
    idsOf((await home.tool("task_query", { text: "same" })).tasks).sort(),
    [...new Set(idsOf(made))].sort(),
  );
  assert.equal(new Set(idsOf(made)).size, 20);
  const notes = (await home.tool("task_get", { id })).body.match(/note \d+\./g);
  assert.deepEqual([notes.length, new Set(notes).size], [20, 20]);
  assert.match(home.read("projects/TASKS.md"), /21 open tasks/);
});
