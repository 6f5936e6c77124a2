import assert from "assert";
import { withDeadline } from "../../../home/deadline.ts";
import { workLeftSince } from "../../../home/left_work.ts";
import { withLock } from "../../../home/lock.ts";
import { writeSecret } from "../../../home/secrets.ts";
import { MAX_ALL_WATCHED } from "../../../home/working_set.ts";
import { knowledgeAtStart } from "../../../knowledge/at_start.ts";
import { onStart } from "../../../operations/session_start/hook.ts";
import { finishLeftWork } from "../../../operations/session_start/in_server.ts";
import { tasksAtStart } from "../../../tasks/at_start.ts";
import { claudeRows, codexMeta, codexRows, hook, hostSession, put, started, stored } from "../../sessions/samples.ts";
import { diskWork } from "../../support/disk_work.ts";
import { type ScratchHome, scratchHome } from "../../support/home.ts";
import { withVariables } from "../../support/variables.ts";

const MANY = MAX_ALL_WATCHED + 800;
/** A start that checked every file would look at more than `MANY`. */
const MOST_PATHS = 1000;
const SUMMARY = "projects/TASKS.md";

const taskPath = (n: number, folder = "archive/") => `projects/p/tasks/${folder}p-${1000 + n}-task.md`;
const task = (n: number, status: string, title = `Task ${n}`) =>
  `---\nid: p-${1000 + n}\ntitle: ${title}\nstatus: ${status}\nupdated: ${n < 10 ? 2020 : 2025}-01-01\n---\n`;
const lessonPath = (n: number) => `knowledge/raw/lessons/2025-01-01-${1000 + n}-rule.md`;
const lesson = (n: number) => `Rule ${n}: cap the retry loop at five attempts, and log each of them.\n`;

const settled = () => new Promise((resolve) => setTimeout(resolve, 60));
const starting = (home: ScratchHome) => ({
  home: home.open(),
  host: "claude",
  now: Temporal.Now.zonedDateTimeISO("UTC"),
});

/** Starts a session in this process, and counts what it asks of the disk. */
async function start(home: ScratchHome) {
  await settled();
  let result;
  const work = await diskWork(async () => result = await onStart(home.root, "claude", { folder: home.root }, []));
  return { ...result, ...work, summary: home.read(SUMMARY) };
}

async function checkAll(home: ScratchHome) {
  await settled();
  await finishLeftWork(home.open());
}

async function untilServerIsDone(home: ScratchHome) {
  await using _server = await home.server();
  for (let waited = 0; workLeftSince(home.open()); waited++) {
    assert(waited < 1000, "The server has not finished.");
    await settled();
  }
}

async function promptContext(home: ScratchHome, session_id: string) {
  return (await hook(home, "prompt-context", "claude", { session_id, prompt: "Hi" })).stdout;
}

Deno.test("a start among thousands of tasks", async (t) => {
  await using home = await scratchHome();
  for (let n = 0; n < MANY; n++) home.write(taskPath(n), task(n, "done"));
  home.write(taskPath(MANY, ""), task(MANY, "open", "Water the basil"));

  await t.step("reads the open ones first, and says so if it runs out of time", async () => {
    const { context } = await withDeadline(0, () => tasksAtStart(starting(home)));
    assert.match(context!, /no time to read \d+ task files.*task_query/);
    assert.match(home.read(SUMMARY), /Water the basil/);
    assert(workLeftSince(home.open()));
    await checkAll(home);
  });

  await t.step("looks at few files, and sees a task that is edited, added, closed or broken", async () => {
    const changes = [
      [() => {}, /Water the basil/],
      [() => home.write(taskPath(MANY, ""), task(MANY, "open", "Water the thyme")), /1 open task[^]*the thyme/],
      [() => home.write(taskPath(MANY + 1), task(MANY + 1, "open", "Filed wrongly")), /2 open[^]*Filed wrongly/],
      [() => home.tool("task_update", { id: `p-${1000 + MANY}`, status: "done" }), /1 open task/],
      [() => home.write(taskPath(MANY + 1), "---\nid: [\n---\n"), /0 open[^]*Cannot be read \(1\)/],
      [() => Deno.removeSync(`${home.root}/${taskPath(MANY + 1)}`), /No open tasks/],
    ] as const;
    for (const [change, expected] of changes) {
      await change();
      const { summary, paths, bytes } = await start(home);
      assert.match(summary, expected);
      assert(paths < MOST_PATHS && bytes < 300_000, `${expected}: ${paths} paths and ${bytes} bytes`);
    }
  });

  await t.step("sees an old task that Kevin has reopened, or an editor has replaced", async () => {
    await home.tool("task_update", { id: "p-1001", status: "open" });
    assert.match((await start(home)).summary, /Task 1\b/);
    home.write(`${taskPath(2)}~`, task(2, "open"));
    Deno.renameSync(`${home.root}/${taskPath(2)}~`, `${home.root}/${taskPath(2)}`);
    const { summary, context } = await start(home);
    assert.match(summary, /Task 2\b/);
    assert.doesNotMatch(context, /last checked/);
  });

  await t.step("says what it has not checked, and the server tells the session of an edit in place", async () => {
    home.write(taskPath(3), task(3, "open"));
    assert.match((await started(home, "claude", { session_id: "a" })).context, /finished tasks were last checked at/);
    await untilServerIsDone(home);
    assert.match(home.read(SUMMARY), /Task 3\b/);
    assert.match(await promptContext(home, "a"), /reopened a finished task/);
    assert.equal(await promptContext(home, "a"), "");
    await started(home, "claude", { session_id: "b" });
    assert.match(home.read(SUMMARY), /Task 3\b/);
    assert.equal(await promptContext(home, "b"), "");
  });

  await t.step("checks everything itself when no server has", async () => {
    home.write(taskPath(4), task(4, "open"));
    home.write(".state/cache/left-for-server.json", JSON.stringify({ since: Date.now() - 11 * 60_000 }));
    assert.match((await start(home)).summary, /Task 4\b/);
  });
});

Deno.test("a start among thousands of lessons", async (t) => {
  await using home = await scratchHome();
  for (let n = 0; n < MANY; n++) home.write(lessonPath(n), lesson(n));
  const older = (context: string) =>
    Number(/(\d+) older lessons left out/.exec(context)![1]) + context.match(/^- Rule/gm)!.length;

  await t.step("reads the newest first, and says so if it runs out of time", async () => {
    const { context } = await withDeadline(0, () => knowledgeAtStart({ ...starting(home), isPreview: true }));
    assert.match(context!, new RegExp(`Rule ${MANY - 1}:[^]*no time to read \\d+ lessons`));
    await checkAll(home);
  });

  await t.step("shows each unseen one once, and mostly without a full check", async () => {
    const [shown, quick] = [[] as string[], [] as boolean[]];
    for (let starts = 0; shown.length < MANY; starts++) {
      assert(starts < 40);
      const { banner, context, paths } = await start(home);
      assert.match(banner, new RegExp(`\\b${MANY - shown.length} new or changed`));
      assert.equal(older(context), MANY);
      shown.push(...banner.match(/Rule \d+/g));
      quick.push(paths < MOST_PATHS);
    }
    assert.equal(new Set(shown).size, MANY);
    assert(quick.filter(Boolean).length > quick.length / 2, String(quick));
    await checkAll(home);
  });

  await t.step("sees a new lesson and a pin by Kevin together, and looks at few files", async () => {
    await home.json(["lessons", "pin", lessonPath(5)]);
    await home.tool("lesson", { text: "Never use tabs" });
    const { context, banner, paths } = await start(home);
    assert.match(context, /Rule 5:.*pinned\]\n- Never use tabs/);
    assert.match(banner, /2 new or changed/);
    assert(paths < MOST_PATHS, `${paths} paths`);
  });

  await t.step("says what it has not checked, and the server tells the session of a pin in place", async () => {
    home.write(lessonPath(6), `---\npinned: true\n---\n${lesson(6)}`);
    assert.match((await start(home)).context, /older lessons were last checked at/);
    await checkAll(home);
    assert.match(await promptContext(home, "a"), /pinned an old lesson/);
    const { context, banner } = await start(home);
    for (const text of [context, banner]) assert.match(text, /Rule 6:.*pinned/);
  });
});

Deno.test("among thousands of transcripts a start finds the new ones, and the server an old one that grew", async () => {
  await using home = await scratchHome();
  const codex = `${home.machine.userHome}/.codex/sessions`;
  const old = hostSession(home, "claude", "old", ["Old", "Talk"]);
  for (let n = 0; n < 1200; n++) {
    hostSession(home, "claude", `empty-${n}`, [""]);
    put(`${codex}/2025/${10 + n % 3}/${10 + n % 19}/rollout-${n}.jsonl`, [codexMeta(`other-${n}`, "/elsewhere")]);
  }
  await new Promise((resolve) => setTimeout(resolve, 2100));
  await withVariables({ HOME: home.machine.userHome }, async () => {
    await checkAll(home);
    hostSession(home, "claude", "killed", ["Killed", "Early"]);
    put(`${codex}/2026/01/01/rollout-new.jsonl`, [codexMeta("new", home.root), ...codexRows(["New", "Year"])]);
    put(old, claudeRows(["Resumed"], { sessionId: "old" }), true);
    const { context, paths } = await start(home);
    assert.match(context, /Killed[^]*New|New[^]*Killed/);
    assert(paths < MOST_PATHS, `${paths} paths`);
    assert(workLeftSince(home.open()));
    await checkAll(home);
    assert.deepEqual(stored(home.open()), {
      old: ["Old", "Talk", "Resumed"],
      killed: ["Killed", "Early"],
      new: ["New", "Year"],
    });
  });
});

Deno.test("while the sessions' lock is held, both hooks give up, and the server then stores the turns once", async () => {
  await using home = await scratchHome();
  const transcript_path = hostSession(home, "claude", "one", ["Basil", "Water it"]);
  await withLock(home.open(), "sessions", async () => {
    const [{ context, banner }, { code, stderr }] = await Promise.all([
      started(home),
      hook(home, "session-capture", "claude", { transcript_path, session_id: "one" }),
    ]);
    assert.match(context, /still being captured/);
    assert.match(banner, /still catching up/);
    assert.doesNotMatch(banner, /Failed/);
    assert.equal(code, 0);
    assert.match(stderr, /ran out of time/);
  });
  await untilServerIsDone(home);
  assert.deepEqual(stored(home.open()), { one: ["Basil", "Water it"] });
});

Deno.test("a text that earlier starts found clean is redacted once it holds a stored secret", async () => {
  await using home = await scratchHome();
  home.write("SOUL.md", "The shop is plum-kumquat-4417.\n");
  for (const _ of [1, 2]) assert.match((await started(home, "codex")).context, /plum-kumquat/);
  await writeSecret(home.open(), "SHOP_KEY", "plum-kumquat-4417");
  for (const _ of [1, 2]) assert.match((await started(home, "codex")).context, /The shop is \[redacted\]/);
});
