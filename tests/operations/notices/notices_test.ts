import assert from "assert";
import { runningStep, writeSyncState } from "../../../home/sync_state.ts";
import { noticesAtStart } from "../../../operations/notices/at_start.ts";
import { currentNotices, postponeNotice } from "../../../operations/notices/notices.ts";
import { scratchHome } from "../../support/home.ts";

const at = (time: string) => Temporal.ZonedDateTime.from(`2030-05-${time}[Asia/Singapore]`);

Deno.test("notices", async (t) => {
  await using scratch = await scratchHome({ timeZone: "Asia/Singapore" });
  const home = scratch.open();
  const skills = (time: string) => currentNotices(home, at(time)).map(({ skill }) => skill);
  const marker = scratch.read(".state/home.json");
  const outdate = (edit: object) =>
    scratch.write(".state/home.json", JSON.stringify({ ...JSON.parse(marker), ...edit }));

  await t.step("a new home has none, until its first note is three days old", () => {
    assert.deepEqual(skills("30T09:00"), []);
    scratch.write("knowledge/raw/inbox/2030-05-01-0900-basil.md", "Basil\n");
    assert.deepEqual([skills("03T23:59"), skills("04T00:00")], [[], ["sync"]]);
  });

  await t.step("sync is overdue three of the user's days after the last, or when one is unfinished", () => {
    const completed = "2030-05-09T17:00:00Z";
    writeSyncState(home, { completed, running: runningStep("lint", completed) });
    assert.equal(currentNotices(home, at("10T09:00"))[0]?.text, "Sync is unfinished, at step 3 of 6 (lint).");
    writeSyncState(home, { completed });
    assert.deepEqual(skills("12T23:59"), []);
    assert.equal(currentNotices(home, at("13T00:00"))[0]?.text, "Sync is overdue: it last ran 3 days ago.");
  });

  await t.step("Codex's banner has the sync notice, which Claude Code leaves to the mod", () => {
    const start = { home, now: at("20T09:00") };
    assert.match(noticesAtStart({ ...start, host: "codex" }).banner!.join(), /^Sync is overdue.* Run \$sync\.$/);
    assert.deepEqual(noticesAtStart({ ...start, host: "claude" }), {});
  });

  await t.step("an older version or format needs an upgrade, which comes first; a newer one does not", () => {
    outdate({ version: "99.0.0" });
    assert.deepEqual(skills("20T09:00"), ["sync"]);
    for (const edit of [{ format: 0 }, { version: "0.0.1" }]) {
      outdate(edit);
      assert.deepEqual(skills("20T09:00"), ["upgrade", "sync"]);
    }
  });

  await t.step("both hosts' session start raises the upgrade, to the user and to the model", async () => {
    for (const [host, typed] of [["claude", "/agent-kevin:upgrade"], ["codex", "$upgrade"]]) {
      const stdin = JSON.stringify({
        session_id: "s",
        cwd: home.root,
        hook_event_name: "SessionStart",
        source: "startup",
      });
      const answer = JSON.parse((await scratch.kevin(["session-start", `--hook-protocol=${host}`], { stdin })).stdout);
      assert(answer.systemMessage.includes(`Run ${typed}.`), answer.systemMessage);
      assert.match(answer.hookSpecificOutput.additionalContext, /Upgrade needed.*`upgrade` skill/);
    }
  });

  await t.step("a postponed notice gives way to the next, and is back at the user's midnight", () => {
    postponeNotice(home, "upgrade", at("20T07:00"));
    assert.deepEqual([skills("20T23:59"), skills("21T00:00")], [["sync"], ["upgrade", "sync"]]);
  });
});
