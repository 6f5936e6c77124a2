import assert from "assert";
import { scratchHome } from "../../support/home.ts";

Deno.test("a project is archived only with nothing open, and a new task makes it active again", async () => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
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
