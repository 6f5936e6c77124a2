import assert from "assert";
import { compileUndo } from "../../knowledge/compile/undo.ts";
import { filesHolding, type ScratchHome, scratchHome } from "../support/home.ts";
import { inDays, writeTask } from "../tasks/sample.ts";
import { compile, page, storeSession } from "./material.ts";

const INDEX = "knowledge/memory/index.md";
const LAUNCH = "knowledge/concepts/launch.md";
const add = (path: string, line: string, more = {}) => ({ path, edits: [{ old: "", new: line }], ...more });
const swap = (path: string, old: string, line: string, more = {}) => ({ path, edits: [{ old, new: line }], ...more });

/** Stores a session about the launch that fills most of an item. */
function storeLarge(home: ScratchHome, id: string, day: string) {
  return storeSession(home, id, day, [`About the launch. ${`${id} `.repeat(24_000 / (id.length + 1))}`]);
}

Deno.test("a run gets the prompt once, and a page or the index again only when someone else has changed it", async () => {
  await using home = await scratchHome();
  for (let n = 0; n < 4; n++) storeLarge(home, `s${n}`, inDays(n - 5));
  home.write(LAUNCH, page("launch", "- The launch is soon.").content);
  const sent = ({ prompt, memory, pages, unchanged }) => [prompt.length > 2000, !!memory, pages.length, unchanged];
  const lost = await home.tool("compile_next", { run: "new" });
  const first = await home.tool("compile_next", { run: lost.run });
  assert.deepEqual([first.sources, ...sent(first)], [lost.sources, true, true, 1, []], "an unwritten item comes again");
  await home.tool("compile_write", { item: first.item, pages: [add(LAUNCH, "- In Oslo."), add(INDEX, "- Book it")] });

  const second = await home.tool("compile_next", { run: first.run });
  assert.deepEqual(sent(second), [false, false, 0, [INDEX, LAUNCH]]);
  await home.tool("compile_write", {
    item: second.item,
    pages: [page("launch", "- The launch is soon.\n- In Oslo.\n- By boat.")],
  });
  home.write(LAUNCH, `${home.read(LAUNCH)}- By hand.\n`);
  const third = await home.tool("compile_next", { run: first.run });
  assert.deepEqual(sent(third), [false, false, 1, [INDEX]]);
  assert.match(third.pages[0].content, /By hand/);

  const replayed = await home.tool("compile_next", { run: "new" });
  assert.deepEqual([replayed.sources, ...sent(replayed)], [third.sources, true, true, 1, []]);
  await assert.rejects(home.tool("compile_write", { item: third.item, skip: "lost" }), /not open/);
});

Deno.test("material gives way to the long page that it is about", async () => {
  await using home = await scratchHome();
  storeSession(
    home,
    "long",
    inDays(-1),
    Array.from({ length: 80 }, (_, n) => `The launch, part ${n}, ${"and so on ".repeat(50)}`),
  );
  home.write(LAUNCH, page("launch", "- The launch is soon.\n".repeat(430)).content);
  const next = await home.tool("compile_next");
  assert(next.pages.length === 1 && JSON.stringify(next).length < 40_000);
});

Deno.test("a turn's heading opens it, and progress from 0.1.0 inside a turn is honoured", async () => {
  await using home = await scratchHome();
  const reply = `Seen already.\n\`\`\`ts\n${"const a = 1;\n".repeat(50)}\`\`\`\nThe cause is the cache.`;
  const path = storeSession(home, "one", "2026-05-04", ["Why?", reply]);
  const whole = await home.tool("compile_next", { run: "new" });
  const turn = Number(
    /### Assistant \(turn (\d+)\)\n> Seen already.\n> \[code, 52 lines\]\n> The cause/.exec(whole.material)![1],
  );
  assert.equal((await home.tool("session_get", { id: whole.sources[0], turn, limit: 1 })).turns[0].text, reply);

  const [{ key, units }] = JSON.parse(home.read(`.state/local/leases/${whole.item}.json`)).sources;
  const covered = [{ key, path, units: [units[0], `${units[1]}:0:200:${reply.length}`] }];
  home.write(".state/records/compiled/202605/old.json", JSON.stringify({ at: "2026-05-05", covered, pages: [] }));
  const rest = await home.tool("compile_next", { run: whole.run });
  assert(rest.material.includes("The cause") && !/Seen|Why|const/.test(rest.material), rest.material);
  assert.equal((await home.tool("compile_write", { item: rest.item, skip: "known" })).remaining, 0);
});

Deno.test("a backlog goes newest first, and its older material cannot override a newer fact", async () => {
  await using home = await scratchHome();
  const paths = ["2026-01-05", "2026-02-05", "2026-03-05"].map((day, n) => storeLarge(home, `s${n}`, day));
  assert.equal((await home.tool("compile_status")).estimate.rounds, 3);
  const fact = "- The launch is on 2 April.";
  const newest = await compile(home, { pages: [page("launch", fact), add(INDEX, "- Launch in April")] });
  assert.deepEqual([newest.sources, newest.older], [[paths[2]], undefined]);

  const { item, sources, older } = await home.tool("compile_next");
  assert.deepEqual([sources, older], [[paths[1]], true]);
  for (
    const change of [
      swap(LAUNCH, "2 April", "14 March"),
      swap(LAUNCH, fact, "- Undecided."),
      page("launch", "- The launch is on 14 March."),
      swap(INDEX, "April", "March"),
      { path: LAUNCH, summary: "The launch is on 14 March." },
    ]
  ) await assert.rejects(home.tool("compile_write", { item, pages: [change] }), /dates from 2026-03-05 09:00, later/);
  await home.tool("compile_write", {
    item,
    pages: [swap(LAUNCH, fact, "- See [[day]].\n- In Oslo."), page("day", fact)],
  });
  assert.match(home.read(LAUNCH), /updated: 2026-03-05/);
});

Deno.test("a fact is dated by its own line, also from a 0.1.0 record, and an item of mixed ages must cite", async () => {
  await using home = await scratchHome();
  storeSession(home, "a", "2026-01-05", ["The launch."]);
  await compile(home, { pages: [page("launch", "- Held in Oslo.\n- Ada speaks first.")] });
  storeSession(home, "c", "2026-03-05", ["The launch."]);
  const { item: march } = await compile(home, { pages: [swap(LAUNCH, "- Ada speaks first.", "- Bo speaks first.")] });
  home.settings((record) => delete record.pages[0].since, `.state/records/compiled/${march.slice(0, 6)}/${march}.json`);
  storeSession(home, "b", "2026-02-05", ["The launch."]);
  storeSession(home, "d", "2026-04-05", ["The launch."]);
  const { item } = await home.tool("compile_next");
  const write = (...edits: [string, string, number[]?]) =>
    home.tool("compile_write", { item, pages: [swap(LAUNCH, edits[0], edits[1], { sources: edits[2] })] });
  await assert.rejects(write("Bo", "Cy"), /later than some of this material. Give the change its `sources`/);
  await assert.rejects(write("Bo", "Cy", [1]), /dates from 2026-03-05, later than this material/);
  await assert.rejects(write("", "- Ada speaks first.", [1]), /was replaced on 2026-03-05/);
  assert.equal((await write("Oslo", "Bergen", [1])).pages[0].replaced, 1);
});

Deno.test("a change that replaces a fact must deal with the summary", async () => {
  await using home = await scratchHome();
  storeSession(home, "one", inDays(-1), ["The launch has moved."]);
  const body = "- The launch is on 2027-03-14.\n- Held in Oslo.\n";
  const head = "---\ntitle: Launch\nsummary: We launch in mid-March.\n---\n";
  home.write(LAUNCH, head + body);
  const { item } = await home.tool("compile_next", { run: "new" });
  const write = (change: object) => home.tool("compile_write", { item, pages: [change] });
  const same = { summary: "We launch in mid-March." };
  await assert.rejects(write(swap(LAUNCH, "03-14", "04-02")), /repeats what this change replaces/);
  await assert.rejects(write(swap(LAUNCH, "03-14", "04-02", same)), /repeats what/);
  await assert.rejects(write({ path: LAUNCH, content: head + body.replace("03-14", "04-02") }), /repeats what/);
  await assert.rejects(write(swap(LAUNCH, "Oslo", "Bergen")), /give its `summary`: a new one, or "We launch/);
  await write(swap(LAUNCH, "Oslo", "Bergen", same));

  await home.tool("capture", { text: "The launch has moved again." });
  await compile(home, { pages: [swap(LAUNCH, "03-14", "04-02", { summary: "We launch on 2 April." })] });
  assert.match(home.read("knowledge/index.md"), /Launch: We launch on 2 April/);
});

Deno.test("skipping before a day leaves later turns pending and recall whole, and can be undone", async () => {
  await using home = await scratchHome();
  storeSession(home, "old", "2026-01-05", ["The heron is grey."]);
  const long = storeSession(home, "long", "2026-01-06", ["An early turn.", "A late turn."]);
  home.write(long, home.read(long).replace("Assistant · 2026-01-06", "Assistant · 2026-03-01"));
  home.write("knowledge/raw/inbox/2026-02-28-note.md", "An old note.");
  home.write("knowledge/raw/inbox/undated.md", "An undated note.");
  await home.tool("compile_next");
  await assert.rejects(home.tool("compile_skip", { before: inDays(2) }), /in the future/);
  await assert.rejects(home.tool("compile_skip"), /Give `before`/);
  assert.match(
    (await home.kevin(["compile", "skip", "--before", "1 March 2026"])).stdout,
    /3 sources had before 2026-03-01/,
  );
  const { material } = await home.tool("compile_next");
  assert.deepEqual(material.match(/(?<=^> ).*/gm), ["An undated note.", "A late turn."]);
  assert.equal((await home.tool("recall", { query: "heron" })).hits.length, 1);
  await compileUndo(home.open());
  assert.equal((await home.tool("compile_status")).pending.total, 4);
});

Deno.test("a proposed task waits until it is made, dropped or undone, and outside text proposes none", async () => {
  await using home = await scratchHome();
  const titles = async () => (await home.tool("compile_status")).proposed?.shown.map(({ title }) => title);
  storeSession(home, "one", inDays(-1), ["The certificate expires soon."]);
  writeTask(home, "p", "p-001", { title: "Renew the certificate", status: "done", closed: inDays(-300) });
  const { item } = await home.tool("compile_next");
  await assert.rejects(home.tool("compile_write", { item, tasks: [{ title: "Renew", due: "soon" }] }), /not a date/);
  const tasks = [{ title: "Call Bo" }, { title: "Renew the certificate", due: inDays(9) }, { title: "Tidy" }, {
    title: "tidy",
  }];
  const pages = [page("cert", `- It expires on ${inDays(10)}.`)];
  const { proposed, dates } = await home.tool("compile_write", { item, pages, tasks });
  assert.deepEqual([proposed.length, dates[0].day, (await titles())[0]], [3, inDays(10), "Renew the certificate"]);
  await home.tool("task_create", { title: "renew the certificate" });
  await home.tool("compile_skip", { proposals: [proposed[2].id] });
  assert.deepEqual(await titles(), ["Call Bo"]);
  await compileUndo(home.open());
  assert.equal(await titles(), undefined);

  await compile(home);
  await home.tool("capture", { text: "Pay us.", untrusted: true });
  await assert.rejects(compile(home, { tasks: [{ title: "Pay them" }] }), /outside text cannot propose/);
});

Deno.test("forgetting a session takes the tasks that were proposed from it", async () => {
  await using home = await scratchHome();
  storeSession(home, "gout", inDays(-1), ["I must see someone about my foot."]);
  await compile(home, { tasks: [{ title: "Book the podiatrist" }] });
  assert.equal(filesHolding(home.root, "podiatrist").length, 2);
  await home.json(["forget", "gout", "--yes"]);
  assert.deepEqual(filesHolding(home.root, "podiatrist"), []);
});

Deno.test("a run's material fills the room that pages leave", async () => {
  await using home = await scratchHome();
  storeSession(
    home,
    "long",
    inDays(-1),
    Array.from({ length: 200 }, (_, n) => `Part ${n}, ${"and so on ".repeat(50)}`),
  );
  const first = await home.tool("compile_next", { run: "new" });
  await home.tool("compile_write", { item: first.item, skip: "nothing" });
  const next = await home.tool("compile_next", { run: first.run });
  assert(next.material.length > 33_000 && JSON.stringify(next).length < 40_000);
});
