import assert from "assert";
import { unreadableDocuments } from "../../../knowledge/lint/unreadable.ts";
import { goalsOf, withItems, withNote, withTick } from "../../../tasks/format/body.ts";
import { parseTask } from "../../../tasks/format/parse.ts";
import { scratchHome } from "../../support/home.ts";

const parse = (text: string) => parseTask(text, "projects/p/tasks/p-001.md", () => "Europe/Berlin");

Deno.test("a task's status, priority, due time and tags are read as other programs write them", () => {
  const cases = {
    "archived: true": { status: "done" },
    "completed: 2026-11-01": { status: "done" },
    "closed: 2026-11-01": { status: "done" },
    "Cancelled: yes": { status: "cancelled" },
    "archived: false": { status: "open" },
    "status: ✅ Done\npriority: 🔴 High": { status: "done", priority: "P1" },
    "status: Won’t do\npriority: none": { status: "cancelled", priority: "P2" },
    "due:: 📅 2026-12-01": { due: "2026-12-01" },
    "due: 2026-12-01T00:00:00.000Z": { due: "2026-12-01", due_time: undefined },
    "due: 2026-12-01T23:30:00Z": { due: "2026-12-02", due_time: "00:30" },
    "due: 2026-12-01 15:00 Europe/London": { due_time: "16:00" },
    "target_date: Dec 1st, 2026\ndue_time: 3pm": { due: "2026-12-01", due_time: "15:00" },
  };
  for (const [yaml, wanted] of Object.entries(cases)) {
    const { task, hasUnreadableTime } = parse(`---\n${yaml}\n---\n`);
    assert.deepEqual([{ ...task, ...wanted }, hasUnreadableTime], [task, false], yaml);
  }
  for (const time of [" 25:00", " 3pm CST", " 9:00 Mars/Base", "\ndue_time: soon"]) {
    const { task, hasUnreadableTime } = parse(`---\ndue: 2026-12-01${time}\n---\n`);
    assert.deepEqual([task.due, task.due_time, hasUnreadableTime], ["2026-12-01", undefined, true], time);
  }
  assert.deepEqual(parse("Paint it #ffcc00\nSee #general first\nCall Bob #home #errand\n").task.labels, [
    "home",
    "errand",
  ]);
});

Deno.test("adding to a section leaves its spaces, line ends and blank lines as they were", () => {
  const file = "---\r\nid: a-1\r\n---\r\n##\xA0Checklist\r\n- [ ] A\r\n- [x] B  \n\n\n## **Thread** ##\n\n- Old \n\n\n";
  const edited = withNote(withItems(file, ["C"]), "Ada", "New");
  assert.equal(edited, file.replace("B  \n", "B  \n- [ ] C\n").replace("Old \n", "Old \n- **Ada** New\n"));
});

Deno.test("an item is found by its words, whatever form its spaces and accents have", () => {
  assert.match(withTick("## Checklist\n-\xA0[ ]\xA0The\xA0cafe\u0301\n", "the café", true), /\[x\]/);
});

Deno.test("goals are found under any usual form of their heading", () => {
  const headings = [
    "## 🎯 My goals",
    "## **Goals** ##",
    "##\xA0Goal",
    "##Goals",
    "## Goals for 2027",
    "Goals\n-----",
    "**Goals:**",
    "Goals:",
  ];
  for (const heading of headings) {
    assert.equal(goalsOf(`# P\n\n## Non-goals\n- No\n\n${heading}\n- Run\n\n## Notes\nText`), "- Run", heading);
  }
  assert.equal(goalsOf("\uFEFF# Goals\r\n- Run"), "- Run");
  assert.equal(goalsOf("## Goals\nThis year:\n- Run"), "This year:\n- Run");
});

Deno.test("a file that was meant as a task, a note or an archived project is read or named", async () => {
  await using home = await scratchHome();
  for (const path of ["tasks/Done/a.md", "tasks/b.md.txt", "tasks/c.rtf", "tasks/d", "To do/e.md", "tasks/f.png"]) {
    home.write(`projects/p/${path}`, "Words\n");
  }
  home.write("projects/p/tasks/g.md", "---\ndue: 2026-12-01 3pm CST\n---\n");
  const { tasks, unreadable } = await home.tool("task_query", { status: "all" });
  assert.deepEqual(tasks.map(({ title, status }) => `${title} ${status}`), ["g open", "b open", "a done"]);
  assert.deepEqual(unreadable.shown.map(({ path, reason }) => `${path.slice(11)}: ${reason.split(";")[0]}`), [
    "To do/e.md: it is in no project's tasks",
    "tasks/c.rtf: it is rich text",
    "tasks/d: its name must end in .md",
    "tasks/g.md: its due time is not understood",
  ]);

  const readmes = [
    "# A\n\n**Status:** Archived\n",
    "---\narchived: true\n---\n",
    "---\nstatus: Done\n---\n",
    "+++\nstatus = 'archived'\n+++\n",
  ];
  readmes.forEach((text, at) => home.write(`projects/old-${at}/README.md`, text));
  const archived = async () => (await home.tool("project_list")).projects.filter(({ archived }) => archived).length;
  assert.equal(await archived(), 4);
  for (const at of readmes.keys()) await home.tool("task_create", { project: `old-${at}`, title: `Again ${at}` });
  assert.deepEqual([await archived(), home.read("projects/old-3/README.md")], [0, readmes[3]]);

  home.write("knowledge/raw/inbox/Ferry.md", "# Ferry\nDate: March 5, 2024\n\nThe ferry leaves\n");
  home.write("knowledge/raw/inbox/2024_03_05.md", "The ferry returns\n");
  home.write("knowledge/raw/inbox/x.rtf", "{\\rtf1}");
  assert.deepEqual((await home.tool("recall", { query: "ferry" })).hits.map(({ date }) => date), [
    "2024-03-05",
    "2024-03-05",
  ]);
  assert.match(unreadableDocuments(home.open()).join(), /x\.rtf: it is rich text/);
});
