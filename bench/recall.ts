/** Recall's speed with 1,000 and 10,000 sessions. @module */
import { setTimeout as delay } from "node:timers/promises";
import { join } from "path";
import { LAYOUT } from "../home/layout.ts";
import { scanSources } from "../recall/sources.ts";
import { KEVIN, scratchHome } from "../tests/support/home.ts";
import { corpus } from "./corpus.ts";
import { withSlips } from "./locomo.ts";
import { type Bench, compare, median, type Program, timeAndMemory, timed, timeOnce } from "./measure.ts";

const SESSIONS_A_DAY = 10;

async function medianOf<T>(items: T[], measure: (item: T) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (const item of items) times.push(await measure(item));
  return median(times);
}

async function searches(bench: Bench, count: number): Promise<void> {
  await using home = await scratchHome();
  const { addSession } = corpus();
  const ago = (at: number): Date => new Date(Date.now() - (count - at) * 86_400_000 / SESSIONS_A_DAY);
  const questions = Array.from({ length: count }, (_, at) => addSession(home, ago(at)))
    .filter((_, at) => at % (count / 100) === 0);
  const report = (name: string, value: number, unit: string, atMost?: number): void =>
    bench.report(`${count} sessions: ${name}`, value, unit, atMost ? { atMost } : undefined);
  const megabytes = (path: string): number => Deno.statSync(join(home.root, path)).size / 1e6;
  report("text", [...scanSources(home.open()).values()].reduce((sum, { path }) => sum + megabytes(path), 0), "MB");

  {
    const started = performance.now();
    await using server = await home.server();
    await server.client.listTools();
    report("start to tools/list with no index", performance.now() - started, "ms");
    const ping = (): Promise<number> => delay(100).then(() => timed(() => server.tool("ping")));
    report("ping while the server builds the index", await medianOf(questions.slice(0, 11), ping), "ms");
  }
  Deno.removeSync(join(home.root, LAYOUT.cache), { recursive: true });
  const command = (query: string): Program => ({ argv: [KEVIN, "recall", query], cwd: home.root });
  const rebuild = await timeAndMemory(home.machine, command(questions[0]!));
  report("full rebuild", rebuild.ms / 1000, "s", 60);
  report("full rebuild, memory", rebuild.megabytes, "MB", 400);
  report("index", megabytes(`${LAYOUT.cache}/recall/index.db`), "MB");

  const some = questions.slice(0, 21);
  const { empty, dated } = await compare(home.machine, { dated: command(`${questions[1]} last Tuesday`) }, 11);
  const plain = await medianOf(some, (query) => timeOnce(home.machine, command(query)));
  report("kevin recall", plain, "ms", 250);
  report("kevin recall, with a date", dated, "ms", 250);
  report("kevin recall, beside an empty script", plain / empty, "x empty");

  await using server = await home.server();
  await delay(1000);
  const ask = (query: string): Promise<number> => timed(() => server.tool("recall", { query }));
  report("recall in a running server", await medianOf(questions, ask), "ms", 25);
  const inPresent = (query: string): Promise<number> => ask(query.replace("did we say about", "is"));
  report("recall in a running server, in the present tense", await medianOf(questions, inPresent), "ms");
  const withSlip = (query: string): Promise<number> => ask(withSlips(query));
  report("recall in a running server, with two slips", await medianOf(questions, withSlip), "ms");
  const askAfterWrite = (): Promise<number> => ask(addSession(home, new Date()));
  report("recall in a running server, just after a new session", await medianOf(some, askAfterWrite), "ms");
}

export default async function (bench: Bench): Promise<void> {
  for (const count of [1000, 10_000]) await searches(bench, count);
}
