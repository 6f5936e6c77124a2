/** Recall with 100,000 sessions, beside the same with 1,000. @module */
import { setTimeout as delay } from "node:timers/promises";
import { KEVIN, type ScratchHome, scratchHome, type Server } from "../tests/support/home.ts";
import { corpus } from "./corpus.ts";
import { type Bench, medianTimes, timeAndMemory } from "./measure.ts";

/** A fifth of the usual size, which keeps the large home to about half a gigabyte. */
const SESSION_BYTES = 4000;
/** This spreads 100,000 sessions over ten years. */
const SESSIONS_A_DAY = 27;
const QUESTIONS = 100;

async function homeWith(count: number): Promise<ScratchHome & { questions: string[] }> {
  const [home, { addSession }] = [await scratchHome(), corpus(SESSION_BYTES)];
  const ago = (at: number): Date => new Date(Date.now() - (count - at) * 86_400_000 / SESSIONS_A_DAY);
  const all = Array.from({ length: count }, (_, at) => addSession(home, ago(at)));
  return Object.assign(home, { questions: all.filter((_, at) => at % (count / QUESTIONS) === 0) });
}

/** Asks the next of the questions at each call. */
function asker(server: Server, questions: string[], date = ""): () => Promise<unknown> {
  let at = 0;
  return () => server.tool("recall", { query: questions[at++ % questions.length] + date });
}

export default async function (bench: Bench): Promise<void> {
  await using small = await homeWith(1000);
  await using large = await homeWith(100_000);
  await delay(2100);
  const rebuild = await timeAndMemory(large.machine, { argv: [KEVIN, "recall", large.questions[0]!], cwd: large.root });
  bench.report("100,000 sessions: full rebuild", rebuild.ms / 1000, "s");
  bench.report("100,000 sessions: full rebuild, memory", rebuild.megabytes, "MB", { atMost: 400 });

  await using few = await small.server();
  await using many = await large.server();
  const times = await medianTimes({
    few: asker(few, small.questions),
    many: asker(many, large.questions),
    // Reversed, so that a question does not find its sessions just read for the same one without a date.
    dated: asker(many, large.questions.toReversed(), " last Tuesday"),
  }, QUESTIONS);
  bench.report("1,000 sessions: recall in a running server", times.few, "ms");
  bench.report("100,000 sessions: recall in a running server", times.many, "ms");
  bench.report("100,000 / 1,000", times.many / times.few, "x", { atMost: 2 });
  bench.report("100,000 sessions: with a date / without", times.dated / times.many, "x", { atMost: 1 });
}
