/** What a session of 8,000 turns in a large home costs recall, the prompt hook and compiling. @module */
import { setTimeout as delay } from "node:timers/promises";
import { KEVIN, type ScratchHome } from "../tests/support/home.ts";
import { homeOfSize, hookCall, LARGE, type RunningSession, SMALL } from "./large_home.ts";
import { type Bench, medianTimes, timeOnce } from "./measure.ts";

/** A file's stamp is trusted only after this long. */
const SETTLE_MS = 2100;
const FACT = "The Zanzibar lighthouse keeper is called Ottoline.";

async function turnThenRecall(home: ScratchHome & { long: RunningSession }): Promise<void> {
  await timeOnce(home.machine, home.long.addTurn());
  await timeOnce(home.machine, { argv: [KEVIN, "recall", "the Zanzibar lighthouse keeper"], cwd: home.root });
}

export default async function (bench: Bench): Promise<void> {
  await using small = await homeOfSize(SMALL);
  await using large = await homeOfSize(LARGE);
  const ratio = (name: string, { a, b }: { a: number; b: number }, atMost?: number): void =>
    bench.report(`${name} (${a.toFixed(0)} and ${b.toFixed(0)} ms)`, a / b, "x", atMost ? { atMost } : undefined);
  for (const home of [small, large]) await timeOnce(home.machine, home.long.addTurn(FACT));
  await delay(SETTLE_MS);
  const turns = await medianTimes({ a: () => turnThenRecall(large), b: () => turnThenRecall(small) }, 11);
  ratio("a turn, then kevin recall: large / small", turns, 2.5);

  await delay(SETTLE_MS);
  await using server = await large.server();
  const recall = (query: string) => (): Promise<unknown> => server.tool("recall", { query });
  const hits = await medianTimes({ a: recall("Zanzibar retry loop"), b: recall("Subject77 retry loop") }, 21);
  ratio("recall in the server: long session / short", hits, 2);

  const prompt = (text: string, expected: string) => async (): Promise<void> => {
    const payload = { session_id: crypto.randomUUID(), hook_event_name: "UserPromptSubmit", prompt: text };
    const { argv, ...options } = hookCall(large, "prompt-context", "claude", payload);
    const { stdout } = await large.machine.run(argv, options);
    if (!stdout.includes(expected)) throw new Error(`The prompt hook did not add "${expected}".`);
  };
  await large.tool("capture", { text: "The Tromso ferry captain is called Ingeborg." });
  await delay(2 * SETTLE_MS);
  const prompts = await medianTimes({
    a: prompt("What is the Zanzibar lighthouse keeper called?", "Ottoline"),
    b: prompt("What is the Tromso ferry captain called?", "Ingeborg"),
  }, 11);
  ratio("the prompt hook: long session / note", prompts, 2);

  const round = async (): Promise<void> => {
    const { item } = await server.tool("compile_next");
    await server.tool("compile_write", { item, skip: "nothing lasting" });
  };
  bench.report("a compile round in the large home", (await medianTimes({ round }, 7)).round, "ms");
}
