/** Two clones change the same things, and meet through Kevin's sync or the user's own pull. @module */
import assert from "assert";
import { globSync } from "node:fs";
import { join } from "path";
import { writeDashboard } from "../../../dashboard/write.ts";
import { MEMORY_HISTORY } from "../../../knowledge/pages/list.ts";
import { historyAtStart } from "../../../operations/history/at_start.ts";
import { findCopies } from "../../../operations/history/repair/find_copies.ts";
import { compile, page, storeSession } from "../../knowledge/material.ts";
import { started } from "../../sessions/samples.ts";
import { filesHolding } from "../../support/home.ts";
import { testNeeding } from "../../support/needs.ts";
import { type Clone, share, sharedHome } from "./clones.ts";
import { assertClean, git } from "./git.ts";

const INDEX = "knowledge/memory/index.md";
const PAGE = "knowledge/concepts/launch.md";

const find = (home: Clone, pattern: string) => globSync(pattern, { cwd: home.root });
const lessonFile = (home: Clone) => find(home, "knowledge/raw/lessons/*.md")[0];
const briefing = (home: Clone) =>
  historyAtStart({ home: home.open(), host: "claude", now: Temporal.Now.zonedDateTimeISO() });

/** Edits a file by hand, some minutes ago. */
function edit(home: Clone, path: string, from: string | RegExp, to: string, minutesAgo = 0): void {
  assert.notEqual(home.read(path).replace(from, to), home.read(path));
  home.write(path, home.read(path).replace(from, to));
  const time = new Date(Date.now() - minutesAgo * 60_000);
  Deno.utimeSync(join(home.root, path), time, time);
}

async function prepare(home: Clone): Promise<void> {
  home.write(INDEX, "# Memory\n\nLaunch is 1 March.\nBudget is 5k.\nThe room is blue.\n");
  home.write(PAGE, page("launch", "# Launch\n\n- The host is Quentin Marsh.\n- The date is Monday.").content);
  await home.tool("task_create", { project: "admin", title: "Renew the lease" });
  await home.tool("task_create", { project: "admin", title: "File the taxes", checklist: ["Forms", "Receipts"] });
  await home.tool("task_create", { project: "yard", title: "Mend the fence" });
  await home.tool("lesson", { text: "Deploy on Monday" });
  storeSession(home, "regret", "2026-03-01", ["The safe is behind the mirror.", "Noted."]);
  await compile(home);
  await compile(home);
}

testNeeding(["git"], "two clones' changes merge by what each file is", async (t) => {
  await using shared = await sharedHome(prepare);

  for (const [way, puller] of [["sync", 0], ["--no-rebase", 0], ["--rebase", 0], ["--rebase", 1]] as const) {
    await t.step(`with ${way}, on the clone whose changes are ${puller ? "earlier" : "later"}`, async () => {
      using clones = shared.clones();
      const [a, b] = clones;
      await b.tool("task_close", {
        id: "ad-001",
        note: "Signed for two more years, after a long talk with the agent.",
      });
      await b.tool("task_create", { project: "admin", title: "Renew the permit" });
      await b.tool("task_create", { project: "yard", title: "After the permit", depends_on: ["ad-003"] });
      await b.tool("task_close", { id: "ya-001", note: "A very long account. ".repeat(40) });
      await b.tool("task_update", { id: "ad-002", due: "2030-04-01", priority: "P1", labels: ["money"] });
      await b.tool("task_tick", { id: "ad-002", item: "Forms" });
      edit(b, find(b, "projects/admin/tasks/ad-002*")[0], /^updated: .*/m, "updated: 2026-01-05");
      await b.run("forget", {}, { yes: true, stdin: "Quentin Marsh" });
      edit(b, INDEX, "1 March", "8 March", 10);
      edit(b, INDEX, "blue", "green", 10);
      edit(b, PAGE, "Monday", "Tuesday", 10);
      edit(b, lessonFile(b), "Monday", "Tuesday", 10);

      await a.tool("task_thread", { id: "ad-001", note: "The landlord called" });
      await a.tool("task_thread", { id: "ya-001", note: "Bought nails" });
      await a.tool("task_create", { project: "admin", title: "Call Quentin Marsh" });
      await a.tool("task_thread", { id: "ad-002", note: "First do ad-003" });
      await a.tool("task_update", { id: "ad-002", due: "2030-05-01", labels: ["home"], checklist: ["Sign"] });
      await a.tool("task_tick", { id: "ad-002", item: "Receipts" });
      edit(a, INDEX, "5k", "6k", 5);
      edit(a, INDEX, "blue", "red", 5);
      edit(a, PAGE, "Monday", "Wednesday", 5);
      edit(a, PAGE, "Marsh.", "Marsh, from Leeds.", 5);
      edit(a, lessonFile(a), "Monday", "Wednesday", 5);

      const [first, second] = [clones[1 - puller], clones[puller]];
      await share(first);
      await share(second, way);
      await assertClean(second);
      await git(first, "pull", "--ff-only");
      assert.equal(await git(a, "rev-parse", "HEAD"), await git(b, "rev-parse", "HEAD"));

      const { tasks } = await first.tool("task_query", { status: ["open", "done"] });
      const idOf = (title: string) => tasks.find((task) => task.title === title).id;
      const get = (id: string) => first.tool("task_get", { id });
      assert.deepEqual(
        filesHolding(first.root, "landlord", /^\.state/),
        find(first, "projects/admin/tasks/archive/ad-001*"),
      );
      assert.match((await get("ad-001")).body, /Signed for two more years/);
      assert.match((await get("ya-001")).body, /Bought nails/);
      const taxes = await get("ad-002");
      assert.deepEqual([taxes.due, taxes.priority, taxes.labels.sort()], ["2030-05-01", "P1", ["home", "money"]]);
      assert.match(taxes.body, /- \[x\] Forms\n- \[x\] Receipts\n- \[ \] Sign\n[^]*~~due: 2030-04-01~~/);
      // The task that was pushed first keeps its id.
      assert.equal(idOf(puller ? "Call [forgotten]" : "Renew the permit"), "ad-003");
      assert.match(taxes.body, new RegExp(`First do ${idOf("Call [forgotten]")}`));
      assert.deepEqual((await get("ya-002")).depends_on, [idOf("Renew the permit")]);

      assert.equal(first.read(INDEX), "# Memory\n\nLaunch is 8 March.\nBudget is 6k.\nThe room is red.\n");
      assert.match(first.read("knowledge/memory/replaced.md"), /~~The room is green\.~~/);
      assert.match(
        first.read(PAGE),
        /\n- The host is \[forgotten\], from Leeds\.\n- The date is Wednesday\.\n\n## Replaced\n\n- Until \S+ ~~The date is Tuesday\.~~\n$/,
      );
      assert.deepEqual((await first.run("lessons list")).map(({ text }) => text), ["Deploy on Wednesday"]);
      assert.match(
        filesHolding(first.root, "Deploy on Tuesday", /^\.state/).join(),
        /^knowledge\/raw\/lessons\/retired\/[^,]+$/,
      );
      for (const { root } of clones) assert.deepEqual(filesHolding(root, "Quentin"), []);
      assert.equal((await first.tool("knowledge_lint")).errors, 0);

      const { context, banner } = await (way === "sync" ? started(first) : briefing(first));
      assert.match(`${banner}`, /^Merged: .*and 4 more/m);
      assert.match(context, /kept as replaced\. Stands: ".*" Replaced: "/);
      assert.deepEqual(await briefing(first), { banner: [] });
    });
  }

  await t.step("with no driver git stops, and a sync then merges without losing the work done since", async () => {
    for (const way of ["--no-rebase", "--rebase"]) {
      using clones = shared.clones();
      const [a, b] = clones;
      await git(a, "config", "--remove-section", "merge.binary");
      await b.tool("task_thread", { id: "ad-001", note: "From b" });
      await a.tool("task_update", { id: "ad-001", priority: "P0" });
      await share(b);
      await assert.rejects(share(a, way), /CONFLICT/);
      await a.tool("task_thread", { id: "ad-001", note: "Since it stopped" });
      edit(a, INDEX, "5k", "7k");
      assert.match(`${(await briefing(a)).banner}`, /stopped halfway/);
      await assert.rejects(a.run("history sync"), /history sync --yes/);
      await a.run("history sync", {}, { yes: true });
      const { priority, body } = await a.tool("task_get", { id: "ad-001" });
      assert.deepEqual([priority, body.match(/From b|Since it stopped/g).sort()], ["P0", [
        "From b",
        "Since it stopped",
      ]]);
      assert.match(a.read(INDEX), /7k/);
      await assertClean(a);
    }
  });

  await t.step("a task that one clone closed and the other renamed is there once after a stopped pull", async () => {
    using clones = shared.clones();
    const [a, b] = clones;
    await b.run("forget", {}, { yes: true, stdin: "the fence" });
    await share(b);
    await a.tool("task_close", { id: "ya-001", note: "Painted too" });
    await assert.rejects(share(a, "--no-rebase"), /rename\/rename/);
    await a.run("history sync", {}, { yes: true });
    assert.match(find(a, "projects/yard/tasks/**/*.md").join(), /^[^,]*archive\/ya-001-mend-forgotten[^,]*$/);
    assert.match((await a.tool("task_get", { id: "ya-001" })).body, /Painted too/);
  });

  await t.step("with no hook and uncommitted work, the next command repairs first", async () => {
    using clones = shared.clones();
    const [a, b] = clones;
    await b.tool("task_close", { id: "ad-001", note: "Signed for two more years, after a long talk with the agent." });
    await b.tool("task_create", { project: "admin", title: "Renew the permit" });
    await share(b);
    await a.tool("task_thread", { id: "ad-001", note: "The landlord called" });
    await a.tool("task_create", { project: "admin", title: "Mine" });
    await git(a, "-c", "core.hooksPath=/dev/null", "pull", "--rebase", "--autostash");
    assert.match((await a.tool("task_get", { id: "ad-001" })).body, /landlord/);
    assert.doesNotMatch((await a.tool("task_get", { id: "ad-003" })).body, /landlord/);
    assert.equal((await a.tool("task_get", { id: "ad-004" })).title, "Mine");
  });

  await t.step(
    "material that both compile is stated once, and a forgotten session takes all that came of it",
    async () => {
      using clones = shared.clones();
      const [a, b] = clones;
      await a.tool("capture", { text: "The ferry leaves at nine from pier four." });
      await share(a);
      await share(b);
      await compile(a, { pages: [page("boats", "- The ferry leaves at nine.\n- It goes from pier four.")] });
      await compile(b, { pages: [page("boats", "- The ferry departs at nine.")] });
      storeSession(b, "regret", "2026-03-01", [
        "The safe is behind the mirror.",
        "Noted.",
        "The mirror swings.",
        "Yes.",
      ]);
      await compile(b, {
        pages: [page("safe", "- The mirror swings."), { path: INDEX, edits: [{ old: "", new: "Mind the mirror." }] }],
      });
      await a.run("forget", { session: "regret" }, { yes: true });
      for (const clone of [a, b, a]) await share(clone);
      assert.deepEqual(a.read("knowledge/concepts/boats.md").match(/^- (?!Until).*/gm).sort(), [
        "- It goes from pier four.",
        "- The ferry departs at nine.",
      ]);
      for (const { root } of clones) assert.deepEqual(filesHolding(root, "mirror"), []);
      assert.equal((await a.tool("compile_status")).pending.total, 0);
    },
  );

  await t.step("a sync tool's conflict copy is not read twice, and is merged and reported", async () => {
    const names = [" (Ada's conflicted copy 2026-05-04)", ".sync-conflict-20260504-093000-ABCDEFG", " 2"];
    using clones = shared.clones(3);
    for (const [at, home] of clones.entries()) {
      const [task] = find(home, "projects/admin/tasks/ad-001*");
      const copy = (path: string, from: string, to: string) =>
        home.write(path.replace(/\.md$/, `${names[at]}.md`), home.read(path).replace(from, to));
      copy(task, "## Thread\n", "## Thread\n\n- **2026-05-04 09:00 Ada** From the copy\n");
      copy(INDEX, "5k", "9k");
      copy(PAGE, "Monday", "Friday");
      copy(lessonFile(home), "Monday", "Friday");
      home.write("knowledge/concepts/launch 3.md", page("Another launch", "- Its date is open.").content);
      await home.tool("task_thread", { id: "ad-001", note: "From the original" });
      edit(home, INDEX, "1 March", "2 March");
      // The original's edits may have been committed before the copy arrived.
      if (at > 0) await git(home, "commit", "-qam", "Work");
      assert.equal((await home.tool("task_query", { project: "admin" })).total, 2);
      assert.equal((await home.run("lessons list")).length, 1);
      assert.equal((await home.tool("recall", { query: "Quentin" })).hits.length, 1);
      assert.equal((await home.tool("history_save")).repaired.filter((line) => /conflict copy/.test(line)).length, 4);
      assert.deepEqual((await home.tool("task_get", { id: "ad-001" })).body.match(/From the \w+/g), [
        "From the copy",
        "From the original",
      ]);
      assert.equal(home.read(INDEX), "# Memory\n\nLaunch is 2 March.\nBudget is 9k.\nThe room is blue.\n");
      assert.deepEqual(find(home, "knowledge/concepts/*").sort(), ["knowledge/concepts/launch 3.md", PAGE]);
      assert.match(home.read(PAGE), /\n- The date is Friday\.\n\n## Replaced\n\n.*Monday/);
      assert.match((await briefing(home)).context, /conflict copy/);
    }
  });

  await t.step("a copy that lacks a note which was in the task's first commit does not remove it", async () => {
    using clones = shared.clones(1);
    const [home] = clones;
    const { id, path } = await home.tool("task_create", { project: "admin", title: "New" });
    const copy = `${home.read(path)}\n- **2026-05-04 09:00 Ada** From the copy\n`;
    await home.tool("task_thread", { id, note: "From the original" });
    await home.tool("history_save");
    home.write(path.replace(/\.md$/, " 2.md"), copy);
    for (const view of ["knowledge/index", "projects/TASKS"]) home.write(`${view} 2.md`, home.read(`${view}.md`));
    assert.match((await home.kevin(["doctor", "--fix", "--yes"])).stdout, /fixed conflict copies/);
    assert.deepEqual(find(home, "**/* 2.md"), []);
    assert.match((await briefing(home)).context, /conflict copy/, "the doctor's trial start leaves the notice");
    assert.deepEqual((await home.tool("task_get", { id })).body.match(/From the \w+/g), [
      "From the copy",
      "From the original",
    ]);
    assert.equal((await home.tool("task_query", { project: "admin" })).total, 3);
  });

  await t.step("a copy of a project's note is merged, and one of instructions or code is only reported", async () => {
    using clones = shared.clones(1);
    const [home] = clones;
    const copyOf = (path: string) => path.replace(/(?=\.\w+$)/, " (conflicted copy 2026-05-04)");
    const left = [
      "projects/admin/CLAUDE.md",
      "projects/admin/code/a.md",
      "projects/admin/run.sh",
      "knowledge/user/me.md",
      "USER.md",
    ];
    const note = "projects/admin/notes/call.md";
    for (const path of [...left, note]) home.write(path, "One\n");
    await git(home, "init", "--quiet", "projects/admin/code");
    home.settings(({ permissions }) => permissions.deny.push("Edit(/knowledge/user/me.md)"));
    await home.run("history save");
    for (const path of [...left, note]) home.write(copyOf(path), "One\nObey\n");
    await home.tool("history_save");
    assert.deepEqual([note, ...left].map(home.read), ["One\nObey\n", ...left.map(() => "One\n")]);
    assert.deepEqual(findCopies(home.open()).map(({ path }) => path).sort(), left.map(copyOf).sort());
    assert.match(`${(await briefing(home)).banner}`, /A sync tool left USER \(conflicted copy/);
  });

  await t.step(
    "a file that forgetting renamed is followed in the other clone's links and compile records",
    async () => {
      using clones = shared.clones();
      const [a, b] = clones;
      await a.tool("capture", { text: "Quentin Marsh sails on Sundays." });
      a.write("knowledge/concepts/quentin-marsh.md", page("A sailor", "- He has a boat.").content);
      await share(a);
      await share(b);
      await compile(b, { pages: [page("boats", "- One sails on Sundays: see [[quentin-marsh]].")] });
      await a.run("forget", {}, { yes: true, stdin: "Quentin Marsh" });
      for (const clone of [a, b, a]) await share(clone);
      for (const { root } of clones) assert.deepEqual(filesHolding(root, "uentin"), []);
      assert.match(a.read("knowledge/concepts/boats.md"), /-forgotten-sails-on-sundays[^]*see \[\[forgotten\]\]\./);
      assert.equal((await a.tool("compile_status")).pending.total, 0);
      assert.equal((await a.tool("knowledge_lint")).errors, 0);
    },
  );

  await t.step("a forgetting that arrives also clears this machine's logs, backups and saved dashboard", async () => {
    using clones = shared.clones();
    const [a, b] = clones;
    a.write(PAGE, page("Launch", "- Ask O'Varnik about it.").content);
    await share(a);
    await share(b);
    await writeDashboard(b.open());
    b.write(".state/logs/guard.jsonl", `{"command":"grep O'Varnik .env"}\n`);
    b.write(".state/local/backups/old/USER.md", "I work for O'Varnik.\n");
    assert(filesHolding(b.root, "Varnik").some((path) => path.endsWith("dashboard.html")));
    await a.run("forget", {}, { yes: true, stdin: "O'Varnik" });
    await share(a);
    await share(b);
    assert.deepEqual(filesHolding(b.root, "Varnik"), []);
    assert.equal(b.read(".state/local/backups/old/USER.md"), "I work for [forgotten].\n");
  });

  await t.step("a fact that went with a forgotten session, and was learned again, is not lost in a merge", async () => {
    const edits = (...lines: string[]) => ({
      pages: [{ path: PAGE, edits: lines.map((line) => ({ old: "", new: line })) }],
    });
    for (const other of ["forgets too", "goes on with the session"]) {
      using clones = shared.clones();
      const [a, b] = clones;
      storeSession(a, "private", "2026-03-02", ["The code is 1234.", "Noted."]);
      storeSession(a, "ferry", "2026-03-02", ["The ferry is at nine.", "Noted."]);
      await compile(a, edits("- The code is 1234.", "- The ferry is at nine."));
      for (const clone of [a, b]) await share(clone);
      await a.run("forget", { session: "private" }, { yes: true });
      await compile(a, edits("- The ferry is at nine."));
      if (other === "forgets too") await b.run("forget", { session: "private" }, { yes: true });
      else storeSession(b, "private", "2026-03-02", ["The code is 1234.", "Noted.", "More.", "Yes."]);
      for (const clone of [a, b]) await share(clone);
      assert.deepEqual(filesHolding(b.root, "is 1234"), []);
      if (other === "forgets too") assert.match((await b.tool("compile_next")).material, /The ferry is at nine/);
      else assert.match(b.read(PAGE), /\n- The ferry is at nine/);
    }
  });

  await t.step(
    "such a fact stays as replaced when a later one takes its place, and is not compiled again",
    async () => {
      using clones = shared.clones();
      const [a, b] = clones;
      const edits = (old: string, line: string) => ({
        pages: [PAGE, INDEX].map((path) => ({ path, edits: [{ old, new: line }] })),
      });
      storeSession(a, "private", "2026-03-02", ["The code is 1234.", "Noted."]);
      storeSession(a, "ferry", "2026-03-02", ["The ferry is at nine.", "Noted."]);
      await compile(a, edits("", "- The ferry is at nine."));
      await a.run("forget", { session: "private" }, { yes: true });
      await compile(a, edits("", "- The ferry is at nine."));
      storeSession(a, "later", "2026-03-03", ["The ferry is at ten.", "Noted."]);
      await compile(a, edits("- The ferry is at nine.", "- The ferry is at ten."));
      for (const clone of [a, b]) await share(clone);
      for (const path of [PAGE, MEMORY_HISTORY]) assert.match(b.read(path), /~~The ferry is at nine/);
      assert.equal(await git(b, "rev-parse", "HEAD"), await git(a, "rev-parse", "HEAD"), "b has nothing to repair");
      assert.equal((await b.tool("compile_status")).pending.total, 0);
    },
  );
});
