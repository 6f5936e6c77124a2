import assert from "assert";
import { findSession, listSessions } from "../../sessions/mod.ts";
import { withoutUndone } from "../../sessions/session.ts";
import { compile } from "../knowledge/material.ts";
import { scratchHome } from "../support/home.ts";
import { claudeRow, codexMeta, codexRows, minimalHome, put, started } from "./samples.ts";

type Home = ReturnType<typeof minimalHome>;

/** The session's turns, with `-` before each undone one. */
const marked = (home: Home) => home.session().turns.map(({ text, undone }) => (undone ? "-" : "") + text).join(" ");

/**
 * Claude Code rows from a sketch. A capital begins a prompt and a small letter a reply, `_` a tool's result, `@` an
 * attachment, `#` a system row, and `/` a built-in command. `<x` gives the parent, which is otherwise the row before.
 */
function sketch(rows: string) {
  let previous: string | null = null;
  return rows.split(" ").map((word) => {
    const [uuid, parent = previous] = word.split("<") as [string, string?];
    const place = { uuid, parentUuid: parent || null, sessionId: "s" };
    previous = uuid;
    if (/^[@#]/.test(uuid)) return { type: uuid[0] === "@" ? "attachment" : "system", ...place };
    if (uuid[0] === "_") return claudeRow("user", [{ type: "tool_result", tool_use_id: "t" }], place);
    if (uuid[0] === "/") return claudeRow("user", "<command-name>/theme</command-name>", place);
    return claudeRow(/^[A-Z]/.test(uuid) ? "user" : "assistant", uuid, place);
  });
}

const BRANCHES = {
  "a rewind": ["A a B b C<a c", "A a -B -b C c"],
  "past rows that a resume adds": ["A a #1 B b @1<#1 @2 C", "A a -B -b C"],
  "past a system row": ["A a B b #1<a C", "A a -B -b C"],
  "followed only by a command": ["A a B b /1<a", "A a -B -b"],
  "into an exchange": ["A a1 _1 a2 B<a1 b", "A a1 -a2 B b"],
  "to the start": ["A a B< b", "-A -a B b"],
  "to the start, under a hook's rows": ["@1 A a B<@1", "-A -a B"],
  "an edited prompt": ["A a B C<a D<a d", "A a -B -C D d"],
  "several": ["A a B b C c D<b d E<a e F f", "A a -B -b -C -c -D -d E e F f"],
  "a return to an undone branch": ["A a B b C<a c D<b d", "A a B b -C -c D d"],
  "parallel calls": ["A a1 a2 _2<a2 _1<a1 B<_2 b", "A a1 a2 B b"],
  "a retry that is written late": ["A a1 _1 a2 #1<_1 B b", "A a1 a2 B b"],
  "a compaction": ["A a #1< @1 B b", "A a B b"],
  "a parent that is missing": ["A a B<lost b", "A a B b"],
  "rows without parents": ["A< a< B< b<", "A a B b"],
};

Deno.test("Claude Code: a rewind marks the same turns whenever it is captured, and other branches mark none", async () => {
  for (const [name, [rows, expected]] of Object.entries(BRANCHES)) {
    for (const pieces of [[sketch(rows!)], sketch(rows!).map((row) => [row])]) {
      using home = minimalHome();
      for (const piece of [...pieces, []]) await home.capture(home.put("s", piece, true));
      assert.equal(marked(home), expected, name);
    }
  }
});

Deno.test("a capture that is killed anywhere in a rewind is finished by the next", async () => {
  using home = minimalHome();
  const transcript = home.put("s", sketch("A a B b C<a c"));
  const file = `${home.root}/${(await home.capture(transcript)).path}`;
  const whole = Deno.readTextFileSync(file);
  for (let length = whole.indexOf("> b"); length < whole.length; length += 7) {
    put(file, whole.slice(0, length));
    await home.capture(transcript);
    assert.equal(Deno.readTextFileSync(file).replace("\n\n\n", "\n\n"), whole, `cut at ${length}`);
  }
});

Deno.test("an early reply is undone with its prompt, and a fork's rewind leaves its parent alone", async () => {
  using home = minimalHome();
  const rows = sketch("A a B b C D<a");
  await home.capture(home.put("s", rows.slice(0, 3)), { reply: "b", isLastTry: true });
  await home.capture(home.put("s", rows.slice(0, 5)), { reply: "never written", isLastTry: true });
  await home.capture(home.put("s", rows));
  await home.capture(home.put("fork", [...rows.slice(0, 2), ...sketch("E<")]), { session: "fork" });
  const turns = ["fork", "s"].map((id) => withoutUndone(findSession(home, id)).turns.map(({ text }) => text).join(" "));
  assert.deepEqual(turns, ["E", "A a D"]);
});

Deno.test("Codex: a revert marks turns in earlier files, in any order of capture, and a rollback those before it", async () => {
  const file = (from: number, texts: string[]) =>
    [codexMeta("s", "/a", from ? { history_base: { end_ordinal_exclusive: from } } : {}), ...codexRows(texts)]
      .map((row, at) => ({ ...row, ordinal: from + at }));
  const files = { s: file(0, ["A", "a", "B", "b"]), s_1: file(3, ["C", "c", "D", "d"]), s_2: file(6, []) };
  for (const order of [["s", "s_1", "s_2"], ["s_1", "s_2", "s"]]) {
    using home = minimalHome();
    for (const [name, rows] of Object.entries(files)) home.put(name, rows);
    for (const name of [...order, ...order]) await home.capture(home.put(name, [], true));
    assert.deepEqual(marked(home).split(" ").sort(), "A a -B -b C c -D -d".split(" ").sort());
    await home.capture(home.put("s_3", file(0, ["E"])));
    assert.deepEqual(marked(home).match(/(?<!-)\w/g), ["E"]);
  }
  const rollback = (num_turns: number) => ({ type: "event_msg", payload: { type: "thread_rolled_back", num_turns } });
  const rows = [codexMeta("s"), ...codexRows([..."AaBbCc"]), rollback(1), ...codexRows([..."Dd"]), rollback(2)];
  for (const pieces of [[rows], rows.map((row) => [row])]) {
    using home = minimalHome();
    for (const piece of pieces) await home.capture(home.put("s", piece, true));
    assert.equal(marked(home), "A a -B -b -C -c -D -d");
  }
});

Deno.test("undone turns are marked when shown, and reach compile only to withdraw what was compiled", async () => {
  await using home = await scratchHome();
  const rows = sketch("Magenta magenta Ochre ochre Bare< bare Again<magenta");
  const grow = (length: number) => home.json(["import", put(`${home.machine.root}/s.jsonl`, rows.slice(0, length))]);
  await grow(2);
  await compile(home);
  await grow(6);

  assert.deepEqual((await home.tool("recall", { query: "magenta ochre" })).hits, []);
  const [hit] = (await home.tool("recall", { query: "bare" })).hits;
  const { turns } = await home.tool("session_get", { id: "s" });
  assert.deepEqual([hit.title, turns[hit.turn].text.toLowerCase()], ["Bare", "bare"]);
  assert.deepEqual(turns.map(({ undone }) => undone), [true, true, true, true, undefined, undefined]);
  assert.match((await home.kevin(["sessions", "show", "s"])).stdout, /\(undone\)\nMagenta/);
  assert.match(home.read(listSessions(home.open())[0]!.path), /\nRewind: the user has undone 4 earlier turns/);
  assert.doesNotMatch((await started(home)).context, /magenta|ochre/i);

  const { material } = await compile(home);
  assert.match(material, /### Withdrawn: User.*\n> Magenta\n[^]*### User.*\n> Bare/);
  assert.doesNotMatch(material, /ochre/i);
  assert.equal((await home.tool("compile_next")).item, null);
  await grow(7);
  assert.match((await compile(home)).material, /Restored: User.*\n> Magenta\n[^]*Withdrawn: User.*\n> Bare/);
});
