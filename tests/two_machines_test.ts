/** One home on two machines, which meet only in a bare repository. Everything goes through real commands. @module */
import assert from "assert";
import { join } from "path";
import { page } from "./knowledge/material.ts";
import { claudeRows, codexRows, hook, hostSession, put, started } from "./sessions/samples.ts";
import { filesHolding, homeAt, KEVIN, type ScratchHome, scratchHome } from "./support/home.ts";
import { scratchMachine } from "./support/machine.ts";
import { testNeeding } from "./support/needs.ts";

const DIARY = "knowledge/concepts/diary.md";

async function git({ machine, root }: Pick<ScratchHome, "machine" | "root">, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await machine.run(["git", ...args], { cwd: root });
  assert.equal(code, 0, `git ${args.join(" ")}: ${stdout}${stderr}`);
  return stdout;
}

async function commit(home: ScratchHome): Promise<void> {
  await git(home, "add", "-A");
  await git(home, "commit", "-m", "Work");
}

/** Both commit, and `second` joins the two histories. */
async function exchange(first: ScratchHome, second: ScratchHome, how: "--rebase" | "--no-rebase"): Promise<void> {
  await Promise.all([commit(first), commit(second)]);
  await git(first, "push");
  await git(second, "pull", how, "--no-edit");
  await git(second, "push");
  await git(first, "pull", "--ff-only");
}

async function capture(home: ScratchHome, host: string, id: string, transcript_path: string): Promise<string> {
  assert.equal((await hook(home, "session-capture", host, { session_id: id, transcript_path })).stderr, "");
  return transcript_path;
}

const talk = (home: ScratchHome, host: string, id: string, texts: string[]) =>
  capture(home, host, id, hostSession(home, host, id, texts));

/** Compiles all that is pending into one page that both machines write, and gives the facts that it was shown. */
async function compileAll(home: ScratchHome): Promise<string[]> {
  await using server = await home.server();
  const shown: string[] = [];
  for (let next; (next = await server.tool("compile_next")).item;) {
    const facts: string[] = next.material.match(/(?<=^> .*)\bfact\w+/gm) ?? [];
    const pages = [{ path: DIARY, edits: facts.map((fact) => ({ old: "", new: `- ${fact}` })) }];
    const isKept = next.kind === "own" && facts.length > 0;
    await server.tool("compile_write", { item: next.item, ...isKept ? { pages } : { skip: "Nothing to add." } });
    shown.push(...facts);
  }
  return shown.sort();
}

/** A day on one machine: a session on each host, a lesson, a note, a task and a report, then a compile. */
async function work(home: ScratchHome, name: string): Promise<void> {
  await talk(home, "claude", `claude-${name}`, [`Remember factclaude${name}.`, "Line one\r\nline two."]);
  await talk(home, "codex", `codex-${name}`, [`Remember factcodex${name}.`, "Noted."]);
  await home.json(["lesson", `Always mind factlesson${name}`]);
  await home.json(["capture", `A note of factnote${name}`]);
  await home.json([
    "task",
    "create",
    "--project",
    "garden",
    "--title",
    `Water ${name}`,
    "--description",
    `facttask${name}`,
  ]);
  await home.json(["report", "write", "--title", "Evening", "--body", `All of factreport${name}`]);
  assert.deepEqual(await compileAll(home), ["claude", "codex", "lesson", "note"].map((kind) => `fact${kind}${name}`));
}

async function assertHas(home: ScratchHome, name: string): Promise<void> {
  assert.match((await started(home)).context, new RegExp(`Always mind factlesson${name}`));
  await using server = await home.server();
  const kinds = { claude: "session", codex: "session", lesson: "lesson", note: "note", task: "task", report: "report" };
  for (const [source, kind] of Object.entries(kinds)) {
    const { hits } = await server.tool("recall", { query: `fact${source}${name}`, kind });
    assert.equal(hits.length, 1, `fact${source}${name}: ${JSON.stringify(hits)}`);
  }
  const { turns } = await server.tool("session_get", { id: `claude-${name}` });
  assert.deepEqual(turns.map(({ text }) => text), [`Remember factclaude${name}.`, "Line one\r\nline two."]);
  for (const source of ["claude", "codex", "note"]) {
    assert.equal(home.read(DIARY).split(new RegExp(`^- fact${source}${name}\\s`, "m")).length, 2, home.read(DIARY));
  }
  assert.equal((await server.tool("compile_status")).pending.total, 0);
  const { errors, problems } = await server.tool("knowledge_lint");
  assert.equal(errors, 0, JSON.stringify(problems));
}

async function recalled(home: ScratchHome, query: string): Promise<string[]> {
  return (await home.json(["recall", query])).hits.map(({ path }: { path: string }) => path);
}

testNeeding(["git"], "two machines share a home", async (t) => {
  await using one = await scratchHome();
  await using other = await scratchMachine();
  const two = homeAt(other, join(other.userHome, "Mes agents/kévin"));
  // With no zone in USER.md each machine uses its own, and these two are never on the same day.
  one.write("USER.md", one.read("USER.md").replace(/^.*Time zone.*\n/m, ""));
  one.machine.env.TZ = "Pacific/Kiritimati";
  other.env.TZ = "Pacific/Pago_Pago";
  const remote = join(one.machine.root, "remote.git");
  const both = <T>(step: (home: ScratchHome) => Promise<T>) => Promise.all([one, two].map(step));

  await t.step("init wires a fresh clone with CRLF line ends, and leaves git with nothing to commit", async () => {
    one.write(DIARY, page("Diary", "Seen:").content);
    await commit(one);
    await git(one, "init", "--bare", remote);
    await git(one, "remote", "add", "origin", remote);
    await git(one, "push", "-u", "origin", "HEAD");
    await git({ machine: other, root: other.userHome }, "clone", "-c", "core.autocrlf=true", remote, two.root);
    assert(two.read("AGENTS.md").includes("\r\n"));
    const { code, stderr } = await other.run([KEVIN, "init", two.root, "--yes", "--with", "claude,codex"]);
    assert.equal(code, 0, stderr);
    assert(two.read(".codex/hooks.json").includes("session-capture"));
    assert.doesNotMatch((await started(two)).banner, /stale|Failed/);
    assert.equal(await git(two, "status", "--porcelain"), "");
  });

  for (const [round, how, first, second] of [["a", "--no-rebase", one, two], ["b", "--rebase", two, one]] as const) {
    await t.step(`a day's work on each joins with pull ${how}, with nothing lost or compiled twice`, async () => {
      await Promise.all([work(one, `${round}1`), work(two, `${round}2`)]);
      await exchange(first, second, how);
      await Promise.all([assertHas(one, `${round}2`), assertHas(two, `${round}1`)]);
      assert.deepEqual(await both((home) => git(home, "status", "--porcelain")), ["", ""]);
    });
  }

  await t.step("one transcript that both machines have is one session, and is compiled once", async () => {
    const rows = claudeRows(["Of factboth.", "Yes.", "Of factlater.", "Yes."], { sessionId: "both", cwd: one.root });
    await one.json(["import", put(join(one.machine.root, "both.jsonl"), rows.slice(0, 2))]);
    assert.deepEqual(await compileAll(one), ["factboth"]);
    await two.json(["import", put(join(other.root, "both.jsonl"), rows)]);
    await exchange(one, two, "--no-rebase");
    assert.deepEqual(await compileAll(one), ["factlater"]);
    await both(async (home) => {
      assert.equal((await home.json(["sessions", "list"])).filter(({ id }) => id === "both").length, 1);
      assert.equal((await home.json(["sessions", "show", "both"])).turns.length, 4);
      assert.equal((await recalled(home, "factboth")).filter((path) => path.includes("/sessions/")).length, 1);
    });
  });

  await t.step("a session goes on in a file that git has given CRLF line ends", async () => {
    const transcript = await talk(two, "codex", "long", ["First.", "Yes."]);
    await exchange(one, two, "--rebase");
    const { path } = (await two.json(["sessions", "list"])).find(({ id }) => id === "long");
    Deno.removeSync(join(two.root, path));
    await git(two, "checkout", "--", path);
    assert(two.read(path).includes("\r\n"));
    await capture(two, "codex", "long", put(transcript, codexRows(["Second.", "Yes."]), true));
    assert.deepEqual(two.read(path).match(/^> \w+/gm), ["> First", "> Yes", "> Second", "> Yes"]);
  });

  await t.step("tasks that got one id are all kept, and each has its own since the pull", async () => {
    const { tasks } = await two.json(["task", "query"]);
    assert.deepEqual(tasks.map(({ id }) => id).sort(), ["ga-001", "ga-002", "ga-003", "ga-004"]);
  });

  await t.step("what one machine forgets is gone from the other once it has pulled, and stays gone", async () => {
    const transcript = await talk(two, "claude", "regret", ["Of factregret.", "Yes."]);
    await talk(two, "codex", "address", ["I live at factelmstreet now.", "Yes."]);
    await compileAll(two);
    await one.json(["capture", "Something else"]);
    await exchange(one, two, "--no-rebase");
    assert.notDeepEqual(await recalled(two, "factregret factelmstreet"), []);

    await one.json(["forget", "regret", "--yes"]);
    await one.json(["forget", "--yes"], { stdin: "factelmstreet" });
    await two.json(["capture", "Another thing"]);
    await exchange(one, two, "--rebase");
    await two.json(["import", transcript]);
    await talk(two, "claude", "again", ["Still at factelmstreet.", "Yes."]);
    assert.doesNotMatch((await started(two)).context, /factregret|factelmstreet/);
    assert.deepEqual(await recalled(two, "factregret factelmstreet"), []);
    assert.deepEqual(await compileAll(two), []);
    for (const text of ["factregret", "factelmstreet"]) {
      assert.deepEqual(filesHolding(two.root, text), []);
    }
  });
});
