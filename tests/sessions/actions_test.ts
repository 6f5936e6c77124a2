import assert from "assert";
import { homeAt, scratchHome } from "../support/home.ts";
import { claudeRow, claudeRows, hook, hostSession, put, stored } from "./samples.ts";

Deno.test("session_get pages through a long session within its size, redacted by today's store", async () => {
  await using home = await scratchHome();
  const texts = ["a late-secret-value", '成语"🍌\n'.repeat(9000), ...Array(30).fill("x".repeat(3000)), "end"];
  await home.json(["import", hostSession(home, "codex", "s", texts)]);
  home.write(".state/secrets/.env", "MY_TOKEN=late-secret-value\n");
  const read: string[] = [];
  for (let next = {}; next;) {
    const page = await home.tool("session_get", { id: "s", ...next });
    assert(new TextEncoder().encode(JSON.stringify(page)).length < 40_000);
    for (const [at, { text }] of page.turns.entries()) read[page.first + at] = (read[page.first + at] ?? "") + text;
    next = page.next;
  }
  assert.deepEqual(read, texts.with(0, "a [redacted]"));
  assert.equal((await home.tool("session_get", { id: "s", turn: -1 })).turns[0].text, "end");
  await assert.rejects(home.tool("session_get", { id: "s", turn: 99 }), /turns 0 to 32/);
  await assert.rejects(home.tool("session_get", { id: ".state/secrets/.env" }), /No session/);
});

Deno.test("two clones that capture their own sessions, and one transcript at different lengths, merge cleanly", async () => {
  await using one = await scratchHome();
  const two = homeAt(one.machine, `${one.machine.userHome}/clone`);
  const sh = async (cwd: string, script: string) => {
    const { code, stdout, stderr } = await one.machine.run(["sh", "-ec", script], { cwd });
    assert.equal(code, 0, stdout + stderr);
  };
  await sh(one.root, "git add -A; git commit -q --allow-empty -m home; git clone -q . ../clone");
  await two.json(["init", "--yes"]);
  const transcript_path = hostSession(one, "claude", "both", ["a", "b", "c"]);
  const reply = "1\n2\n3\n4\n5\n6";
  await hook(one, "session-capture", "claude", { transcript_path, last_assistant_message: reply });
  put(transcript_path, [claudeRow("assistant", reply), ...claudeRows(["d", "e"])], true);
  await one.json(["import", hostSession(one, "codex", "one", ["1"])]);
  await two.json(["import", transcript_path, hostSession(two, "codex", "two", ["2"])]);
  for (const { root } of [one, two]) await sh(root, "git add -A; git commit -qm sessions");
  await sh(two.root, "git pull -q --no-rebase --no-edit");
  await sh(one.root, "git pull -q --no-rebase ../clone");
  for (const home of [one, two]) {
    await home.json(["import", transcript_path]);
    assert.deepEqual(stored(home.open()), { both: ["a", "b", "c", reply, "d", "e"], one: ["1"], two: ["2"] });
  }
});
