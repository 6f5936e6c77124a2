/** What the memory hooks take in a large home over what they take in a small one, through a working day. @module */
import { join } from "path";
import { LAYOUT } from "../home/layout.ts";
import { workLeftSince } from "../home/left_work.ts";
import { rememberForgotten } from "../home/redaction/forgotten.ts";
import { SEEN_LESSONS } from "../knowledge/cache.ts";
import { startSeenRecord } from "../knowledge/lessons/unseen.ts";
import { HOST_NAMES } from "../hosts/mod.ts";
import { claudeRows, codexMeta, put } from "../tests/sessions/samples.ts";
import { type ScratchHome, scratchHome } from "../tests/support/home.ts";
import { homeOfSize, hookCall, LARGE, newSession, SMALL, taskPath, writeTask } from "./large_home.ts";
import { type Bench, compare, median, type Program, timeOnce } from "./measure.ts";

const RUNS = 7;
const TARGET = { atMost: 1.5 };
/** How many lessons, and how many transcripts on each host, the large home gets. */
const MANY = 5000;

type Home = Awaited<ReturnType<typeof homeOfSize>>;
type Preparation = (home: Home, run: number) => Program | Promise<Program>;

function start(home: ScratchHome, host = "claude"): Program {
  const session = crypto.randomUUID();
  return hookCall(home, "session-start", host, {
    source: "startup",
    session_id: session,
    session,
    directory: home.root,
  });
}

function writeLesson(home: ScratchHome, n: number, day = "2026-01-01"): void {
  const text = `Rule ${n}. Cap the retry loop in src/auth.ts at five attempts, and log each one.\n`;
  home.write(`knowledge/raw/lessons/${day}-${n}-rule.md`, text);
}

/** For Claude Code, transcripts in the home's own folder that have no turn. For Codex, those of other projects. */
function writeTranscripts(home: ScratchHome, count: number): void {
  const { userHome } = home.machine;
  for (let n = 0; n < count; n++) {
    const [id, day] = [crypto.randomUUID(), new Date(Date.now() - n * 4.8 * 3600_000).toISOString().slice(0, 10)];
    const own = join(userHome, ".claude/projects", home.root.replace(/[^A-Za-z\d]/g, "-"));
    put(`${own}/${id}.jsonl`, claudeRows([""], { cwd: home.root, sessionId: id }));
    put(`${userHome}/.codex/sessions/${day.replaceAll("-", "/")}/rollout-${id}.jsonl`, [codexMeta(id, "/elsewhere")]);
  }
}

/** Starts a session as a host does, with a hook and a server, and waits until the server has done what was left. */
async function settle(home: ScratchHome): Promise<void> {
  // A folder's stamp is trusted only two seconds after it has changed.
  await new Promise((resolve) => setTimeout(resolve, 2100));
  await timeOnce(home.machine, start(home));
  await using _server = workLeftSince(home.open()) ? await home.server() : undefined;
  while (workLeftSince(home.open())) await new Promise((resolve) => setTimeout(resolve, 100));
}

/** The median milliseconds, in each of two homes, of the call that `prepare` gives. The first run is a warm-up. */
async function inTurn(homes: [Home, Home], runs: number, prepare: Preparation): Promise<[number, number]> {
  const times: [number[], number[]] = [[], []];
  for (let run = 0; run <= runs; run++) {
    for (const [at, home] of homes.entries()) {
      const ms = await timeOnce(home.machine, await prepare(home, run));
      if (run > 0) times[at]!.push(ms);
    }
  }
  return [median(times[0]), median(times[1])];
}

async function floorFigures(bench: Bench, where: string, home: ScratchHome): Promise<void> {
  const times = await compare(
    home.machine,
    Object.fromEntries(HOST_NAMES.map((host) => [host, start(home, host)])),
    15,
  );
  for (const host of HOST_NAMES) {
    bench.report(`session start on ${host}, ${where}`, times[host]! / times.empty!, "x empty", { atMost: 2 });
  }
}

async function forgettingFigure(bench: Bench): Promise<void> {
  await using plain = await homeOfSize(SMALL);
  await using forgetful = await homeOfSize(SMALL);
  for (let n = 0; n < 100; n++) {
    await rememberForgotten(forgetful.open(), `${n} Acacia Avenue${" north".repeat(n % 7)}`);
  }
  const [none, hundred] = await inTurn([plain, forgetful], 2 * RUNS + 1, (home) => home.long.addTurn());
  bench.report("capture of a turn with 100 forgotten strings", hundred / none, "x none", { atMost: 1.2 });
}

/** Times the session start and the captures, after each thing that a working day does. */
export default async function (bench: Bench): Promise<void> {
  await using fresh = await scratchHome({ wired: HOST_NAMES });
  await floorFigures(bench, "in a new home", fresh);
  await using small = await homeOfSize(SMALL);
  await using large = await homeOfSize(LARGE);
  const row = async (name: string, prepare: Preparation): Promise<void> => {
    const [few, many] = await inTurn([small, large], RUNS, prepare);
    bench.report(`${name} (${many.toFixed(0)} ms, ${few.toFixed(0)} ms)`, many / few, "x small", TARGET);
  };
  const after = (change: (home: Home, run: number) => unknown) => async (home: Home, run: number): Promise<Program> => {
    await change(home, run);
    return start(home);
  };
  await Promise.all([small, large].map(settle));

  await floorFigures(bench, "in the small home", small);
  for (const host of HOST_NAMES) await row(`session start on ${host}`, (home) => start(home, host));
  await row("first capture of a new session", (home) => newSession(home).addTurn());
  await row("capture of one more turn in the long session", (home) => home.long.addTurn());
  await row("start after a captured turn", after((home) => timeOnce(home.machine, home.long.addTurn())));
  await row("start after a task was edited", after((home, run) => writeTask(home, 3, "open", `Edited ${run}`)));
  await row(
    "start after a task was closed",
    after((home, run) => {
      writeTask(home, run + 4, "done");
      Deno.removeSync(join(home.root, taskPath(run + 4, "open")));
    }),
  );

  for (let n = 0; n < MANY; n++) writeLesson(large, n);
  for (let n = 0; n < 100; n++) writeLesson(small, n);
  writeTranscripts(large, MANY);
  writeTranscripts(small, 20);
  await Promise.all([small, large].map(settle));
  await row(`start with ${MANY} unseen lessons, against 100`, async (home) => {
    const seen = join(home.root, SEEN_LESSONS);
    if (home === small) await Deno.writeTextFile(seen, "[]");
    return start(home);
  });
  for (const home of [small, large]) {
    Deno.removeSync(join(home.root, SEEN_LESSONS));
    await startSeenRecord(home.open());
  }
  await Promise.all([small, large].map(settle));
  await row(`start with ${MANY} lessons and ${2 * MANY} transcripts`, (home) => start(home));
  await row("… after a lesson was added", after((home, run) => writeLesson(home, MANY + run, "2026-02-01")));
  await row("… after a new session", after((home) => timeOnce(home.machine, newSession(home).addTurn())));
  await rememberForgotten(large.open(), "7 Acacia Avenue");
  const limit = { atMost: 3000 };
  bench.report(
    "start after a string was forgotten elsewhere",
    await timeOnce(large.machine, start(large)),
    "ms",
    limit,
  );
  Deno.removeSync(join(large.root, LAYOUT.cache), { recursive: true });
  bench.report("start with no cache at all", await timeOnce(large.machine, start(large)), "ms", limit);
  await forgettingFigure(bench);
}
