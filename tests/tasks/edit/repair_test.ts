import assert from "assert";
import { findCollisions, renumberCollisions } from "../../../tasks/edit/repair.ts";
import { homeAt, type ScratchHome, scratchHome } from "../../support/home.ts";
import { writeTask } from "../sample.ts";

async function git(home: ScratchHome, ...args: string[]) {
  const ran = await home.machine.run(["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", ...args], {
    cwd: home.root,
  });
  assert.equal(ran.code, 0, ran.stdout + ran.stderr);
}

async function commit(home: ScratchHome) {
  await git(home, "add", "-A");
  await git(home, "commit", "--allow-empty", "-m", "Work");
}

Deno.test("two clones that give out the same id merge with no conflict, and renumbering keeps each clone's references", async () => {
  await using first = await scratchHome();
  const second = homeAt(first.machine, `${first.root}-second`);
  await commit(first);
  await git(first, "clone", ".", second.root);
  assert.equal((await second.kevin(["init", "--yes", "--with", "claude"])).code, 0);
  for (const [name, home] of Object.entries({ first, second })) {
    await home.tool("task_create", { project: "web", title: "Same title", description: `From ${name}` });
    await home.tool("task_create", {
      project: name,
      title: `Waits in ${name}`,
      depends_on: ["we-001"],
      parent: "we-001",
    });
    await home.tool("report_write", { title: "Briefing", body: name });
    await commit(home);
  }
  await git(second, "pull", "--no-rebase", "--no-edit");
  for (const [name, id] of [["first", "fi-001"], ["second", "se-001"]]) {
    const { depends_on, parent } = await second.tool("task_get", { id });
    assert.deepEqual([depends_on, parent], name === "first" ? [["we-001"], "we-001"] : [["we-002"], "we-002"]);
    assert.match((await second.tool("task_get", { id: parent })).body, new RegExp(`From ${name}`));
  }
  assert.deepEqual(await findCollisions(second.open()), []);
});

Deno.test("the older task keeps its id, a link follows the other, and a reference that could mean either is reported", async () => {
  await using home = await scratchHome();
  writeTask(home, "p", "p-001", { created: "2027-01-01" });
  home.write("projects/p/tasks/p-001-newer.md", "---\nid: p-001\ntitle: Newer\ncreated: 2027-01-02\n---\n");
  const linked = writeTask(home, "p", "p-002", { depends_on: '["[[p-001-newer]]", p-003]' });
  const plain = writeTask(home, "p", "p-003", { blocked_by: "p-001" });
  await assert.rejects(home.tool("task_close", { id: "p-001" }), /2 tasks have the id p-001.*doctor --fix/);
  assert.deepEqual(await renumberCollisions(home.open()), {
    renumbered: [{ from: "p-001", to: "p-004", path: "projects/p/tasks/p-004-newer.md" }],
    unsure: [{ path: plain, id: "p-001" }],
  });
  assert.match(home.read(linked), /depends_on: \["\[\[p-004-newer\]\]", p-003\]/);
});
