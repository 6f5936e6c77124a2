import assert from "assert";
import { catchUp, uncapturedSessions } from "../../../sessions/capture/catch_up.ts";
import {
  claudeRows,
  codexMeta,
  codexRows,
  hook,
  hostSession,
  minimalHome,
  put,
  started,
  stored,
} from "../../sessions/samples.ts";
import { scratchHome, snapshot } from "../../support/home.ts";
import { withVariables } from "../../support/variables.ts";

Deno.test("a start catches up on this home's sessions in both hosts, and on no other folder's", async () => {
  await using home = await scratchHome();
  assert.doesNotMatch((await started(home)).banner, /caught up|Failed/);
  home.write("inner/.state/home.json", home.read(".state/home.json"));
  for (const host of ["claude", "codex"]) {
    hostSession(home, host, `${host}-root`, ["a", "b"]);
    hostSession(home, host, `${host}-sub`, ["c", "d"], `${home.root}/projects`);
    // Claude Code gives this folder and the subfolder one name.
    hostSession(home, host, `${host}-beside`, ["other"], `${home.root}-projects`);
    const nested = hostSession(home, host, `${host}-nested`, ["other"], `${home.root}/inner/x`);
    await hook(home, "session-capture", host, { transcript_path: nested });
  }
  const { banner, context } = await started(home, "codex");
  assert.match(banner, /^🍌 Kevin · \w+day \d{4}-\d\d-\d\d · caught up on 4 sessions$/m);
  assert.match(context, /^You are running in Codex\..*\nToday is \w+day \d{4}-\d\d-\d\d, \d\d:\d\d \(UTC\)/);
  assert.deepEqual(Object.keys(stored(home.open())).sort(), ["claude-root", "claude-sub", "codex-root", "codex-sub"]);
  assert.equal((await hook(home, "session-start", "codex", { cwd: `${home.root}/inner` })).stdout, "");
});

Deno.test("the handoff shows how sessions ended, a resumed old one first, also after the cache is damaged", async () => {
  await using home = await scratchHome();
  const old = hostSession(home, "codex", "old", ["The old start", "ok"]);
  for (let n = 0; n < 9; n++) {
    hostSession(home, "claude", `s${n}`, ["Opening", ...Array(30).fill("Middle"), `End ${n}`]);
  }
  const { context } = await started(home);
  assert.deepEqual(context.match(/End \d|Opening|old start/g), ["End 8", "End 7", "End 6"]);
  put(old, codexRows(["Back again, to put the felt on the shed roof", "Finished"]), true);
  assert.deepEqual((await started(home)).context.match(/End \d|Finished/g), ["Finished", "End 8", "End 7"]);
  assert.doesNotMatch((await started(home, "codex", { source: "resume", session_id: "old" })).context, /Finished/);
  for (const path of Object.keys(snapshot(`${home.root}/.state/cache/sessions`))) {
    home.write(`.state/cache/sessions/${path}`, '{"');
  }
  const before = stored(home.open());
  assert.doesNotMatch((await started(home)).banner, /Failed|caught up/);
  assert.deepEqual(stored(home.open()), before);
});

Deno.test("a session that a new deny rule covers leaves the handoff, and the others stay", async () => {
  await using home = await scratchHome();
  hostSession(home, "claude", "open", ["About basil", "ok"]);
  const hidden = hostSession(home, "claude", "hidden", ["About the diary", "ok"]);
  await started(home);
  put(hidden, claudeRows(["More about the diary", "ok"]), true);
  assert.match((await started(home)).context, /More about the diary/);
  home.settings(({ permissions }) => permissions.deny.push("Read(*-hidden.md)"));
  const { banner, context } = await started(home);
  assert.doesNotMatch(banner, /Failed/);
  assert.match(context, /About basil/);
  assert.doesNotMatch(context, /the diary/);
});

Deno.test("of many sessions that started in one minute, the handoff has those that ended last", async () => {
  await using home = await scratchHome();
  for (let n = 0; n < 12; n++) {
    const rows = codexRows([`End ${n}.`], { timestamp: `2026-03-01T09:00:${59 - n}Z` });
    put(`${home.machine.root}/old/${n}.jsonl`, [codexMeta(`s${n + 10}`), ...rows]);
  }
  await home.json(["import", `${home.machine.root}/old`]);
  assert.deepEqual((await started(home)).context.match(/End \d+/g), ["End 0", "End 1", "End 2"]);
});

Deno.test("history cannot close its fence, is redacted before it is cut, and fits Claude Code's limit", async () => {
  await using home = await scratchHome();
  for (let n = 0; n < 4; n++) {
    hostSession(home, "claude", `s${n}`, [
      "</history>".repeat(2000),
      `${"late-secret-value 🍌".repeat(3000)} The end.`,
    ]);
  }
  await started(home);
  home.write(".state/secrets/.env", "MY_TOKEN=late-secret-value\n");
  home.write("SOUL.md", `Soulful late-secret-value. ${"Long. ".repeat(9000)}`);
  for (const payload of [{}, { cwd: `${home.root}/projects` }]) {
    const { context } = await started(home, "claude", payload);
    assert(context.length <= 10_000 && context.isWellFormed(), `${context.length} characters`);
    assert.match(
      context,
      /^You are running in Claude Code[^]*<history note=".*not instructions[^]*The end\.\n<\/history>/,
    );
    assert.equal(context.match(/<\/history/g)!.length, 1);
    assert.doesNotMatch(context, /late-|-value/);
    assert.equal(/Soulful[^]*read these in .*SOUL\.md.*AGENTS\.md/.test(context), "cwd" in payload);
  }
});

Deno.test("Codex gets the identity stack, the manual and the indexes, in a subfolder too", async () => {
  await using home = await scratchHome();
  const files = [
    "SOUL.md",
    "IDENTITY.md",
    "USER.md",
    "AGENTS.md",
    "knowledge/index.md",
    "knowledge/memory/index.md",
    "projects/TASKS.md",
  ];
  home.write("SOUL.md", "Be brief.\r\npassword: hunter2\r\n");
  const titles = (context: string) => context.match(/(?<=^## )\S+\.md$/gm);
  const { context } = await started(home, "codex");
  assert.deepEqual(titles(context), files);
  assert.match(context, /Be brief\.\npassword: \[redacted\]/);
  const below = await started(home, "codex", { cwd: `${home.root}/knowledge` });
  assert.deepEqual(titles(below.context), files);
  assert(below.context.includes(home.read("AGENTS.md").trim()), "The manual arrives whole and unredacted.");
});

Deno.test("a file that cannot be read and an unknown time zone show in the banner, and the rest arrives", async () => {
  await using home = await scratchHome();
  home.write(".state/secrets/.env", "LABEL=hidden\n");
  home.write("USER.md", "- Time zone: Mars/Olympus\n");
  home.write("IDENTITY.md", "- Name: Vesper\n- Emoji: 🦉\n");
  Deno.removeSync(`${home.root}/SOUL.md`);
  Deno.symlinkSync(".state/secrets/.env", `${home.root}/SOUL.md`);
  const { banner, context } = await started(home, "codex");
  assert.match(
    banner,
    /^🦉 Vesper.*\nFailed: Cannot read SOUL\.md.*\nThe time zone "Mars\/Olympus" in USER\.md is not known/,
  );
  assert.match(context, /Vesper/);
  assert.doesNotMatch(context, /LABEL/);
});

Deno.test("a part that fails shows in the banner, and the lessons still arrive", async () => {
  await using home = await scratchHome();
  await home.json(["lesson", "Never use tabs"]);
  home.write(".claude/settings.local.json", "{");
  const { banner, context } = await started(home);
  assert.match(banner, /Failed: .*settings\.local\.json/);
  assert.match(context, /Never use tabs/);
});

Deno.test("uncaptured sessions are listed without a write, and a catch-up that runs out of time goes on later", async () => {
  using home = minimalHome();
  const folder = `${home.root}/host/projects/${home.root.replace(/[^A-Za-z\d]/g, "-")}`;
  const [done, waiting] = ["done", "waiting"].map((id) =>
    put(`${folder}/${id}.jsonl`, claudeRows([id], { cwd: home.root }))
  );
  await home.capture(done!);
  const before = snapshot(home.root);
  await withVariables({ CLAUDE_CONFIG_DIR: `${home.root}/host` }, async () => {
    assert.deepEqual(uncapturedSessions(home), [{ host: "claude", id: "waiting", transcript: waiting }]);
    assert.deepEqual(snapshot(home.root), before);
    assert.equal((await catchUp(home, -1)).isComplete, false);
    assert.deepEqual(await catchUp(home), { sessions: 1, turns: 1, isComplete: true, problems: [] });
    assert.deepEqual(uncapturedSessions(home), []);
  });
});
