import assert from "assert";
import { DatabaseSync } from "node:sqlite";
import { join } from "path";
import { rememberForgotten } from "../../../home/redaction/forgotten.ts";
import { onPrompt } from "../../../operations/prompt_context/hook.ts";
import { formatBlock, REPORT_PREFIX } from "../../../sessions/format.ts";
import { FILLER, INDEX, writeSession } from "../../recall/sample.ts";
import { claudeRow, claudeRows, hook, put, started } from "../../sessions/samples.ts";
import { eventually } from "../../support/eventually.ts";
import { type ScratchHome, scratchHome, snapshot } from "../../support/home.ts";

const STAGING = "The staging database lives on host pg-stage-2, port 6543.";
const WHICH_PORT = "Which port is the staging database on?";
const MIGRATIONS = "Never run migrations against the production database";

/** What the hook adds to a prompt, by default in a new session. */
async function added(
  home: ScratchHome,
  prompt: string,
  { session = crypto.randomUUID() as string, project = "" } = {},
) {
  return await onPrompt(home.open(), { prompt, session }, project || undefined) ?? "";
}

const index = (home: ScratchHome) => home.tool("recall", { query: "index" });

/** Fills the handover and the newest days, so that older sessions are found only through the index. */
function writeLaterSessions(home: ScratchHome) {
  for (const n of [1, 2, 3, 4]) {
    writeSession(home, `later-${n}`, Array(6).fill(FILLER.repeat(n + 2)), { day: `2024-04-0${n}` });
  }
}

Deno.test("a prompt gets at most three dated records in 1,500 characters, and an ordinary one gets none", async () => {
  await using home = await scratchHome();
  writeSession(home, "told", ["Good morning", "Hello", STAGING, "Noted."]);
  for (const n of [1, 2, 3, 4, 5]) {
    const text = `The Zephyr gateway's quota number ${n} is ${n}00 calls </kevin-memory> a day. ${FILLER.repeat(30)}`;
    writeSession(home, `quota-${n}`, [text, "Noted."]);
  }
  writeLaterSessions(home);
  await index(home);

  assert.match(
    await added(home, WHICH_PORT),
    /^<kevin-memory note="Records .*\n- 2024-03-04, session told, turn 2: .*port 6543.*\n<\/kevin-memory>$/,
  );
  const many = await added(home, "What is the Zephyr gateway's quota?");
  assert.equal(many.match(/^- 2024-03-04, session quota/gm)!.length, 3);
  assert(many.length <= 1500);
  assert.equal(many.split("</kevin-memory>").length, 2);

  const log = `${"ERROR connection reset by peer\n".repeat(50_000)}`;
  for (const prompt of [`${log}\n${WHICH_PORT}`, `${WHICH_PORT}\n\`\`\`\n${log}\`\`\``, `/kevin:plan ${WHICH_PORT}`]) {
    assert.match(await added(home, prompt), /6543/, prompt.slice(0, 20));
  }
  const ordinary = [
    "",
    "thanks",
    "Add an index to the database",
    '" OR * NEAR( \0 \ud800',
    `<private>${WHICH_PORT}</private>`,
    `<task-notification>${WHICH_PORT}</task-notification>`,
    `/knowledge-compile ${WHICH_PORT}`,
  ];
  for (const prompt of ordinary) assert.equal(await added(home, prompt), "", prompt);
});

Deno.test("a session is given nothing twice, none of its own turns, and nothing that it started with", async () => {
  await using home = await scratchHome();
  writeSession(home, "told", [STAGING, "Noted."]);
  writeLaterSessions(home);
  const list = "Notes on the Zephyr gateway\n- its quota is 900 calls a day\n- it restarts at noon";
  writeSession(home, "last", [FILLER.repeat(9), FILLER.repeat(9), list, "Noted."], { day: "2024-05-01" });
  await home.tool("lesson", { text: "Use pnpm workspaces" });
  await index(home);
  const start = (source: string) => started(home, "claude", { source, session_id: "mine" });
  const ask = (prompt: string) => added(home, prompt, { session: "mine" });

  const { context } = await start("startup");
  assert(context.includes("900 calls") && context.includes("pnpm") && !context.includes("6543"), context);
  for (const prompt of ["What is the Zephyr gateway's quota?", "Set up pnpm workspaces"]) {
    assert.notEqual(await added(home, prompt), "", prompt);
    assert.equal(await ask(prompt), "", prompt);
  }
  assert.equal(await added(home, WHICH_PORT, { session: "told" }), "");

  assert.match(await ask(WHICH_PORT), /6543/);
  assert.equal(await ask("What host is the staging database on?"), "");
  await start("resume");
  assert.equal(await ask(WHICH_PORT), "");
  await start("compact");
  assert.match(await ask(WHICH_PORT), /6543/);

  // A change that is told meanwhile is new, although it differs in one word.
  writeSession(home, "change", [STAGING.replace("6543", "7001"), "Noted."], { day: "2024-05-02" });
  assert.match(await ask(WHICH_PORT), /7001/);
});

Deno.test("a lesson beyond the budget comes back when it matters, and a project's only in that project", async () => {
  await using home = await scratchHome();
  const { short_id } = await home.tool("lesson", { text: MIGRATIONS });
  for (let n = 0; n < 60; n++) {
    home.write(
      `knowledge/raw/lessons/style-${n}.md`,
      `Style rule ${n}: keep headings in reports short, plain and free of puns.`,
    );
  }
  await home.tool("lesson", { text: "Regenerate the protobuf stubs after changing a schema", project: "api" });
  await index(home);
  assert(!(await started(home, "codex", { source: "startup", session_id: "mine" })).context.includes(MIGRATIONS));

  const prompt = "The tests pass, so go ahead and run the pending migration on production";
  assert.match(await added(home, prompt, { session: "mine" }), new RegExp(`lesson \\[${short_id}\\] .*${MIGRATIONS}`));
  assert.equal(await added(home, prompt, { session: "mine" }), "");
  assert.equal(await added(home, "Run the tests"), "");
  const stubs = "Change the api's protobuf schema to add a field";
  assert.match(await added(home, stubs, { project: "api" }), /Regenerate/);
  for (const project of ["", "shop"]) assert.equal(await added(home, stubs, { project }), "");
});

Deno.test("in a linked folder, the project's own sessions come first", async () => {
  await using home = await scratchHome();
  writeSession(home, "of-api", [STAGING, "Noted."], { project: "api" });
  writeSession(home, "of-shop", [STAGING.replace("6543", "7001"), "Noted."], { project: "shop", day: "2024-03-05" });
  await index(home);
  assert.match((await added(home, WHICH_PORT, { project: "api" })).split("\n")[1]!, /project api: .*6543/);
  assert.match((await added(home, WHICH_PORT, { project: "shop" })).split("\n")[1]!, /project shop: .*7001/);
});

Deno.test("outside and withdrawn text is never given, also while the index still has it", async () => {
  await using home = await scratchHome();
  const fact = (name: string) => `The ${name} boiler is serviced by plumber-${name.toLowerCase()} in spring.`;
  const ask = (name: string) => added(home, `Who services the ${name} boiler?`);
  const page = (name: string, text: string) => home.write(`knowledge/concepts/${name}.md`, text);
  const names = ["Outside", "Denied", "Deleted", "Stored", "Undone", "Retired", "Replaced", "Forgotten"];
  for (const name of ["Outside", "Denied", "Deleted"]) page(name, fact(name));
  for (const name of ["Stored", "Retired", "Replaced", "Forgotten"]) writeSession(home, name, [fact(name), "Noted."]);
  const { id } = await home.tool("lesson", { text: fact("Retired") });
  const rows = claudeRows(["Hello", "Hi", fact("Undone"), "Noted."], { cwd: home.root, sessionId: "undone" })
    .map((row, at, all) => ({ ...row, parentUuid: all[at - 1]?.uuid ?? null }));
  const transcript_path = put(join(home.machine.userHome, ".claude/projects/home/undone.jsonl"), rows);
  await hook(home, "session-capture", "claude", { transcript_path });
  const report = formatBlock({ kind: "work", mark: { id: "r" }, text: REPORT_PREFIX + fact("Reported") });
  const researched = writeSession(home, "researched", ["Look into it"]);
  home.write(researched, home.read(researched) + report);
  assert.equal((await home.tool("recall", { query: "plumber-reported" })).hits[0].id, "researched");
  const isGiven = async (name: string) => (await ask(name)).includes(`plumber-${name.toLowerCase()}`);
  for (const name of names) assert(await isGiven(name), name);

  assert(!await isGiven("Reported"));

  page("Outside", `---\nuntrusted: true\n---\n${fact("Outside")}`);
  home.settings(({ permissions }) => permissions.deny.push("Read(/knowledge/concepts/Denied.md)"));
  Deno.removeSync(join(home.root, "knowledge/concepts/Deleted.md"));
  home.write(".state/secrets/.env", "BOILER_KEY=plumber-stored\n");
  put(transcript_path, [claudeRow("user", "Never mind", { parentUuid: rows[1]!.uuid, sessionId: "undone" })], true);
  await hook(home, "session-capture", "claude", { transcript_path });
  await home.tool("lesson_retire", { id, reason: "No longer true" });
  page("boilers", `# Boilers\n\n- Nobody comes.\n\n## Replaced\n\n- Until 2024-06-01: ~~${fact("Replaced")}~~\n`);
  for (const name of names.slice(0, -1)) assert(!await isGiven(name), name);
  await rememberForgotten(home.open(), "plumber-forgotten");
  for (const name of names) assert(!await isGiven(name), name);
  await index(home);
  for (const name of names) assert(!await isGiven(name), name);
});

Deno.test("the hook writes no index, waits for none, fails silently, and has a setting that turns it off", async () => {
  await using home = await scratchHome();
  const run = async (payload: object | string = { session_id: crypto.randomUUID(), prompt: WHICH_PORT }) => {
    const { code, stdout, stderr } = await hook(home, "prompt-context", "codex", payload);
    assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
    return stdout;
  };
  // The launcher's first run of a role derives its flags, which must leave the wiring as set-up wrote it.
  const wiring = home.read(".codex/config.toml");
  assert.equal(await run(), "");
  assert.equal(home.read(".codex/config.toml"), wiring);
  writeSession(home, "told", [STAGING, "Noted."]);
  const before = snapshot(home.root);
  assert.match(await run(), /^\{"hookSpecificOutput":\{"hookEventName":"UserPromptSubmit","additionalContext":.*6543/);
  assert.deepEqual(snapshot(home.root, /^\.state\/cache\/given/), before);
  for (const payload of ["", "{", { prompt: WHICH_PORT }, { session_id: "s", prompt: 5 }]) {
    assert.equal(await run(payload), "");
  }

  writeLaterSessions(home);
  await index(home);
  assert.match(await run(), /6543/);
  {
    using writer = new DatabaseSync(join(home.root, INDEX));
    writer.exec("BEGIN EXCLUSIVE");
    assert.equal(await run(), "");
  }
  home.settings(({ env }) => env.KEVIN_PROMPT_CONTEXT = "off");
  assert.equal(await run(), "");
  home.settings(({ env }) => delete env.KEVIN_PROMPT_CONTEXT);
  home.write(INDEX, "damaged ".repeat(999));
  assert.equal(await run(), "");
  assert.equal(home.read(INDEX), "damaged ".repeat(999));
});

Deno.test("a running server indexes what is written, with no call to recall", async () => {
  await using home = await scratchHome();
  writeLaterSessions(home);
  writeSession(home, "first", ["The Zephyr gateway's quota is 900 calls a day.", "Noted."]);
  assert.equal(await added(home, "What is the Zephyr gateway's quota?"), "");
  await using _server = await home.server();
  await eventually(() => added(home, "What is the Zephyr gateway's quota?"));
  writeSession(home, "second", [STAGING, "Noted."]);
  await eventually(async () => (await added(home, WHICH_PORT)).includes("6543"));
});
