import assert from "assert";
import { compile, page, storeSession } from "../knowledge/material.ts";
import { type ScratchHome, scratchHome } from "../support/home.ts";
import { playSkill, type SkillPlayer } from "../support/skill_player.ts";
import { idsOf, inDays, writeSession, writeTask } from "../tasks/sample.ts";

/** A zone with the same day as UTC and a clock past five, so that no view takes the night for yesterday. */
const DAYTIME = { timeZone: Temporal.Now.instant().toZonedDateTimeISO("UTC").hour < 6 ? "Etc/GMT-6" : "UTC" };

/** Stores sessions of three wordy exchanges each, and gives their ids. */
function storeBusyDays(home: ScratchHome, count: number, dayOf: (n: number) => string): string[] {
  const turns = Array.from({ length: 6 }, (_, at) => `Turn ${at}. ${"words ".repeat(60)}`);
  return Array.from({ length: count }, (_, n) => (storeSession(home, `s${n}`, dayOf(n), turns), `s${n}`));
}

/** Compiles a note into a page with a date, and a proposed task. */
async function learnOfExpiry(home: ScratchHome, days: number) {
  await home.tool("capture", { text: "The certificate expires soon." });
  const pages = [page("certificate", `- It expires on ${inDays(days)}.`)];
  await compile(home, { pages, tasks: [{ title: "Renew the certificate", due: inDays(days - 1) }] });
}

/** Plays the step that reads the rest of a view's sessions, and gives the ids of all of them. */
async function allSessions(skill: SkillPlayer, view: string, first): Promise<string[]> {
  const ids = idsOf(first.sessions);
  assert(first.sessions.next_offset, "the sample must need a second page");
  for (let reply = first; reply.sessions.next_offset; ids.push(...idsOf(reply.sessions))) {
    skill.from("While a reply has");
    reply = await skill.call("today", { view, offset: reply.sessions.next_offset });
  }
  return ids.sort();
}

Deno.test("knowledge-compile, as written, skips, compiles in one run, survives a compaction and proposes a task", async () => {
  await using home = await scratchHome();
  storeSession(home, "ancient", "2020-01-01", ["Nothing that matters now."]);
  const code = `\`\`\`sh\n${"openssl x509 -enddate -noout;\n".repeat(9)}# until ${inDays(20)}\n\`\`\``;
  storeSession(home, "cert", inDays(-5), ["When does the certificate expire?", `See:\n${code}`]);
  for (const day of [-4, -3, -2]) storeSession(home, `d${-day}`, inDays(day), ["The certificate again. ".repeat(1000)]);
  await using server = await home.server();
  const skill = playSkill("knowledge-compile", server);

  assert.equal((await skill.call("compile_status")).pending.sessions, 5);
  assert.equal((await skill.call("compile_skip", { before: "2021-01-01" })).skipped, 1);
  const first = await skill.call("compile_next", { run: "new" });
  const turn = Number(/\(turn (\d+)\)/.exec(first.material)![1]);
  const { turns } = await skill.call("session_get", { id: first.sources[0], turn, limit: 1 });
  const due = /until (\S+)/.exec(turns[0].text)![1];
  const pages = [page("certificate", `- The certificate expires on ${due}.`, { sources: [1] })];
  await skill.call("compile_write", { item: first.item, pages, tasks: [{ title: "Renew it", due }] });
  const prompts = [];
  for (let next = first; (next = await skill.call("compile_next", { run: next.run })).item;) {
    prompts.push([next.prompt === first.prompt, next.unchanged.length]);
    skill.from("4. Call");
    await skill.call("compile_write", { item: next.item, skip: "Said before." });
    const stdin = JSON.stringify({ cwd: home.root, source: "compact" });
    if (prompts.length === 1) await home.kevin(["session-start", "--hook-protocol=claude"], { stdin });
  }
  assert.deepEqual(prompts, [[false, 2], [true, 0]], "after a compaction everything is sent again");
  assert.deepEqual((await skill.call("knowledge_lint", { fix: true })).problems, []);
  const { pending, proposed } = await skill.call("compile_status");
  const [{ id, ...task }] = proposed.shown;
  assert.deepEqual([pending.total, (await skill.call("task_create", task)).due], [0, inDays(20)]);
  assert.equal((await skill.call("compile_skip", { proposals: [id] })).dropped, 1);
  assert.deepEqual((await home.json(skill.command("compile undo"))).restored, []);
  skill.finish();
});

Deno.test("sync, as written, goes through every page of sessions and moves the tasks on", async () => {
  await using home = await scratchHome();
  await learnOfExpiry(home, 20);
  for (const id of ["p-001", "p-002"]) writeTask(home, "p", id);
  writeSession(home, "codex", `${inDays(-6)}T08:00:00+00:00`, "Finish p-001 and start p-002", "Done, I think.");
  const stored = storeBusyDays(home, 50, (n) => inDays(-1 - n % 5));
  await using server = await home.server();
  const skill = playSkill("sync", server);

  assert.equal((await skill.call("sync")).step, "compile");
  skill.from('Step "compile"');
  assert.equal((await skill.call("sync", { finished: "compile" })).step, "lint");
  await skill.call("knowledge_lint", { fix: true });
  let reply = await skill.call("sync", { finished: "lint" });
  const [{ id: session, turn, tasks: [finished, started] }] = reply.sessions.shown;
  assert.match((await skill.call("session_get", { id: session, turn })).turns[1].text, /Done/);
  assert.equal((await skill.call("task_get", { id: finished })).status, "open");
  await skill.call("task_thread", { id: started, note: "Started." });
  await skill.call("task_update", { id: started, status: "active" });
  await skill.call("task_close", { id: finished, on: inDays(-6) });
  await skill.call("task_create", { title: "Tell Bo" });
  const seen = new Set<string>();
  for (; reply.step === "tasks"; reply = await skill.call("sync", { finished: "tasks", page: reply.page })) {
    for (const id of idsOf(reply.sessions)) seen.add(id);
  }
  assert.deepEqual(seen, new Set([session, ...stored]));
  await skill.call("compile_skip", { proposals: idsOf(reply.proposed) });
  await skill.call("history_save");
  assert.equal((await home.tool("compile_status")).proposed, undefined);
  assert.match(home.read("projects/p/tasks/archive/p-001-task.md"), /status: done/);
  // The history pack is off, so the server does not offer its tool.
  skill.finish(["history_sync"]);
});

Deno.test("morning-briefing, as written, brings up a date and a proposed task, and finds its report on a replay", async () => {
  await using home = await scratchHome();
  await learnOfExpiry(home, 20);
  await using server = await home.server();
  const skill = playSkill("morning-briefing", server);

  const { dates, proposed, reports } = await skill.call("today", { view: "morning" });
  assert.deepEqual([dates.shown.map(({ in_days }) => in_days), reports.total], [[20], 0]);
  await skill.call("report_write", {
    title: "Morning briefing",
    summary: "The certificate",
    body: dates.shown[0].text,
  });
  const [{ id, ...task }] = proposed.shown;
  await skill.call("task_create", task);
  await skill.call("compile_skip", { proposals: [id] });
  skill.from("1. Call");
  const again = await skill.call("today", { view: "morning" });
  const [{ title, date }] = again.reports.shown;
  assert.deepEqual([title, date, again.proposed, again.open], ["Morning briefing", again.date, undefined, 1]);
  skill.finish();
});

Deno.test("evening-briefing, as written, reads the plan and every session of the day", async () => {
  await using home = await scratchHome(DAYTIME);
  await learnOfExpiry(home, 2);
  writeTask(home, "p", "p-001");
  const stored = storeBusyDays(home, 12, () => inDays(0));
  await home.tool("report_write", { title: "Morning briefing", body: "The plan" });
  await using server = await home.server();
  const skill = playSkill("evening-briefing", server);

  const day = await skill.call("today", { view: "evening" });
  assert.deepEqual(await allSessions(skill, "evening", day), stored.sort());
  assert.deepEqual([day.dates.shown[0].in_days, home.read(day.reports.shown[0].path).includes("The plan")], [2, true]);
  await skill.call("report_write", { title: "Evening briefing", summary: "Renew", body: "A day.", day: day.date });
  await skill.call("task_close", { id: "p-001" });
  skill.from("1. Call");
  const again = await skill.call("today", { view: "evening" });
  assert(again.reports.shown.some(({ title, date }) => title === "Evening briefing" && date === day.date));
  assert.deepEqual(idsOf(again.closed), ["p-001"]);
  skill.finish();
});

Deno.test("weekly-review, as written, sees all seven days and the last review", async () => {
  await using home = await scratchHome(DAYTIME);
  await learnOfExpiry(home, 35);
  writeTask(home, "p", "p-001", { status: "active", updated: inDays(-60) });
  const stored = storeBusyDays(home, 50, (n) => inDays(-n % 7));
  await home.tool("report_write", { title: "Weekly review", body: "Next week: ship", day: inDays(-9) });
  await using server = await home.server();
  const skill = playSkill("weekly-review", server);

  const week = await skill.call("today", { view: "week" });
  assert.deepEqual(await allSessions(skill, "week", week), stored.sort());
  assert.deepEqual([week.dates.total, home.read(week.last_review.path).includes("ship")], [1, true]);
  const [id] = idsOf((await skill.call("task_scan")).stale);
  await skill.call("report_write", { title: "Weekly review", body: "A week.", day: week.date });
  assert.equal((await skill.call("task_update", { id, due: inDays(5) })).due, inDays(5));
  skill.from("1. Call");
  assert.equal((await skill.call("today", { view: "week" })).last_review.date, week.date);
  skill.finish();
});
