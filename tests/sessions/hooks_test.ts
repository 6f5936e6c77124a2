import assert from "assert";
import { appendLog } from "../../home/logs.ts";
import { readFailures } from "../../sessions/hook_failures.ts";
import { filesHolding, KEVIN, scratchHome } from "../support/home.ts";
import { claudeRow, claudeRows, hook, hostSession, put, started, stored } from "./samples.ts";

const QUIET = { code: 0, stdout: "", stderr: "" };

Deno.test("20 captures at once, of one session and of many, store each turn once and print nothing", async () => {
  await using home = await scratchHome();
  const ids = [...Array(10).fill("same"), ...Array.from({ length: 10 }, (_, n) => `s${n}`)];
  const hostOf = (id: string) => /[13579]/.test(id) ? "codex" : "claude";
  const paths = Object.fromEntries([...new Set(ids)].map((id) => [id, hostSession(home, hostOf(id), id, [id, "ok"])]));
  const run = (id: string) =>
    hook(home, "session-capture", hostOf(id), {
      session_id: id,
      transcript_path: paths[id],
      hook_event_name: "PreCompact",
    });
  assert.deepEqual(await run("s0"), QUIET);
  for (const ran of await Promise.all(ids.map(run))) assert.deepEqual(ran, QUIET);
  assert.deepEqual(stored(home.open()), Object.fromEntries(ids.map((id) => [id, [id, "ok"]])));
});

Deno.test("a capture that runs out of disk says so, and the next one finishes the turn", async () => {
  await using home = await scratchHome();
  const transcript_path = hostSession(home, "claude", "s", ["a", "b"]);
  const payload = JSON.stringify({ transcript_path, hook_event_name: "SessionEnd" });
  await hook(home, "session-capture", "claude", payload);
  const long = "成语".repeat(1_500_000);
  put(transcript_path, claudeRows(["c", long]), true);
  const limited = `trap '' XFSZ; ulimit -f 8000; exec "$0" session-capture --hook-protocol=claude`;
  const full = await home.machine.run(["sh", "-c", limited, KEVIN], { cwd: home.root, stdin: payload });
  assert.deepEqual([full.code, /too large/i.test(full.stderr)], [0, true], full.stderr);
  assert.deepEqual(stored(home.open()), { s: ["a", "b", "c"] });
  assert.match((await started(home)).banner, /caught up on 1 session\n.*too large/i);
  assert(stored(home.open()).s!.join() === `a,b,c,${long}`);
});

Deno.test("a reply that Claude Code has not written yet is stored at Stop, and not again later", async () => {
  await using home = await scratchHome();
  const transcript_path = hostSession(home, "claude", "s", ["Where is it?"]);
  const stop = { session_id: "s", transcript_path, hook_event_name: "Stop", last_assistant_message: "In the shed." };
  assert.deepEqual(await hook(home, "session-capture", "claude", stop), QUIET);
  assert.match((await started(home, "codex")).context, /Assistant: In the shed\./);
  put(transcript_path, [claudeRow("assistant", "In the shed.")], true);
  await hook(home, "session-capture", "claude", {
    ...stop,
    hook_event_name: "SessionEnd",
    last_assistant_message: undefined,
  });
  assert.deepEqual(stored(home.open()), { s: ["Where is it?", "In the shed."] });
});

/** Each case has the host, a function that builds the payload, the message, and whether it is logged as a failure. */
const BAD_INPUT = {
  "an empty payload": ["codex", () => "", /payload is empty/, true],
  "a payload that is not JSON": ["codex", () => '{"password: hunter2', /not one JSON object/, true],
  "a transcript path that is not text": ["codex", () => ({ transcript_path: 7 }), /no transcript_path/, true],
  "an unknown host": ["cursor", () => ({}), /Unknown host "cursor"/, true],
  "a transcript outside the hosts' folders": [
    "codex",
    (home) => ({ transcript_path: put(`${home.machine.root}/t.jsonl`, "") }),
    /Use `kevin import`/,
    true,
  ],
  "a folder as the transcript": ["codex", (home) => ({ transcript_path: home.root }), /not a file/, true],
  "a missing transcript after a turn": ["codex", (home) => missingTranscript(home, "Stop"), /does not exist/, true],
  // A session that never had a turn ends with no transcript, which is not a failure.
  "a missing transcript at the end": [
    "codex",
    (home) => missingTranscript(home, "SessionEnd"),
    /does not exist/,
    false,
  ],
  "a null transcript path": ["codex", () => ({ transcript_path: null }), /^$/, false],
};

function missingTranscript(home, hook_event_name) {
  return { transcript_path: `${hostSession(home, "codex", "s", ["a", "b"])}.gone`, hook_event_name };
}

for (const [name, [host, payload, message, isLogged]] of Object.entries(BAD_INPUT)) {
  Deno.test(`a capture given ${name} exits 0 and logs ${isLogged ? "one" : "no"} failure`, async () => {
    await using home = await scratchHome();
    const { code, stdout, stderr } = await hook(home, "session-capture", host, payload(home));
    assert.deepEqual([code, stdout], [0, ""]);
    assert.match(stderr, message);
    assert.equal(readFailures(home.open()).length, isLogged ? 1 : 0);
    assert.deepEqual(filesHolding(home.root, "hunter2"), []);
  });
}

Deno.test("failed captures lose nothing, and the latest failures show in the next banner only", async () => {
  await using home = await scratchHome();
  await hook(home, "session-capture", "codex", "");
  for (let n = 0; n < 5; n++) appendLog(home.open(), "failures", { hook: "session-capture", message: `Failure ${n}` });
  await hook(home, "session-capture", "codex", missingTranscript(home, "Stop"));
  const { banner, context } = await started(home, "claude", "");
  assert.match(banner, /Failed: .*does not exist\.\nFailed: .*payload is empty.*\nAnd 4 earlier failures/);
  assert.match(context, /User: a\nAssistant: b/);
  assert.doesNotMatch((await started(home)).banner, /Failed/);
});

Deno.test("with settings that do not parse, the turn is stored and both hooks name the file and line", async () => {
  await using home = await scratchHome();
  home.write(".claude/settings.json", '{\n"a": }');
  const transcript_path = hostSession(home, "claude", "s", ["a", "b"]);
  const { code, stderr } = await hook(home, "session-capture", "claude", { transcript_path });
  const { banner, context } = await started(home);
  assert.equal(code, 0);
  for (const text of [stderr, banner]) assert.match(text, /\.claude\/settings\.json: line 2/);
  assert.match(context, /Assistant: b/);
  assert.deepEqual(stored({ root: home.root, denial: () => undefined }), { s: ["a", "b"] });
});

Deno.test("where the store is hidden nothing is captured, until it is back", async () => {
  await using home = await scratchHome();
  home.write(".state/secrets/.env", "MY_TOKEN=stored-value-1\n");
  const transcript_path = hostSession(home, "codex", "s", ["It is stored-value-1", "ok"]);
  Deno.renameSync(`${home.root}/.state/secrets`, `${home.machine.root}/aside`);
  Deno.mkdirSync(`${home.root}/.state/secrets`);
  assert.match(
    (await hook(home, "session-capture", "codex", { transcript_path })).stderr,
    /Cannot see the secret store/,
  );
  assert.match((await started(home)).banner, /Cannot see the secret store/);
  assert.deepEqual(stored(home.open()), {});
  Deno.renameSync(`${home.machine.root}/aside`, `${home.root}/.state/secrets`);
  await started(home);
  assert.deepEqual(stored(home.open()), { s: ["It is [redacted]", "ok"] });
});
