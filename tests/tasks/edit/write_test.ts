import assert from "assert";
import { scratchHome, snapshot } from "../../support/home.ts";
import { idsOf, inDays } from "../sample.ts";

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

Deno.test("a typed date and the day of creation are the user's", async () => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
  const today = Temporal.Now.plainDateISO("Pacific/Kiritimati");
  const task = await home.tool("task_create", { project: "a", title: "A", due: "in 2 weeks" });
  assert.deepEqual([task.created, task.due], [`${today}`, `${today.add({ weeks: 2 })}`]);
});

Deno.test("an edit keeps a Windows file's line ends, comments and unknown keys", async () => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
  const today = Temporal.Now.plainDateISO("Pacific/Kiritimati");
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

Deno.test("any title gets a file of its own, and a path is refused as a project's name", async () => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
  const titles = ['a, "b" / c', "成语 🍌", "🍌", "../../x", "my file", "my-file", "null", "x".repeat(500)];
  for (const title of titles) await home.tool("task_create", { project: "成语", title, force: true });
  const { tasks } = await home.tool("task_query", { sort: "id" });
  assert.deepEqual(tasks.map(({ title }: { title: string }) => title), titles);
  const before = snapshot(`${home.root}/projects`);
  for (const input of [{ project: "../knowledge" }, { title: " " }, { title: "x".repeat(501) }, { due: "soon" }]) {
    await assert.rejects(home.tool("task_create", { project: "new", title: "T", ...input }));
  }
  assert.deepEqual(snapshot(`${home.root}/projects`), before);
});

Deno.test("twenty creates and twenty notes at once, from separate processes, all survive", async () => {
  await using home = await scratchHome();
  const { id } = await home.tool("task_create", { project: "shared", title: "Shared" });
  const twenty = (command: (n: number) => string[]) =>
    Promise.all(Array.from({ length: 20 }, (_, n) => home.json(command(n))));
  const [made] = await Promise.all([
    twenty((n) => ["task", "create", "--project", n % 2 ? "blog-dev" : "big-data", "--title", "Same title", "--force"]),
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
