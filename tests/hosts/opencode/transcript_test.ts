import assert from "assert";
import { join } from "path";
import { TURNS } from "../../../hosts/turns.ts";
import { captureTranscript, openRecorder } from "../../../sessions/capture/capture.ts";
import { describeTranscript } from "../../../sessions/capture/transcript.ts";
import { listSessions, readSession } from "../../../sessions/mod.ts";
import { minimalHome, stored } from "../../sessions/samples.ts";
import { scratchHome } from "../../support/home.ts";
import { sampleDatabase } from "./sample_database.ts";

const SHORT = ["When does the basil need water?", "Done."];

function sample() {
  const home = minimalHome();
  const file = join(home.root, "opencode.db");
  const data = sampleDatabase(file);
  const capture = async (id = data.ids.short, from = file) =>
    captureTranscript(await openRecorder(home), describeTranscript(`${from}/${id}`, "opencode"));
  const session = (id = data.ids.short) => readSession(home, listSessions(home).find((one) => one.id === id).path);
  const standing = () => session().turns.filter(({ undone }) => !undone).map(({ text }) => text);
  const dispose = () => (data[Symbol.dispose](), home[Symbol.dispose]());
  return { ...data, home, file, capture, session, standing, [Symbol.dispose]: dispose };
}

Deno.test("a session's words and work are stored once, without its subagent, summary, or a fork's copies", async () => {
  using data = sample();
  const { main, subagent, fork } = data.ids;
  for (const id of [main, subagent, fork, main, fork]) await data.capture(id);
  assert.deepEqual(data.session(main).turns.map(({ role, text, work }) => [role, text, ...work]), [
    [
      "user",
      "Plan the herb garden.",
      "changed `projects/plan.md`; ran `echo watered`, `env ASK_USER=network true`; used `recall`, `task`; failed `exit 3`",
      "a subagent reported: There are four pots.",
    ],
    ["assistant", "Which bed?\n- North: Shade\n- South: Sun"],
    ["user", "South"],
    ["assistant", "The thyme goes in the south bed."],
    ["user", "/sync only the notes", "skill `sync`"],
    ["assistant", "Synced.", "user ran `echo mine`"],
    ["user", "What about mint?", "ran `pwd`"],
    ["assistant", "Mint needs a pot of its own."],
    ["user", "No, add rosemary."],
    ["assistant", "Then rosemary."],
  ]);
  assert.deepEqual(Object.keys(stored(data.home)).sort(), [main, fork].sort());
  assert.deepEqual(stored(data.home)[fork], ["Try dill instead.", "The fork has dill."]);
});

Deno.test("an undo takes turns back, a redo restores them, and an older copy of the database does neither", async () => {
  using data = sample();
  const copy = `${data.file}.old`;
  data.database.prepare("VACUUM INTO ?").run(copy);
  const prompt = data.addMessage("user", ["Add sage."]);
  data.addMessage("assistant", ["Sage it is."]);
  const whole = [...SHORT, "Add sage.", "Sage it is."];
  await data.capture();
  await data.capture(data.ids.short, copy);
  assert.deepEqual(data.standing(), whole);
  for (const [cut, expected] of [[prompt, SHORT], [undefined, whole], [prompt, SHORT]]) {
    data.undo(cut);
    await data.capture();
    await data.capture();
    assert.deepEqual(data.standing(), expected);
  }
  data.database.prepare("DELETE FROM message WHERE id >= ?").run(prompt);
  data.undo();
  data.addMessage("user", ["Add dill."]);
  await data.capture();
  assert.deepEqual(data.standing(), [...SHORT, "Add dill."]);
  assert.equal(data.session().turns.length, 5);
});

Deno.test("a reply that is captured unfinished, with a prompt queued behind it, loses and repeats nothing", async () => {
  using data = sample();
  data.addMessage("user", ["Check the beds."]);
  const reply = data.addMessage("assistant", ["The north bed is dry."], { isFinished: false });
  data.addMessage("user", ["And the pots."]);
  await data.capture();
  data.addPart(reply, { type: "text", text: "The south bed is fine." });
  data.addMessage("assistant", ["The pots are wet."]);
  await data.capture();
  assert.deepEqual(data.standing().slice(2), [
    "Check the beds.",
    "The north bed is dry.",
    "And the pots.",
    "The south bed is fine.",
    "The pots are wet.",
  ]);
});

Deno.test("a prompt that OpenCode sends again after an overflow is stored once, and a damaged row is reported", async () => {
  using data = sample();
  data.addMessage("user", ["Read this scan.", { type: "file", mime: "image/png" }]);
  await data.capture();
  data.addMessage("user", [{ type: "compaction", auto: true, overflow: true }]);
  data.addMessage("assistant", ["The story so far."], { summary: true });
  data.addMessage("user", ["Read this scan.", "[Attached image/png: file]"]);
  data.database.prepare("UPDATE message SET data = '{' WHERE id = ?").run(data.addMessage("assistant", ["Lost."]));
  data.addMessage("assistant", ["It is a seed list."]);
  assert.match((await data.capture()).problems.join(), /1 damaged/);
  assert.deepEqual(data.standing().slice(2), ["Read this scan.", "It is a seed list."]);
});

Deno.test("a traced turn has its prompt, steps and tokens, across a compaction", () => {
  using data = sample();
  const [{ message_id }] = data.database.prepare("SELECT * FROM part WHERE session_id = ? AND data LIKE '%about mint%'")
    .all(data.ids.main);
  const turn = TURNS.opencode.readTurn(`${data.file}/${data.ids.main}`, message_id);
  assert.deepEqual(turn.prompts, ["What about mint?"]);
  assert.deepEqual(turn.steps.map((step) => step.name ?? step.text), ["bash", "Mint needs a pot of its own."]);
  assert.deepEqual([...turn.usage.values()].map(({ output_tokens }) => output_tokens), [10, 10, 10]);
});

Deno.test("the hooks read a live database under their flags, and an import takes a database or a project", async () => {
  await using home = await scratchHome({ wired: ["opencode"] });
  const env = { XDG_DATA_HOME: join(home.machine.userHome, "data") };
  using data = sampleDatabase(join(env.XDG_DATA_HOME, "opencode/opencode.db"), home.root);
  const elsewhere = `${home.root}-work`;
  data.database.prepare("UPDATE session SET directory = ? WHERE id = ?").run(elsewhere, data.ids.fork);
  const start = async () =>
    (await home.kevin(["session-start", "--hook-protocol=opencode"], { env, stdin: '{"session":"next"}' })).stdout;
  assert.match(await start(), /basil need water/);
  assert.deepEqual(Object.keys(stored(home.open())).sort(), [data.ids.main, data.ids.short].sort());

  // This changes only the log, and not the session's own row.
  data.addMessage("user", ["The walrus was killed mid-turn."]);
  assert.match(await start(), /walrus was killed/);

  assert.equal((await home.json(["import", "--project", elsewhere, "--yes"], { env })).turns, 2);
  const other = await scratchHome({ machine: home.machine, name: "other", wired: ["opencode"] });
  assert.equal((await other.json(["import", join(env.XDG_DATA_HOME, "opencode")])).turns, 15);

  home.write("../opencode.db", `SQLite format 3\0${"damaged".repeat(999)}`);
  assert.match((await home.kevin(["import", "../opencode.db"])).stderr, /Cannot read .*opencode\.db/);
  home.write("../.local/share/opencode/opencode.db", home.read("../opencode.db"));
  assert.equal((await home.kevin(["import"])).code, 0);
});
