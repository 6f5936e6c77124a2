import assert from "assert";
import { join } from "path";
import { readLibrary } from "../../dashboard/library/library.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { openSource, readSource } from "../../knowledge/compile/sources.ts";
import { onPrompt } from "../../operations/prompt_context/hook.ts";
import { withCurrentIndex } from "../../recall/mod.ts";
import { type Block, formatBlock, formatHeader } from "../../sessions/format.ts";
import { sessionPath } from "../../sessions/names.ts";
import { readSession } from "../../sessions/read.ts";
import { compile } from "../knowledge/material.ts";
import { type ScratchHome, scratchHome } from "../support/home.ts";
import { aMinuteLater, FILLER, writeSession } from "./sample.ts";

const HEADER = { id: "long", host: "claude", started: "2024-03-04T09:30:00+00:00", cwd: "/srv/app" };
const PATH = sessionPath(HEADER);
const idOf = (turn: number) => fingerprint(`turn ${turn}`);

/** No sentence repeats, since compiling would leave it out. */
const prose = (turn: number, sentences: number) =>
  Array.from({ length: sentences }, (_, at) => FILLER.replace("here", `at ${turn} ${at}`)).join("");

/** Each turn has a word of its own, and its day moves on every 20 turns. */
function turnBlock(turn: number, text = prose(turn, turn % 2 ? 60 : 1), mark = {}): Block {
  const time = `${Temporal.PlainDate.from("2024-03-04").add({ days: Math.floor(turn / 20) })}T09:30:00+00:00`;
  return { kind: turn % 2 ? "assistant" : "user", mark: { id: idOf(turn), ...mark }, time, text: `k${turn}x ${text}` };
}

function writeLong(home: ScratchHome, turns: number): void {
  home.write(
    PATH,
    formatHeader(HEADER) + Array.from({ length: turns }, (_, at) => formatBlock(turnBlock(at))).join(""),
  );
}

function append(home: ScratchHome, ...blocks: Block[]): void {
  Deno.writeTextFileSync(join(home.root, PATH), blocks.map(formatBlock).join(""), { append: true });
}

/** Runs `work` with no cache, and then puts the cache back. */
async function fromNothing<T>(home: ScratchHome, work: () => Promise<T>): Promise<T> {
  const [cache, aside] = [join(home.root, ".state/cache"), join(home.machine.root, "cache")];
  Deno.renameSync(cache, aside);
  const result = await work();
  Deno.removeSync(cache, { recursive: true });
  Deno.renameSync(aside, cache);
  return result;
}

/** The ways in which a session's file changes. Each returns the turns to look for afterwards. */
function changesTo(home: ScratchHome, below: (count: number) => number, turns: number) {
  let extras = 0;
  const extraId = () => fingerprint(`extra ${extras++}`);
  const edit = (change: (text: string) => string) => home.write(PATH, change(home.read(PATH)));
  const rewind = (field: string, undone: number[]) => {
    append(home, { kind: "rewind", mark: { id: extraId(), [field]: undone.map(idOf).join() }, text: "some turns" });
    append(home, { kind: "work", mark: { id: extraId() }, text: `changed \`projects/p${extras}/a.ts\`` });
    return undone;
  };
  const last = (count: number) => Array.from({ length: count }, (_, at) => turns - count + at);
  const aRun = (start = turns - 4 - below(60)) => [start, start + 1, start + 2];
  let undone: number[] = [];
  return [
    () => (append(home, ...Array.from({ length: 2 + below(40) }, () => turnBlock(turns++))), last(2)),
    () => (append(home, turnBlock(turns += turns % 2, "Which port was it?")), [turns++]),
    () => rewind("undone", undone = last(1 + below(50))),
    () => rewind("undone", undone = aRun()),
    () => rewind("restored", undone),
    () => {
      const early = turns += 1 - turns % 2;
      append(home, turnBlock(early, undefined, { early: "1" }), turnBlock(early + 1, FILLER.repeat(1000)));
      append(home, turnBlock(early + 3), { kind: "mark", mark: { id: extraId(), confirms: idOf(early) } });
      turns += 4;
      return [early];
    },
    () => (append(home, { kind: "title", mark: { id: extraId(), named: "1" }, text: `Name ${extras}` }), last(1)),
    // A merge repeats blocks.
    (run = aRun()) => (append(home, ...run.map((turn) => turnBlock(turn))), run),
    (turn = below(turns)) => (edit((text) => text.replace(`k${turn}x`, `k${turn}y`)), [turn]),
    (turn = below(turns)) => (edit((text) => text.replace(`k${turn}x`, `k${turn}x für später\n> k${turn}y`)), [turn]),
    (turn = below(turns)) => (edit((text) => text.replace(`${idOf(turn)} -->`, `$&\nA note on k${turn}y.`)), [turn]),
    (turn = below(turns)) => (edit((text) => text.replace(RegExp(`> k${turn}x.*\\r?\\n.*`), "")), [turn, turn + 1]),
    () => (edit((text) => text.replace(/\r?\n/g, "\r\n")), aRun()),
    async (turn = 100 + below(50)) => {
      await home.json(["forget", "--yes"], { stdin: `k${turn}x Nothing of note` });
      assert(!home.read(PATH).includes(`k${turn}x Nothing of note`));
      return [turn];
    },
    async () => (await compile(home), aRun(0)),
    async () => (await compile(home), await compile(home), aRun(0)),
  ];
}

for (const start of [1, 2]) {
  Deno.test(`after any changes, a long session gives what a rebuild gives (seed ${start})`, async () => {
    await using home = await scratchHome();
    let seed = start;
    const below = (count: number) => (seed = seed * 48_271 % 2_147_483_647) % count;
    writeLong(home, 200);
    const changes = changesTo(home, below, 200);
    const everything = async (turns: number[]) => ({
      hits: await Array.fromAsync(
        turns.flatMap((turn) => [`k${turn}x`, `k${turn}y`]),
        (query) => home.tool("recall", { query }),
      ),
      entries: await withCurrentIndex(
        home.open(),
        {},
        ({ index }) => JSON.stringify([...index.catalogue.entries.values()].find(({ parts }) => parts)),
      ).then((entry) => entry.replace(/"stamp":\d+/, "")),
      status: await home.tool("compile_status"),
    });
    await everything([0]);
    let [mostParts, library] = [0, await readLibrary(home.open())];
    for (const [step, change] of changes.map((one) => [below(99), one] as const).sort(([a], [b]) => a - b).entries()) {
      const turns = [...(await change[1]()).slice(0, 2), below(200)];
      assert.deepEqual(await everything(turns), await fromNothing(home, () => everything(turns)), `step ${step}`);
      const { parts } = openSource(home.open(), PATH);
      assert.deepEqual(parts.flatMap(({ units }) => units()), readSource(home.open(), PATH).units, `step ${step}`);
      library = await readLibrary(home.open(), library);
      const whole = readSession(home.open(), PATH)!;
      const { title, turns: count } = library.sessions.all[0]!.summary!;
      assert.equal(count, whole.turns.length);
      assert(title.startsWith(whole.title ?? "k0"), title);
      mostParts = Math.max(mostParts, parts.length);
    }
    assert(mostParts > 5);
  });
}

/** How many bytes `work` reads from files, and how many it decodes as text. SQLite's own reads are not among them. */
async function bytesUsed(work: () => Promise<unknown>): Promise<{ read: number; decoded: number }> {
  const used = { read: 0, decoded: 0 };
  const [{ readSync }, { decode }, { readFileSync }] = [Deno.FsFile.prototype, TextDecoder.prototype, Deno];
  Deno.FsFile.prototype.readSync = function (bytes) {
    const count = readSync.call(this, bytes);
    return (used.read += count ?? 0, count);
  };
  Deno.readFileSync = (path) => {
    const bytes = readFileSync(path);
    return (used.read += bytes.length, bytes);
  };
  TextDecoder.prototype.decode = function (bytes, options) {
    return (used.decoded += bytes?.byteLength ?? 0, decode.call(this, bytes, options));
  };
  try {
    await aMinuteLater(work);
  } finally {
    [Deno.FsFile.prototype.readSync, TextDecoder.prototype.decode, Deno.readFileSync] = [
      readSync,
      decode,
      readFileSync,
    ];
  }
  return used;
}

Deno.test("recall, the prompt hook and compiling read only a little of a long session", async () => {
  await using home = await scratchHome();
  for (let at = 0; at < 5; at++) writeSession(home, `short-${at}`, ["Hello there.", FILLER]);
  writeLong(home, 4400);
  home.write(PATH, home.read(PATH).replace("k2000x", "The Zanzibar lighthouse keeper is called Ottoline."));
  const { size } = Deno.statSync(join(home.root, PATH));
  const recall = async (query: string, turn: number) =>
    assert.equal((await home.tool("recall", { query })).hits[0].turn, turn);
  await bytesUsed(async () => (await recall("k1x", 1), await compile(home)));

  const prompt = { prompt: "What is the Zanzibar lighthouse keeper called?", session: "new" };
  for (
    const work of [
      () => recall("Zanzibar lighthouse weather", 2000),
      async () => assert.match(await onPrompt(home.open(), prompt) ?? "", /turn 2000: .*Ottoline/),
      async () => assert.deepEqual((await compile(home)).sources, [PATH]),
    ]
  ) {
    const { read } = await bytesUsed(work);
    assert(read > 0 && read < size / 4, `${work} read ${read} of ${size} bytes`);
  }
  append(home, turnBlock(4400));
  const { decoded } = await bytesUsed(() => recall("k4400x", 4400));
  assert(decoded < size / 8, `decoded ${decoded} of ${size} bytes`);

  append(home, { kind: "rewind", mark: { id: "r", undone: idOf(2000) }, text: "a turn" });
  assert.doesNotMatch(await onPrompt(home.open(), { ...prompt, session: "newer" }) ?? "", /Ottoline/);
});
