import assert from "assert";
import { tasksAtStart } from "../../tasks/at_start.ts";
import { scratchHome } from "../support/home.ts";
import { writeTask } from "./sample.ts";

const at = (time: string) => Temporal.ZonedDateTime.from(`${time}[Asia/Singapore]`);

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
