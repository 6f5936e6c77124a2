import assert from "assert";
import { scratchHome } from "../../support/home.ts";

Deno.test("a title can hide no task from the summary, and put no image in it", async () => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
  const title = "a <!-- b %% ![c](http://127.0.0.1:9/c.png) <img src=d> 1 < 2";
  await home.tool("task_create", { project: "p", title, status: "In progress", priority: "high" });
  assert.doesNotMatch(home.read("projects/TASKS.md"), /<!--|%%|!\[|<img/);
  assert(home.read("projects/TASKS.md").replaceAll("\u200B", "").includes(`P1 ${title} (p, active)`));
});
