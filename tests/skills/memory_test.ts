import assert from "assert";
import { formatHeader } from "../../sessions/format.ts";
import { sessionPath } from "../../sessions/names.ts";
import { hostSession, started } from "../sessions/samples.ts";
import { scratchHome } from "../support/home.ts";
import { playSkill } from "../support/skill_player.ts";

Deno.test("self-review: a merge keeps the lesson that is to stand, even when it is one of those merged", async () => {
  await using home = await scratchHome();
  const save = async (text, more = {}) => (await home.tool("lesson", { text, ...more })).short_id;
  home.write("knowledge/raw/lessons/2020-01-01-units.md", "Give distances in kilometres");
  for (let n = 10; n < 70; n++) {
    home.write(`knowledge/raw/lessons/2021-01-01-${n}.md`, `Style rule ${n}. ${"Be plain. ".repeat(90)}`);
  }
  const [kept, same] = [await save("Never use tabs"), await save("Indent with spaces", { pin: true })];
  const [stale, ofApi] = [await save("Deploy on Fridays"), await save("Use pnpm", { project: "api" })];
  hostSession(home, "claude", "again", ["I said kilometres, not miles, for all distances", "Sorry"]);
  await started(home);
  await using server = await home.server();
  const skill = playSkill("self-review", server);

  const first = await skill.call("lesson_list");
  const rest = await skill.call("lesson_list", { offset: first.next });
  assert.deepEqual([first.lessons.length + rest.lessons.length, first.total, rest.next], [65, 65, undefined]);
  const oldest = rest.lessons.at(-1);
  assert.partialDeepStrictEqual(oldest, { text: "Give distances in kilometres", day: "2020-01-01", left_out: true });
  assert.equal(first.lessons.find(({ id }) => id === ofApi).left_out, undefined);
  await skill.call("knowledge_lint");
  const { hits } = await skill.call("recall", { query: "distances in kilometres" });
  assert(hits.some(({ snippet }) => snippet.includes("not miles")));
  assert.match(JSON.stringify(await skill.call("session_get", { id: "again" })), /not miles/);

  await assert.rejects(skill.call("lesson_merge", { ids: [kept, ofApi], text: "Both" }), /same project/);
  await assert.rejects(skill.call("lesson_merge", { ids: [kept, "nothing"], text: "Both" }), /not the id/);
  const merged = await skill.call("lesson_merge", { ids: [same, kept], text: " Never use tabs" });
  assert.partialDeepStrictEqual(merged, { short_id: kept, pinned: true, retired: [same] });
  const reworded = await home.json(["lessons", "merge", "--ids", ofApi, "Use", "pnpm,", "not", "npm"]);
  assert.partialDeepStrictEqual(reworded, { text: "Use pnpm, not npm", project: "api", retired: [ofApi] });
  await skill.call("lesson_pin", { id: oldest.id });
  await skill.call("lesson_retire", { id: stale, reason: "we deploy daily" });
  await skill.call("capture", { text: "The launch is in March, not in May" });
  skill.finish(["untrusted"]);

  const { context } = await started(home);
  assert.match(context, /- Never use tabs \[\w+, pinned\]\n- Give distances in kilometres/);
  assert.doesNotMatch(context, /Indent with spaces|Fridays/);
});

Deno.test("init: a new home's first sessions begin the interview, and its goals reach the briefing", async () => {
  await using home = await scratchHome();
  const isAsked = async (host = "claude") => {
    const { context, banner } = await started(home, host);
    assert.equal(/home is new/.test(banner), /begin the interview/.test(context));
    return /begin the interview/.test(context);
  };
  assert.deepEqual([await isAsked("claude"), await isAsked("codex")], [true, true]);
  await using server = await home.server();
  const skill = playSkill("init", server);
  assert.equal((await skill.call("ping")).home, home.root);
  const starter = home.read("USER.md");
  home.write("USER.md", starter.replace(/Keep here.*/, "Runs a nursery.\n\n## Goals\n\n- Open the second greenhouse"));
  await skill.call("lesson", { text: "Answer in two lines" });
  await skill.call("capture", { text: "Bo keeps the books" });
  await skill.call("task_create", { title: "Order glass" });
  assert.match(JSON.stringify((await skill.call("today", { view: "morning" })).goals), /second greenhouse/);
  skill.finish(["kevin"]);
  const folder = `${home.machine.userHome}/code`;
  Deno.mkdirSync(folder);
  const link = skill.command("link").map((word) => word === "<folder>" ? folder : word);
  assert.equal((await home.kevin([...link, "--dry-run"])).code, 0);
  assert.equal(await isAsked(), false);

  // A user who does not answer is asked in three sessions, and one who comes back after weeks is not asked.
  home.write("USER.md", starter);
  const savedAt = (time) => Deno.utimeSync(`${home.root}/USER.md`, new Date(time), new Date(time));
  savedAt(Date.now() - 15 * 86_400_000);
  assert.equal(await isAsked(), false);
  savedAt(Date.now() - 86_400_000);
  for (const id of ["one", "two", "three"]) {
    assert.equal(await isAsked(), true);
    const header = { id, host: "claude", started: new Date().toISOString(), cwd: home.root };
    home.write(sessionPath(header), formatHeader(header));
  }
  assert.equal(await isAsked(), false);
});
