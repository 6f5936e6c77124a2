import assert from "assert";
import { OutOfTime, withDeadline } from "../../home/deadline.ts";
import { rememberForgotten } from "../../home/redaction/forgotten.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { formatHeader } from "../../sessions/format.ts";
import { diskWork } from "../support/disk_work.ts";
import { claudeRow, claudeRows, codexMeta, codexRows, minimalHome, put, stored } from "./samples.ts";

const LONG = Array.from({ length: 1200 }, (_, n) => `Turn ${n}. ${"The basil wants water. ".repeat(60)}`.trim());
const ago = (seconds = 0) => ({ timestamp: new Date(Date.now() - seconds * 1000).toISOString() });

const FORMATS = {
  claude: { opening: [], rows: (texts: string[]) => claudeRows(texts, { sessionId: "long" }) },
  codex: { opening: [codexMeta("long")], rows: codexRows },
};

for (const [host, { opening, rows }] of Object.entries(FORMATS)) {
  Deno.test(`one more turn of a long ${host} session is captured from its end alone`, async () => {
    using home = minimalHome();
    const path = home.put("long", [...opening, ...rows(LONG)]);
    const hint = (await home.capture(path)).path;
    const expected = [...LONG];
    for (const turn of [1, 2, 3]) {
      expected.push(`Question ${turn}`, `Answer ${turn}`);
      home.put("long", rows(expected.slice(-2)).map((row) => ({ ...row, ...ago() })), true);
      const { bytes } = await diskWork(() => home.capture(path, { hint }));
      if (turn > 1) assert(bytes < 400_000, `It read ${bytes} bytes of a session of 1.7 MB.`);
    }
    assert.deepEqual(stored(home).long, expected);
  });
}

Deno.test("a long session keeps each turn and title once, through early replies, repeated rows and hand edits", async () => {
  using home = minimalHome();
  const first = claudeRows(LONG, { sessionId: "long" });
  const title = { type: "custom-title", customTitle: "Basil", sessionId: "long" };
  const path = home.put("long", [...first, title]);
  const hint = (await home.capture(path)).path!;
  const add = async (rows: object[], reply?: string) => {
    await home.capture(home.put("long", rows, true), { hint, reply, isLastTry: true });
  };
  await add(claudeRows(["One", "Two"], ago()));
  await add([], "Three, which the transcript lacks");
  await add([claudeRow("user", "Asked", ago())]);
  await add([claudeRow("assistant", "Three, which the transcript lacks", ago())], "Three, which the transcript lacks");
  await add([{ ...first[0], isRepeated: true }, title, ...claudeRows(["Four", "Five"], ago())]);
  const ending = ["One", "Two", "Asked", "Three, which the transcript lacks", "Four", "Five"];
  assert.deepEqual(stored(home).long, [...LONG, ...ending]);
  const text = Deno.readTextFileSync(`${home.root}/${hint}`);
  assert.equal(text.match(/Session named: Basil/g)?.length, 1);
  put(`${home.root}/${hint}`, text.slice(0, text.lastIndexOf("\n## User")));
  await add([]);
  assert.deepEqual(stored(home).long, [...LONG, ...ending]);
});

Deno.test("the first capture of a new session reads neither the old sessions nor a long one that is running", async () => {
  using home = minimalHome();
  for (let day = 0; day < 400; day++) {
    const started = new Date(Date.UTC(2024, 0, day, 9)).toISOString();
    const header = formatHeader({ id: `old-${day}`, host: "claude", started, cwd: "/" });
    put(`${home.root}/knowledge/raw/sessions/${started.slice(0, 10)}/0900-claude-old-${day}.md`, header);
  }
  await home.capture(home.put("long", claudeRows(LONG, { sessionId: "long", ...ago(3600) })));
  const path = home.put("new", claudeRows(["Hello", "Hi"], { sessionId: "new", ...ago() }));
  const { paths, bytes } = await diskWork(() => home.capture(path));
  assert(paths < 60 && bytes < 400_000, `It looked at ${paths} paths and read ${bytes} bytes.`);
  assert.deepEqual(stored(home).new, ["Hello", "Hi"]);
});

Deno.test("fresh turns are stored once: in a fork captured first or last, and in an old session's second file", async () => {
  for (const order of [["parent", "fork"], ["fork", "parent"]] as const) {
    using home = minimalHome();
    const shared = claudeRows(LONG.slice(0, 400), ago(5));
    const rows = { parent: shared, fork: [...shared, ...claudeRows(["Own", "Turn"], ago())] };
    for (const id of order) await home.capture(home.put(id, rows[id].map((row) => ({ ...row, sessionId: id }))));
    assert.equal(Object.values(stored(home)).flat().length, 402);
  }
  using home = minimalHome();
  const { path } = await home.capture(home.put("first", claudeRows(["Old", "Talk"], { sessionId: "same" })));
  const second = home.put("second", claudeRows(["New", "Words"], { sessionId: "same", ...ago() }));
  assert.equal((await home.capture(second)).path, path);
});

Deno.test("a capture that stops at its deadline goes on from there, with no turn lost or doubled", async () => {
  using home = minimalHome();
  const path = home.put("long", claudeRows(LONG, { sessionId: "long" }));
  let stops = 0;
  while (!await withDeadline(0, () => home.capture(path)).catch((error) => assert(error instanceof OutOfTime))) {
    assert(++stops < 100, "It makes no progress.");
  }
  assert(stops > 3);
  assert.deepEqual(stored(home).long, LONG);
});

Deno.test("many forgotten strings are read from one file, and damage to that file unblocks none", async () => {
  using home = minimalHome();
  for (let n = 0; n < 30; n++) await rememberForgotten(home, `${n} Acacia Avenue, flat ${n}`);
  const cache = `${home.root}/.state/cache/forgotten.json`;
  // A process keeps the records of the last home that it loaded.
  const load = async () => {
    using other = minimalHome();
    await rememberForgotten(other, "Something else");
    await loadRedactor(other, "show");
    let redact;
    const { paths } = await diskWork(async () => redact = await loadRedactor(home, "show"));
    assert.equal(await redact("At 7 acacia avenue, flat 7."), "At [forgotten].");
    return paths;
  };
  assert(await load() > 30);
  assert(await load() < 15);
  put(cache, Deno.readTextFileSync(cache).replace(/any (\d+) \d+/g, "any $1 1"));
  assert(await load() > 30);
});
