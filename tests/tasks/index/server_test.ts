import assert from "assert";
import { existsSync } from "node:fs";
import { scratchHome } from "../../support/home.ts";
import { idsOf, writeManyTasks, writeTask } from "../sample.ts";

Deno.test("a running server shows every change to the files in its very next reply", async () => {
  await using home = await scratchHome();
  const at = (path: string) => `${home.root}/${path}`;
  writeManyTasks(home, 400);
  home.write("knowledge/linked.md", "---\ntitle: Linked\n---\n");
  Deno.symlinkSync(at("knowledge/linked.md"), at("projects/project-a/tasks/pa-900.md"));
  await using server = await home.server();
  const find = async (text: string) => await server.tool("task_query", { text, status: "all", sort: "id" });
  const ids = async (text: string) => idsOf((await find(text)).tasks);
  // The server creates this folder when it starts to watch the files.
  for (let tries = 0; !existsSync(at(".state/cache/marks")); tries++) assert(tries < 5000 && await find("a"));
  assert.equal((await find("figures")).total, 400);

  writeManyTasks(home, 400, "Check the numbers for item");
  assert.equal((await find("numbers")).total, 400);
  const archived = "projects/project-c/tasks/archive/pc-001-check-the-figures.md";
  home.write(archived, home.read(archived).replace("done", "open").replace("P2", "P0").replace("pc-001", "pb-077"));
  assert.equal((await server.tool("task_create", { project: "project-b", title: "Next" })).id, "pb-078");
  assert.match(home.read("projects/TASKS.md"), /pb-077 P0/);

  home.write("knowledge/linked.md", "---\ntitle: Target\n---\n");
  assert.deepEqual(await ids("target"), ["pa-900"]);
  const path = writeTask(home, "new", "ne-001", { title: "Pulled" });
  assert.deepEqual(await ids("pulled"), ["ne-001"]);
  Deno.renameSync(at("projects/new"), at("aside"));
  home.write(path.replace("projects/new", "aside"), "---\ntitle: Swapped\n---\n");
  Deno.renameSync(at("aside"), at("projects/new"));
  assert.deepEqual(await ids("swapped"), ["ne-001"]);
  writeTask(home, "new", "ne-001", { title: "Edited" });
  assert.deepEqual(await ids("edited"), ["ne-001"]);
  Deno.removeSync(at(".state/cache"), { recursive: true });
  Deno.removeSync(at(path));
  assert.deepEqual(await ids("edited"), []);
});
