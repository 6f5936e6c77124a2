import assert from "assert";
import { scratchHome } from "../../support/home.ts";
import { queryIds, writeTask } from "../sample.ts";

Deno.test("tasks are found where people keep them, once each, and an edit leaves them there", async () => {
  await using home = await scratchHome();
  const task = "---\nTitle: Kept\n---\n";
  home.write("projects/blog/Tasks/bl-001.markdown", task);
  home.write("projects/blog/Tasks/Archive/bl-002.MD", task);
  home.write("projects/blog/Tasks/readme.txt", "About these tasks");
  home.write("projects/clients/acme/tasks/ac-001.md", task);
  home.write("projects/blog/node_modules/x/tasks/no-001.md", task);
  home.write("projects/code/.git/HEAD", "");
  home.write("projects/code/docs/tasks/no-002.md", task);
  home.write("elsewhere/garden/tasks/ga-001.md", task);
  home.write("Tasks/Stray.md", task);
  home.write("projects/clients/eu/de/berlin/shop/tasks/Deep.md", task);
  Deno.symlinkSync("../elsewhere/garden", `${home.root}/projects/garden`);
  Deno.symlinkSync("clients/acme", `${home.root}/projects/alias`);
  Deno.symlinkSync("..", `${home.root}/projects/blog/up`);
  const { tasks, unreadable } = await home.tool("task_query", { sort: "id" });
  assert.deepEqual(tasks.map(({ id, project }) => `${id} ${project}`), [
    "ac-001 clients/acme",
    "bl-001 blog",
    "ga-001 garden",
  ]);
  assert.match(JSON.stringify(unreadable.shown), /Tasks\/Stray.md.*in no project/);
  assert.match(JSON.stringify(unreadable.shown), /shop\/tasks\/Deep.md.*more than 3 folders deep/);

  assert.equal((await home.tool("task_close", { id: "bl-1" })).path, "projects/blog/Tasks/Archive/bl-001.markdown");
  assert.match((await home.tool("task_create", { project: "Blog", title: "New" })).path, /blog\/Tasks\/bl-003/);
  assert.match(
    (await home.tool("task_create", { project: "Acme", title: "New" })).path,
    /clients\/acme\/tasks\/ac-002/,
  );
  assert.deepEqual(await queryIds(home, { project: "acme", sort: "id" }), ["ac-001", "ac-002"]);
  await assert.rejects(home.tool("task_close", { id: "ga-1" }), /leads outside projects/);

  home.write("projects/code/readme.md", "---\nStatus: Archived\n---\n");
  assert.equal((await home.tool("project_list")).projects.find(({ archived }) => archived).name, "code");
});

Deno.test("a task with no id keeps one id through every command, and does not disturb the numbering", async () => {
  await using home = await scratchHome();
  writeTask(home, "house", "ho-001");
  const path = "projects/house/tasks/Call the dentist.md";
  home.write(path, "#health #phone\n\n## Checklist\n\n- [ ] Find the number\n");
  const { id, title, labels } = await home.tool("task_get", { id: "call the dentist" });
  assert.deepEqual([title, labels], ["Call the dentist", ["health", "phone"]]);
  assert.equal((await home.tool("recall", { query: "dentist" })).hits[0].id, id);
  assert.equal((await home.tool("task_create", { project: "house", title: "Go", blocked_by: [id] })).id, "ho-002");
  const steps = {
    task_update: { due: "2027-03-05" },
    task_tick: { item: "1" },
    task_thread: { note: "Busy" },
    task_move: { project: "health" },
    task_close: {},
    task_reopen: {},
  };
  for (const [tool, input] of Object.entries(steps)) {
    assert.equal((await home.tool(tool, { id, ...input })).id, id, tool);
  }

  await home.tool("task_move", { id, project: "house" });
  await home.tool("task_close", { id });
  home.write(path, "---\nlabels: [a]\ntags: #b #c\n---\n");
  await home.tool("task_update", { id, labels: ["a", "c", "d"] });
  assert.match(home.read(path), /^---\nlabels: \[a, d\]\ntags: \[c\]\n/);
  assert.notEqual((await home.tool("task_close", { id })).id, id);
});

Deno.test("a word with a number that starts a file's name is no id", async () => {
  await using home = await scratchHome();
  const words = ["COVID-19 booster", "covid-19-test", "Taxes-2026 receipts", "W-2 form"];
  for (const name of [...words, "HO-7 Roof", "JIRA-123 Login", "x-4"]) {
    home.write(`projects/house/tasks/${name}.md`, "");
  }
  const { tasks } = await home.tool("task_query");
  const derived = tasks.filter(({ id }) => /^ho-\d{6}$/.test(id));
  assert.deepEqual(derived.map(({ title }) => title).sort(), words.toSorted());
  assert.deepEqual(tasks.filter((one) => !derived.includes(one)).map(({ id }) => id).sort(), [
    "ho-7",
    "jira-123",
    "x-4",
  ]);
  assert.equal((await home.tool("task_get", { id: "w-2" })).title, "W-2 form");
  assert.equal((await home.tool("task_create", { project: "house", title: "Paint" })).id, "ho-008");
  assert.equal((await home.tool("task_move", { id: "ho-7", project: "garden" })).id, "ho-7");
  assert.equal((await home.tool("task_get", { id: "ho-7" })).project, "garden");
});
