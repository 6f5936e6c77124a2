import assert from "assert";
import { fingerprint } from "../../../home/fingerprint.ts";
import { appendLog, readLog } from "../../../home/logs.ts";
import { rememberForgotten } from "../../../home/redaction/forgotten.ts";
import { forgetString } from "../../../operations/forget/forget_string.ts";
import { isForgottenNote } from "../../../operations/forget/forgotten_notes.ts";
import { findAppearances, redactAppearances } from "../../../operations/secrets/store_key.ts";
import { hashedId } from "../../../packs/search/trace/record.ts";
import { atStart, committedFiles, compile, page, storeSession } from "../../knowledge/material.ts";
import { filesHolding, type ScratchHome, scratchHome, snapshot } from "../../support/home.ts";

const INDEX = "knowledge/memory/index.md";

/** The files whose name or bytes match. */
function traces(home: ScratchHome, pattern: RegExp): string[] {
  return Object.entries(snapshot(home.root)).filter((file) => pattern.test(file.join())).map(([path]) => path);
}

/** A Claude Code transcript of one exchange, outside the home. */
function transcript(home: ScratchHome, id: string, prompt: string): string {
  const row = (type: string, content: unknown) =>
    JSON.stringify({
      type,
      sessionId: id,
      uuid: `${id}-${type}`,
      cwd: "/p",
      timestamp: "2026-05-04T09:00:00Z",
      message: { role: type, content },
    });
  home.write(`../${id}.jsonl`, `${row("user", prompt)}\n${row("assistant", [{ type: "text", text: "Noted." }])}\n`);
  return `../${id}.jsonl`;
}

/** Puts the word Zanzibar into every kind of file that a home has, and returns the task that has it. */
async function spreadZanzibar(home: ScratchHome) {
  await home.json(["import", transcript(home, "trip", "We fly to Zanzibar in May.")]);
  await home.tool("lesson", { text: "Never mention Zanzibar" });
  await compile(home, { skip: "the Zanzibar rule stands" });
  await home.tool("capture", { title: "Zanzibar: flights", text: "Zanzibar has two airports." });
  await home.tool("capture", { text: "A note whose name is cut in the middle of Zanzibar" });
  const content = "---\ntitle: Zanzibar\nsummary: Zanzibar trip\n---\n- Zanzibar in May.";
  await compile(home, {
    pages: [{ path: "knowledge/concepts/zanzibar.md", content }, {
      path: INDEX,
      edits: [{ old: "", new: "- [[Zanzibar]], [[zanzibar]]" }],
    }],
  });
  const task = await home.tool("task_create", { project: "Zanzibar", title: "Zanzibar visas" });
  await home.tool("report_write", { title: "Zanzibar plan", body: "Go to Zanzibar." });
  home.write("USER.md", `${home.read("USER.md")}Loves Zanzibar\n`);
  home.write("reports/old-zanzibar-trip.md", "Retitled since.");
  home.write("knowledge/shout.md", "ZANZIBAR, or zanzibar");
  await home.tool("dashboard");
  home.write(".state/local/search/log/trip.jsonl", '{"query":"\\"Zanzibar\\" ferry"}\n{"query":"Zanzibar to');
  home.write("knowledge/concepts/.a.md.kevin-draft", "Zanzibar");
  appendLog(home.open(), "refusals", { command: "cat Zanzibar" });
  storeSession(home, "leased", "2026-06-01", ["Zanzibar again"]);
  await home.json(["compile", "next"]);
  return task;
}

Deno.test("forget shows its plan without the string, and changes nothing until it is confirmed", async () => {
  await using home = await scratchHome();
  await spreadZanzibar(home);
  const before = committedFiles(home);
  const asked = await home.kevin(["forget"], { stdin: "Zanzibar\n" });
  assert(asked.code === 2 && /edit +USER.md \(1\)/.test(asked.stdout) && !/zanzibar/i.test(asked.stdout), asked.stdout);
  assert.equal((await home.json(["forget", "--dry-run"], { stdin: "Zanzibar" })).outcome, "dry-run");
  assert.deepEqual(committedFiles(home), before);
});

Deno.test("a forgotten string leaves no trace in any file or name, and the home still works", async () => {
  await using home = await scratchHome();
  const task = await spreadZanzibar(home);
  await using server = await home.server();
  assert((await server.tool("recall", { query: "Zanzibar" })).hits.length > 3);

  const { stdout, stderr } = await home.kevin(["forget", "--yes"], { stdin: "Zanzibar\n" });
  assert.match(
    stdout,
    /Forgotten\..*\nCheck.*\n.*`kevin forget knowledge\/concepts\/forgotten.md` removes the page.\nCopies may remain in:\n {2}Git's history[^]*Claude Code's transcripts[^]*Codex's/,
    stderr,
  );
  assert.deepEqual(traces(home, /zanzi/i), []);
  assert.deepEqual((await server.tool("recall", { query: "Zanzibar" })).hits, []);
  assert.equal((await home.tool("task_get", { id: task.id })).title, "[forgotten] visas");
  assert.deepEqual(readLog<{ command: string }>(home.open(), "refusals")[0]!.command, "cat [forgotten]");
  assert.deepEqual((await home.tool("knowledge_lint")).problems, []);
  assert.equal((await home.tool("compile_status")).pending.total, 1);
});

Deno.test("no later import or capture brings back a forgotten string, in any spelling that the home had", async () => {
  await using home = await scratchHome();
  await home.json(["import", transcript(home, "trip", "We fly to Zanzibar in May.")]);
  home.write("knowledge/shout.md", "ZANZIBAR, or zanzibar");
  await home.json(["forget", "--yes"], { stdin: "Zanzibar\n" });
  await home.json(["import", "../trip.jsonl", transcript(home, "later", "Zanzibar was lovely.")]);
  await home.tool("capture", { text: "ZANZIBAR photos" });
  assert.deepEqual(traces(home, /zanzi/i), []);
});

Deno.test("forgetting takes whole words and lines, and reports what it must leave", async () => {
  await using home = await scratchHome();
  const session = storeSession(home, "one", "2026-05-04", ["Will is willing.\nI live at 1 Elm St\nSpringfield."]);
  home.write("knowledge/concepts/will-power.md", "I will do it.\r\n1 Elm St\r\nSpringfield\r\n");
  home.write("knowledge/scan.pdf", "\0 Will ");
  home.write("knowledge/denied/a.md", "Will");
  home.write(".trash/old.md", "Will");
  Deno.writeFileSync(`${home.root}/knowledge/packed.docx`, new Uint8Array([80, 75, 0, 200]));
  Deno.symlinkSync(home.machine.userHome, `${home.root}/knowledge/outside`);
  home.write("projects/app/code/.git/HEAD", "");
  home.settings((settings) => settings.permissions.deny.push("Read(/knowledge/denied/**)"));
  const { review, left } = await home.json(["forget", "--yes"], { stdin: "Will" });
  assert.equal(left, 2);
  const listed = review.map(({ path }: { path: string }) => path);
  assert.deepEqual([...listed.slice(0, 2), ...listed.slice(-3)], [
    "knowledge/scan.pdf",
    ".trash/old.md",
    "knowledge/packed.docx",
    "knowledge/outside",
    "projects/app/code",
  ]);
  assert(
    review.some(({ path, why }: Record<string, string>) => path!.endsWith("will-power.md") && /capitals/.test(why!)),
  );
  await home.json(["forget", "--yes"], { stdin: "1 Elm St\nSpringfield\n" });
  assert.match(home.read(session), /> \[forgotten\] is willing.\n> I live at \[forgotten\]\./);
  assert.equal(home.read("knowledge/concepts/will-power.md"), "I will do it.\r\n[forgotten]\r\n");
  assert.equal(home.read("knowledge/denied/a.md"), "[forgotten]");
});

Deno.test("a text is also found where it is escaped or truncated", async () => {
  await using home = await scratchHome();
  home.write("knowledge/mail.md", "To jo\\_ann\\_lee@example.com; ran `mail jo_ann_lee@exam…`; jo_ann…");
  await redactAppearances(home.open(), "jo_ann_lee@example.com");
  assert.equal(home.read("knowledge/mail.md"), "To [redacted]; ran `mail [redacted]`; jo_ann…");
  assert.deepEqual(findAppearances(home.open(), "long ".repeat(13_000)), []);
});

Deno.test("forget refuses a string that is too short, and an unknown session", async () => {
  await using home = await scratchHome();
  assert.equal((await home.kevin(["forget", "--yes"], { stdin: " a\n" })).code, 2);
  assert.match((await home.kevin(["forget", "nobody", "--yes"])).stderr, /No session has the id.*To forget words/);
});

Deno.test("a forgotten session takes with it what was compiled from it, and nothing else", async () => {
  await using home = await scratchHome();
  storeSession(home, "early", "2026-05-01", ["I run on Sundays."]);
  await compile(home, { pages: [page("health", "- Runs on Sundays.")] });
  await home.json(["import", transcript(home, "clinic", "I have gout. Never suggest shellfish.")]);
  const other = storeSession(home, "shoes", "2026-05-05", ["My shoes are size 42."]);
  const append = (path: string, line: string, sources?: number[]) => ({
    path,
    edits: [{ old: "", new: line }],
    sources,
  });
  await compile(home, {
    pages: [
      page("gout", "- Has gout.", { sources: [1] }),
      append("knowledge/concepts/health.md", "- Gout limits running.\n- Gout flared in May.\n- Size 42."),
      append(INDEX, "- Watch the [[gout]]; see [[health]].", [1]),
    ],
    lessons: [{ text: "No shellfish", quote: "Never suggest shellfish" }],
  });
  storeSession(home, "late", "2026-06-01", ["Health is better."]);
  await compile(home, {
    pages: [{
      path: "knowledge/concepts/health.md",
      edits: [{ old: "Gout flared in May.", new: "Better in June: [[gout]]" }],
    }],
  });
  appendLog(home.open(), "refusals", { session: "clinic", command: "cat gout" });
  home.write(`.state/local/search/log/${await hashedId("clinic")}.jsonl`, '{"query":"gout diet"}\n');
  await home.tool("recall", { query: "gout" });
  await home.tool("dashboard");
  assert(traces(home, /gout/i).some((path) => path.endsWith(".html")));
  const stored = traces(home, /clinic\.md,/)[0]!;
  for (const end of [".sync-conflict-20260505-101500-ABCDEFG.md", " (Ada's conflicted copy).md", ".md~"]) {
    home.write(stored.replace(".md", end), home.read(stored));
  }

  const task = "projects/car/tasks/ca-001-tyres.md";
  home.write(task, "---\nid: ca-001\ntitle: Tyres\nstatus: open\ncreated: 2026-05-04\n---\n");
  await home.tool("task_create", { project: "car", title: "From another day" });

  const { files, review } = await home.json(["forget", "clinic", "--yes"]);
  assert(files.some(({ path, action }: Record<string, string>) => path!.endsWith("/gout.md") && action === "delete"));
  assert.deepEqual(review.map(({ path }: { path: string }) => path), ["knowledge/concepts/health.md", INDEX, task]);
  await home.json(["import", "../clinic.jsonl"]);
  assert.deepEqual(traces(home, /gout|shellfish/i), []);
  assert.match(
    home.read("knowledge/concepts/health.md"),
    /# health\n\n- Runs on Sundays.\n- Better in June: \[forgotten\]\n$/,
  );
  assert.equal((await atStart(home)).context, undefined);
  assert.equal((await home.tool("knowledge_lint")).errors, 0);
  assert.deepEqual((await compile(home, { skip: "only shoes" })).sources, [other]);
});

Deno.test("unrelated undo data survives a forget on this machine, but not one that a pull brings", async () => {
  await using home = await scratchHome();
  storeSession(home, "shoes", "2026-05-05", ["My shoes are size 42."]);
  await compile(home, { skip: "only shoes" });
  const undoData = () => filesHolding(`${home.root}/.state/local`, "only shoes").length;
  await home.json(["forget", "--yes"], { stdin: "something else" });
  await home.tool("compile_status");
  assert.equal(undoData(), 1);
  // This adds a forget record in the way that a pull would.
  await rememberForgotten(home.open(), "forgotten in another clone");
  home.write(".state/local/journal/committed.json", "{}");
  await home.tool("compile_status");
  assert.equal(undoData(), 0);
});

Deno.test("a new secret's earlier appearances are listed without it, and redacted", async () => {
  await using home = await scratchHome();
  const value = "Tr0ub4dor_and_3";
  const session = storeSession(home, "one", "2026-05-04", [`Try ${value}`, `${value} worked.`]);
  await home.tool("capture", { text: `${value} opens the shop` });
  const found = findAppearances(home.open(), value);
  assert.deepEqual([found.length, found.at(-1)], [2, { path: session, count: 2 }]);
  assert.doesNotMatch(JSON.stringify(found), /ub4dor/);
  home.write(".state/secrets/.env", `SHOP_KEY=${value}\n`);
  assert.deepEqual(await redactAppearances(home.open(), value), []);
  assert.deepEqual(traces(home, /ub4dor/), [".state/secrets/.env"]);
  assert.equal(filesHolding(home.root, "[redacted] opens").length, 1);
});

Deno.test("two lines that Kevin indented in a task's thread go, and a project's JSON keeps its other bytes", async () => {
  await using home = await scratchHome();
  const { id, path } = await home.tool("task_create", { project: "home", title: "Post the parcel" });
  await home.tool("task_thread", { id, note: "Send to 1 Elm St\nSpringfield" });
  const order = (to: string) => `{"id":1234567890123456789,"total":19.90,"to":"${to}"}`;
  home.write("projects/home/order.json", order("1 Elm St\\nSpringfield"));
  const { review } = await home.json(["forget", "--yes"], { stdin: "1 Elm St\nSpringfield" });
  assert.deepEqual([review, home.read("projects/home/order.json")], [[], order("[forgotten]")]);
  assert.match(home.read(path), /Send to \[forgotten\]\n/);
});

Deno.test("a run that was killed is finished by running it again", async () => {
  await using home = await scratchHome();
  // Killed after the page was renamed, and before the link to it was updated.
  const renames = [{ from: "knowledge/concepts/priya.md", to: "knowledge/concepts/forgotten.md" }];
  home.write(".state/local/pending-renames.json", JSON.stringify(renames));
  home.write("knowledge/concepts/forgotten.md", "Priya cooks.");
  home.write("knowledge/concepts/food.md", "See [[priya]].");
  await home.json(["forget", "--yes"], { stdin: "Priya" });
  assert.deepEqual([traces(home, /priya/i), home.read("knowledge/concepts/food.md")], [[], "See [[forgotten]]."]);

  // Killed after the session was removed, and before the derived files were.
  home.write(".state/local/unfinished-forget", fingerprint("clinic"));
  home.write("reports/dashboard.html", "gout");
  await home.json(["forget", "clinic", "--yes"]);
  assert.deepEqual(traces(home, /gout|unfinished-forget/), []);
});

Deno.test("a note or page is forgotten by its path, with what was compiled from it and the links to it", async () => {
  await using home = await scratchHome();
  const note = await home.tool("capture", { text: "I have gout." });
  await compile(home, { pages: [page("gout", "- Has gout.")] });
  storeSession(home, "one", "2026-05-04", ["I collect theremins."]);
  await compile(home, { pages: [page("theremins", "- Collects them.")] });
  home.write("projects/home/plan.md", "See [[gout]] and [my hobby](../../knowledge/concepts/theremins.md).");

  await home.json(["forget", `${home.root}/${note.path}`, "--yes"]);
  assert.deepEqual(traces(home, /gout/i), []);
  const { review } = await home.json(["forget", "knowledge/concepts/theremins.md", "--yes"]);
  assert.deepEqual(traces(home, /theremin/i), review.map(({ path }: { path: string }) => path));
  assert.equal(home.read("projects/home/plan.md"), "See [forgotten] and [my hobby].");
  assert.equal((await home.tool("compile_status")).pending.total, 0);
  assert(await isForgottenNote(home.open(), "I have gout."));
  for (const path of ["USER.md", INDEX, "knowledge/none.md"]) {
    assert.match((await home.kevin(["forget", path, "--yes"])).stderr, /Cannot forget/);
  }
});

Deno.test("the user is told when a capture is altered, and can lift the block", async () => {
  await using home = await scratchHome();
  const banner = async () =>
    JSON.parse((await home.kevin(["session-start", "--hook-protocol=claude"], { stdin: "{}" })).stdout).systemMessage;
  await home.json(["forget", "--yes"], { stdin: "Priya" });
  assert.match((await home.tool("capture", { text: "Priya from accounts" })).warning, /kevin forget --lift/);
  assert.match((await home.kevin(["lesson", "Ask Priya first"])).stdout, /kevin forget --lift/);
  assert.equal((await home.tool("capture", { text: "Nobody from accounts" })).warning, undefined);
  const stop = { session_id: "a", transcript_path: `${home.root}/a.jsonl`, hook_event_name: "SessionEnd" };
  home.write("a.jsonl", home.read(transcript(home, "a", "Lunch with Priya")));
  await home.kevin(["session-capture", "--hook-protocol=claude"], { stdin: JSON.stringify(stop) });
  assert.match(await banner(), /A recent session had a string that was forgotten/);
  assert.doesNotMatch(await banner(), /forgotten/);

  assert.match((await home.kevin(["forget", "--lift", "--yes"], { stdin: "Maya" })).stderr, /not blocked/);
  assert.equal((await home.json(["forget", "--lift", "--yes"], { stdin: "Priya" })).outcome, "lifted");
  assert.match(home.read((await home.tool("capture", { text: "Priya is back" })).path), /Priya is back/);
});

Deno.test("at a terminal, a page that was named for the string goes only if the user agrees to that too", async () => {
  await using home = await scratchHome();
  for (const [name, answers] of [["Mara Quill", [true, false]], ["Ivo Trent", [true, true]]]) {
    home.write(`knowledge/concepts/${name.toLowerCase().replace(" ", "-")}.md`, `${name} cooks.`);
    const terminal = { isInteractive: true, say() {}, askSecret: () => name, confirm: () => answers.shift() };
    await forgetString(false, { home: home.open(), terminal });
    assert.deepEqual([answers, traces(home, /cooks/)], [[], ["knowledge/concepts/forgotten.md"]]);
  }
});

Deno.test("a name that is no word goes in any capitals, also from conflicts and text files, and can be lifted", async () => {
  await using home = await scratchHome();
  home.write("conflicts/knowledge--concepts--priya.1a2b3c4.md", "priya cooks");
  home.write("todo.txt", "Call PRIYA");
  home.write("knowledge/concepts/food.txt", "---\ntitle: Priya cooks\n---\n");
  assert.equal((await home.json(["forget", "--yes"], { stdin: "Priya" })).left, 0);
  await home.tool("capture", { text: "lunch with priya" });
  assert.deepEqual(traces(home, /priya/i), []);
  assert.equal(home.read("knowledge/concepts/food.txt"), '---\ntitle: "[forgotten] cooks"\n---\n');
  await home.json(["forget", "--lift", "--yes"], { stdin: "Priya" });
  assert.equal((await home.tool("capture", { text: "Priya, or priya" })).warning, undefined);
});

Deno.test("a forgotten page takes its other versions, and neither the log nor a new commit tells what was forgotten", async () => {
  await using home = await scratchHome();
  const versions = [
    "knowledge/concepts/gout.sync-conflict-20260505-101500-ABCDEFG.md",
    "conflicts/knowledge--concepts--gout.1a2b3c4.md",
  ];
  home.write("knowledge/concepts/gout.md", "- Has gout.\n");
  home.write("knowledge/concepts/rent.md", "The landlord is Mara\nQuill, upstairs.\n");
  await home.json(["history", "save"]);
  for (const path of versions) home.write(path, "- Has gout badly.\n");
  await home.json(["forget", "knowledge/concepts/gout.md", "--yes"]);
  await home.json(["forget", "--yes"], { stdin: "Mara Quill" });
  const { message } = await home.json(["history", "save"]);
  const { stdout } = await home.kevin(["history", "log"]);
  assert.deepEqual(traces(home, /gout/), []);
  assert.match(stdout, /Added a page\n[^]*The landlord is \[forgotten\], upstairs/);
  assert.doesNotMatch(message + stdout, /gout|mara|quill|undefined/i);
});
