import assert from "assert";
import * as fc from "fast-check";
import { rememberForgotten } from "../../home/redaction/forgotten.ts";
import { findSession, forgetSession, listSessions, rewriteSession } from "../../sessions/mod.ts";
import { filesHolding } from "../support/home.ts";
import { claudeRow, claudeRows, codexMeta, codexRows, FIXTURES, lines, minimalHome, put, stored } from "./samples.ts";

const bash = (id: string, command: string) => ({ type: "tool_use", id, name: "Bash", input: { command } });
const TRANSCRIPT_OF = {
  claude: (texts: string[]) => claudeRows(texts),
  codex: (texts: string[]) => [codexMeta("s"), ...codexRows(texts, { timestamp: "2026-03-01T09:00:00Z" })],
};

Deno.test("however the transcript arrives and the session's file is truncated, each turn is stored once, in the same bytes", async () => {
  const texts = fc.array(fc.constantFrom("yes", "成语 🍌", "a\n\n```\n## User · x", "x".repeat(40_000)), {
    minLength: 1,
    maxLength: 6,
  });
  const steps = fc.array(fc.tuple(fc.nat(), fc.nat(200)), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom("claude" as const, "codex" as const), texts, steps, async (host, texts, steps) => {
      using home = minimalHome();
      using clean = minimalHome();
      const bytes = new TextEncoder().encode(lines(TRANSCRIPT_OF[host](texts)));
      const first = bytes.indexOf(10);
      for (
        const [length, torn] of steps.map(([n, torn]) => [first + n % (bytes.length - first), torn]).sort((a, b) =>
          a[0]! - b[0]!
        )
      ) {
        const { path } = await home.capture(home.put("s", bytes.subarray(0, length)));
        if (path) {
          Deno.truncateSync(`${home.root}/${path}`, Math.max(0, Deno.statSync(`${home.root}/${path}`).size - torn!));
        }
      }
      const files = [];
      for (const each of [home, clean]) {
        const { path } = await each.capture(each.put("s", bytes));
        files.push(Deno.readTextFileSync(`${each.root}/${path}`));
      }
      assert.deepEqual(stored(home), { s: texts });
      assert.equal(files[0], files[1]);
    }),
    { seed: 4, numRuns: 60 },
  );
});

Deno.test("a write interrupted at any byte of a row with text and a tool call loses neither", async () => {
  using home = minimalHome();
  const reply = claudeRow("assistant", [{ type: "text", text: "成语" }, bash("1", "ls")]);
  const transcript = home.put("s", [claudeRow("user", "Go"), reply]);
  const file = `${home.root}/${(await home.capture(transcript)).path}`;
  const whole = Deno.readFileSync(file);
  for (let length = whole.length - 200; length < whole.length; length++) {
    Deno.writeFileSync(file, whole.subarray(0, length));
    await home.capture(transcript);
    const turns = home.session().turns.map(({ text, work }) => [text, ...work]);
    assert.deepEqual(turns, [["Go"], ["成语", "ran `ls`"]], `cut at ${length}`);
  }
});

Deno.test("a note that the user adds to a session's file, and CRLF line ends, survive the next capture", async () => {
  using home = minimalHome();
  const file = `${home.root}/${(await home.capture(home.put("s", claudeRows(["a", "b"])))).path}`;
  put(file, `${Deno.readTextFileSync(file)}\n## My note\n\n> Keep this`.replaceAll("\n", "\r\n"));
  await home.capture(home.put("s", claudeRows(["c", "d"]), true));
  assert.deepEqual(stored(home), { s: ["a", "b", "c", "d"] });
  assert.match(Deno.readTextFileSync(file), /## My note\r\n\r\n> Keep this\n\n## User/);
});

Deno.test("a fork stores only its own turns, whichever is captured first, and none when it has none", async () => {
  const [parent, later, own] = [claudeRows(["a", "b"]), claudeRows(["c", "d"]), claudeRows(["e", "f"])];
  using home = minimalHome();
  await home.capture(home.put("parent", parent));
  await home.capture(home.put("idle", parent));
  assert.deepEqual(stored(home), { parent: ["a", "b"] });
  await home.capture(home.put("fork", [...parent, ...later, ...own]));
  await home.capture(home.put("parent", later, true));
  assert.deepEqual(Object.values(stored(home)).flat().sort(), ["a", "b", "c", "d", "e", "f"]);
});

Deno.test("a transcript that is rewritten, or continued in a second file, loses and duplicates nothing", async () => {
  using home = minimalHome();
  const rows = claudeRows(["a", "b", "c", "d"]);
  await home.capture(home.put("s", rows));
  await home.capture(home.put("s", [...rows.slice(2), ...claudeRows(["e"])]));
  await home.capture(home.put("s", claudeRows(["f", "g", "h", "i", "j"])));
  const [meta, before] = [codexMeta("r"), codexRows(["a", "b", "c", "d"])];
  const files = [home.put("r", [meta, ...before]), home.put("r_2", [meta, ...codexRows(["c", "e"])])];
  for (const file of [...files, ...files]) await home.capture(file);
  assert.deepEqual(stored(home), { s: [..."abcdefghij"], r: [..."abcdce"] });
});

Deno.test("ids that share a start, differ in case or hold a path are separate sessions in the sessions' folder", async () => {
  using home = minimalHome();
  const ids = ["0123456789-a", "0123456789-b", "Ab", "aB", "../../x", "é".repeat(300)];
  for (const id of ids) await home.capture(home.put("t", [codexMeta(id), ...codexRows([id])]));
  await home.capture(home.put("t", claudeRows(["other host"], { sessionId: "Ab" })));
  const paths = listSessions(home).map(({ path }) => path.toLowerCase());
  assert.equal(new Set(paths.filter((path) => /^knowledge\/raw\/sessions\/[\d-]+\/[\w-]+\.md$/.test(path))).size, 7);
  assert.equal(findSession(home, "../../x").turns[0]!.text, "../../x");
  assert.equal(findSession(home, "claude:Ab").turns[0]!.text, "other host");
  for (const name of ["Ab", "01234"]) assert.throws(() => findSession(home, name), /fits 2 sessions/);
});

Deno.test("a session with no turn has no file, and one with replies only is reported and kept for later", async () => {
  using home = minimalHome();
  const cleared = Deno.readTextFileSync(`${FIXTURES}/claude/compaction.jsonl`).split(/\n.*"Good morning\."/)[0]!;
  assert.deepEqual(await home.capture(home.put("clear", cleared)), {
    path: undefined,
    turns: 0,
    lacksReply: false,
    problems: [],
  });
  const rows = [codexMeta("s"), ...codexRows(["a", "b"])];
  const { problems } = await home.capture(home.put("s", lines(rows).replace("UserMessage", "HumanMessage")));
  assert.match(problems.join(), /replies but no user turn/);
  assert.deepEqual(stored(home), {});
  await home.capture(home.put("s", rows));
  assert.deepEqual(stored(home), { s: ["a", "b"] });
});

Deno.test("a damaged line is reported and the turns around it are kept, but a half-written last line waits", async () => {
  using home = minimalHome();
  const [a, b, c] = claudeRows(["a", "b", "c"]).map((row) => JSON.stringify(row));
  const { problems } = await home.capture(home.put("s", `\uFEFF${a}\r\n{"type":\n\n[]\n${b}\n${c!.slice(0, 20)}`));
  assert.match(problems.join(), /2 damaged lines/);
  assert.deepEqual((await home.capture(home.put("s", c!.slice(20), true))).problems, []);
  assert.deepEqual(stored(home), { s: ["a", "b", "c"] });
});

Deno.test("a line past the size limit is reported, and the turn after it is kept", async () => {
  using home = minimalHome();
  Deno.truncateSync(home.put("s", claudeRows(["a"])), 129 * 1024 * 1024);
  const { problems } = await home.capture(home.put("s", `\n${lines(claudeRows(["b"]))}`, true));
  assert.match(problems.join(), /1 damaged line/);
  assert.deepEqual(stored(home), { s: ["a", "b"] });
});

Deno.test("an old session is filed under the day that it was in the user's zone", async () => {
  using home = minimalHome("Asia/Singapore");
  const { path } = await home.capture(home.put("s", claudeRows(["a"], { timestamp: "2023-05-07T19:53:00Z" })));
  assert.equal(path, "knowledge/raw/sessions/2023-05-08/0353-claude-s.md");
  assert.equal(home.session().started, "2023-05-08T03:53:00+08:00");
});

Deno.test("a reply stored ahead of the transcript is there once, and in order, when the transcript catches up", async () => {
  using home = minimalHome();
  const grow = (rows: object[], reply?: string) => home.capture(home.put("s", rows, true), { reply, isLastTry: true });
  await grow(claudeRows(["a"]), "Done");
  await grow([], "Done");
  assert.deepEqual(stored(home), { s: ["a", "Done"] });
  const { id } = home.session().turns[1]!;
  await grow([claudeRow("assistant", [bash("1", "ls")]), claudeRow("assistant", "Done\n")]);
  await grow([], "Whole turn late");
  await grow(claudeRows(["b", "Whole turn late"]), "Whole turn late");
  // The host dies before it writes this reply, and a later one has the same words.
  await grow(claudeRows(["c"]), "Done");
  await grow(claudeRows(["d", "Done"]), "Done");
  assert.deepEqual(stored(home), { s: ["a", "Done", "b", "Whole turn late", "c", "Done", "d", "Done"] });
  assert.deepEqual([home.session().turns[1]!.id, home.session().turns[0]!.work], [id, ["ran `ls`"]]);
});

Deno.test("secrets, private text and tool output reach no file, also where a command is cut", async () => {
  using home = minimalHome();
  put(`${home.root}/.state/secrets/.env`, "MY_TOKEN=LEAK-stored-value\n");
  const rows = [
    claudeRow("user", "Use LEAK-stored-value <private>LEAK</private>", { cwd: "/LEAK-stored-value" }),
    claudeRow("assistant", [bash("1", `${"x".repeat(150)} LEAK-stored-value`), bash("2", "A_TOKEN=LEAK make")]),
    claudeRow("user", [{ type: "tool_result", tool_use_id: "2", is_error: true, content: "LEAK" }]),
  ];
  await home.capture(home.put("s", rows), { reply: "password: LEAK1", isLastTry: true });
  assert.deepEqual(filesHolding(home.root, "LEAK", /secrets|transcripts/), []);
  assert.deepEqual(stored(home), { s: ["Use [redacted] [private]", "password: [redacted]"] });
  assert.match(home.session().turns[0]!.work[0]!, /failed `A_TOKEN=\[redacted\] make`/);
});

Deno.test("private text that the agent repeats is not stored, however the exchange is captured", async () => {
  const rows = [
    claudeRow("user", "Book it. <private>Clinic on Elm Street.\nCode 7741</private>"),
    claudeRow("assistant", "Booked: Clinic on Elm Street, with Code 7741."),
    claudeRow("assistant", [bash("1", "echo Code 7741")]),
    claudeRow("user", "Thanks"),
  ];
  for (const first of [1, 2, 4]) {
    using home = minimalHome();
    await home.capture(home.put("s", rows.slice(0, first)), { reply: rows[1].message.content, isLastTry: first === 1 });
    await home.capture(home.put("s", rows.slice(first), true));
    assert.deepEqual(stored(home), { s: ["Book it. [private]", "Booked: [private], with [private].", "Thanks"] });
    assert.deepEqual(filesHolding(home.root, "7741", /transcripts/), []);
  }
});

Deno.test("no import, resume or fork restores a forgotten session's turns, and later turns are kept", async () => {
  using home = minimalHome();
  const rows = [...claudeRows(["gone", "gone too"]), claudeRow("assistant", [bash("1", "gone")])];
  await home.capture(home.put("s", rows));
  const transcript = home.put("s", claudeRows(["gone, though never captured"]), true);
  await forgetSession(home, home.session());
  await home.capture(transcript);
  assert.deepEqual(stored(home), {});
  const later = { timestamp: new Date(Date.now() + 1000).toISOString() };
  await home.capture(home.put("s", claudeRows(["resumed"], later), true));
  await home.capture(home.put("fork", [...rows, ...claudeRows(["forked"], later)]));
  assert.deepEqual(stored(home), { s: ["resumed"], fork: ["forked"] });
  assert.deepEqual(filesHolding(home.root, "gone", /transcripts/), []);
});

Deno.test("a rewritten session keeps its ids and cursor, and a forgotten string stays out of a new import", async () => {
  using home = minimalHome();
  const rows = [...claudeRows(["User\nkevin at\nBlue Bird", "b"]), claudeRow("assistant", [bash("1", "echo kevin")])];
  const { path } = await home.capture(home.put("s", rows));
  const ids = home.session().turns.map(({ id }) => id);
  const edit = (text: string) => text.replace(/User|kevin|at\nBlue/g, "X");
  assert.deepEqual([await rewriteSession(home, path!, edit), await rewriteSession(home, path!, edit)], [true, false]);
  const transcript = home.put("s", claudeRows(["c"]), true);
  await home.capture(transcript);
  assert.deepEqual(stored(home), { s: ["X\nX X Bird", "b", "c"] });
  assert.deepEqual(home.session().turns.slice(0, 2).map(({ id, work }) => [id, work]), [[ids[0], []], [ids[1], [
    "ran `echo X`",
  ]]]);
  await rememberForgotten(home, "Blue Bird");
  Deno.removeSync(`${home.root}/${path}`);
  await home.capture(transcript);
  assert.equal(stored(home).s![0], "User\nkevin at\n[forgotten]");
});
