import assert from "assert";
import { filesHolding, scratchHome } from "../support/home.ts";
import { claude, MAIN_HOSTS, opencode, type Step, toolJson } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import { atStart, page } from "./material.ts";

/** A model that follows the skill: it takes items until there are none, and keeps the fact wherever it is shown. */
const loop: Step[] = [{ tool: "compile_next" }, (results) => {
  const { item, material } = toolJson(results.at(-1));
  if (item === null) return { say: "Compiled." };
  const place = /lives in the (\w+)/.exec(material)?.[1];
  const thread = { path: "knowledge/memory/index.md", edits: [{ old: "", new: "- Keep the [[sourdough]] alive" }] };
  const answer = place
    ? { pages: [page("sourdough", `- The starter is kept in the ${place}.`), thread] }
    : { skip: "it stands" };
  return [{ tool: "compile_write", input: { item, ...answer } }, ...loop];
}];

for (const host of MAIN_HOSTS) {
  const other = MAIN_HOSTS.find((it) => it !== host)!;
  testNeeding(
    SANDBOX,
    `${host.name}: a lesson holds at once, a session compiles, and later ones recall the result`,
    async () => {
      await using home = await scratchHome();
      const run = async (on: typeof host, prompt: string, script: Step[]) => {
        const session = await on.run(home.machine, { home: home.root, prompt, script });
        assert.equal(session.code, 0, session.stderr);
        return session;
      };
      await home.json(["lesson", "never say marmalade"]);
      const told = await run(host, "My sourdough starter lives in the cellar. <private>Code 7741x</private>", [{
        say: "Noted.",
      }]);
      assert.match(told.seen, /never say marmalade/);
      assert.deepEqual(filesHolding(home.root, "7741x"), []);

      const compiled = await run(host, host.skillPrompt("knowledge-compile"), [{ tool: "compile_status" }, {
        tool: "knowledge_lint",
        input: { fix: true },
      }, ...loop]);
      assert.match(compiled.seen, /Never skip an item to get past a refusal/);
      assert.equal(toolJson(compiled.results[0]).pending.sessions, 1);
      assert.match(home.read("knowledge/concepts/sourdough.md"), new RegExp(`sources:\n  - .*${told.sessionId}`));
      assert.equal((await home.tool("compile_status")).pending.total, 0);

      const later = await run(other, "Where is the starter kept?", [
        { tool: "recall", input: { query: "Where is the starter kept?", kind: "page" } },
        { skill: "self-review" },
        { shell: "kevin lint && kevin compile status" },
      ]);
      assert.match(toolJson(later.results[0]).hits[0].snippet, /kept in the cellar/);
      assert.match(later.results[1]!, /You propose and the user decides/);
      assert.match(later.results[2]!, /No problems[^]*2 items compiled/);
      for (const loaded of [/never say marmalade/, /Keep the \[\[sourdough\]\] alive/, /About sourdough/]) {
        assert.match(later.seen, loaded);
      }
    },
  );
}

for (const host of [...MAIN_HOSTS, opencode]) {
  testNeeding(SANDBOX, `${host.name}: a headless session leaves a new lesson for the next banner`, async () => {
    await using home = await scratchHome({ wired: [host.name] });
    await home.tool("lesson", { text: "Never say marmalade" });
    assert.match((await host.run(home.machine, { home: home.root })).seen, /Never say marmalade/);
    assert.match((await atStart(home)).banner!.join(), /1 new or changed lesson.*marmalade/);
  });
}

testNeeding(SANDBOX, "auto-memory is found where the real Claude Code keeps it, and is imported once", async () => {
  await using home = await scratchHome();
  const project = `${home.machine.userHome}/my pröject/${"long".repeat(50)}`;
  Deno.mkdirSync(`${project}/src`, { recursive: true });
  await home.machine.run(["git", "init"], { cwd: project });
  const { seen } = await claude.run(home.machine, { home: project, cwd: `${project}/src` });
  const folder = /memory at `([^`]+)`/.exec(seen)![1];
  home.write(`${folder}MEMORY.md`, "# Memory\n\n- [Deploys](deploys.md) — when to deploy\n");
  const note =
    "---\nname: deploys\ndescription: When to deploy\nmetadata:\n  type: project\n---\n\nOn Tuesdays. password: hunter2secret\n";
  home.write(`${folder}deploys.md`, note);
  Deno.utimeSync(`${folder}deploys.md`, new Date("2025-03-04T12:00Z"), new Date("2025-03-04T12:00Z"));

  const ran = await home.kevin(["import", "--project", `${project}/src`, "--auto-memory", "--dry-run"]);
  assert.match(ran.stdout, /1 new note\n +When to deploy/, ran.stderr);
  assert.deepEqual(filesHolding(home.root, "Tuesdays"), []);
  await home.json(["import", "--project", project, "--auto-memory", "--yes"]);
  const [hit] = (await home.tool("recall", { query: "deploy on Tuesdays", kind: "note" })).hits;
  assert.deepEqual([hit.date.slice(0, 10), filesHolding(home.root, "hunter2secret")], ["2025-03-04", []]);

  home.write(`${folder}MEMORY.md`, "- [Deploys](deploys.md)\n- The staging host is called heron\n");
  const again = await home.kevin(["import", "--project", project, "--auto-memory", "--yes"]);
  assert.match(again.stdout, /1 new note, 1 here already/);
  assert.equal(filesHolding(`${home.root}/knowledge/raw/inbox`, "heron").length, 1);
});
