import assert from "assert";
import { dirname } from "path";
import { importTranscripts, planPaths } from "../../../operations/import/transcripts.ts";
import { claudeRows, FIXTURES, hostSession, minimalHome, put, stored } from "../../sessions/samples.ts";
import { filesHolding, scratchHome, snapshot } from "../../support/home.ts";

Deno.test("a folder of both hosts' transcripts is imported once, listed and shown", async () => {
  await using home = await scratchHome();
  const first = await home.json(["import", FIXTURES]);
  assert.deepEqual([first.transcripts, first.sessions, first.errors, first.warnings], [17, 16, [], []]);
  const before = snapshot(`${home.root}/knowledge/raw`);
  assert.equal((await home.kevin(["import", FIXTURES])).stdout, "Read 17 transcripts: nothing new.\n");
  assert.deepEqual(snapshot(`${home.root}/knowledge/raw`), before);
  const listed = await home.json(["sessions", "list"]);
  assert.equal(listed.length, 16);
  assert.deepEqual([listed[0].host, listed[0].started], ["codex", "2026-12-31T13:38:03+00:00"]);
  const fork = await home.json(["sessions", "show", "00000005"]);
  assert.deepEqual([fork.id, fork.host], ["00000005-0000-4000-8000-000000000005", "claude"]);
  assert.deepEqual(fork.turns.map(({ role, text }: never) => [role, text]), [["user", "And after that?"], [
    "assistant",
    "Beans.",
  ]]);
  const unknown = await home.kevin(["sessions", "show", "nothing"]);
  assert.deepEqual([unknown.code, /No session has the id "nothing"/.test(unknown.stderr)], [1, true]);
});

Deno.test("import takes this home's sessions by default, and another project's only once that is agreed", async () => {
  await using home = await scratchHome();
  const project = `${home.machine.userHome}/old project`;
  for (const host of ["claude", "codex"]) {
    hostSession(home, host, `own-${host}`, ["a"]);
    hostSession(home, host, `old-${host}`, ["b"], project);
  }
  const ids = () => Object.keys(stored(home.open())).sort();
  await home.json(["import"]);
  const unasked = await home.kevin(["import", "--project", project]);
  assert.equal(unasked.code, 2);
  assert.match(unasked.stdout, /Claude Code: 1 transcript, 2026-03-01\n {2}Codex: 1 transcript/);
  await home.json(["import", "--project", project, "--dry-run", "--yes"]);
  assert.deepEqual(ids(), ["own-claude", "own-codex"]);
  await home.json(["import", "--project", "~/old project", "--yes"]);
  assert.deepEqual(ids(), ["old-claude", "old-codex", "own-claude", "own-codex"]);
});

Deno.test("auto-memory notes come in with a project, once and only when agreed", async () => {
  await using home = await scratchHome();
  const project = `${home.machine.userHome}/app`;
  put(`${dirname(hostSession(home, "claude", "s", ["a"], project))}/memory/tabs.md`, "Ada indents with tabs.\n");
  const args = ["import", "--project", project, "--auto-memory"];
  const unasked = await home.kevin(args);
  assert.deepEqual([unasked.code, /1 new note/.test(unasked.stdout), filesHolding(home.root, "Ada indents")], [
    2,
    true,
    [],
  ]);
  const { notes, sessions } = await home.json([...args, "--yes"]);
  assert.deepEqual([notes.length, sessions], [1, 1]);
  assert.match(home.read(notes[0]), /Ada indents with tabs/);
  assert.deepEqual((await home.json([...args, "--yes"])).notes, []);
});

Deno.test("an import reports its progress from none to all", async () => {
  using home = minimalHome();
  const steps: string[] = [];
  const plan = planPaths(["a", "b"].map((name) => home.put(name, claudeRows([name]))));
  await importTranscripts(home, plan, (done, total) => steps.push(`${done}/${total}`));
  assert.deepEqual(steps, ["0/2", "1/2", "2/2"]);
});

Deno.test("import names each file that it cannot read, and takes the others", async () => {
  await using home = await scratchHome();
  const at = (name: string) => `${home.machine.root}/in/${name}`;
  const files = [put(at("notes.txt"), "Hello"), put(at("r.jsonl.zst"), "x"), put(at("s.jsonl"), claudeRows(["a"]))];
  const missing = await home.kevin(["import", files[2]!, at("gone")]);
  assert.deepEqual([missing.code, /gone: it does not exist/.test(missing.stderr), stored(home.open())], [1, true, {}]);
  const { code, stdout } = await home.kevin(["import", ...files]);
  assert.equal(code, 1);
  assert.match(
    stdout,
    /notes\.txt: it is not a Claude Code, .* transcript.*\n.*not a whole zstd file.*\n.*1 new turn in 1 session/,
  );
});
