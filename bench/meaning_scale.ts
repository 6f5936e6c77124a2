/**
 * The meaning pack's speed and memory with 10,000 sessions. The store is filled with random vectors, because the model
 * would take hours. The time to build is measured with the model on a sample, and scaled up.
 * @module
 */
import { setTimeout as delay } from "node:timers/promises";
import { join } from "path";
import { meaningPack } from "../packs/meaning/manifest.ts";
import { runBatch } from "../packs/meaning/update.ts";
import { DIMENSIONS } from "../packs/meaning/vector.ts";
import { KEVIN, type ScratchHome, scratchHome } from "../tests/support/home.ts";
import { enableMeaning, fetchTestModel } from "../tests/support/meaning_model.ts";
import { corpus } from "./corpus.ts";
import { type Bench, median, timed } from "./measure.ts";

const [SESSIONS, SAMPLE] = [10_000, 25];

/** A Linux process's peak resident megabytes, and the CPU milliseconds of all its threads. */
function usageOf(pid: number): { megabytes: number; cpu: number } {
  const read = (name: string): string => Deno.readTextFileSync(`/proc/${pid}/${name}`);
  const [user, system] = read("stat").split(" ").slice(13, 15).map(Number);
  return { megabytes: Number(/VmHWM:\s*(\d+)/.exec(read("status"))![1]) / 1024, cpu: 10 * (user! + system!) };
}

/** The CPU seconds that it takes to make the vectors that are missing. */
async function secondsToEnable(home: ScratchHome): Promise<number> {
  const argv = ["/usr/bin/time", "-f", "%U %S", KEVIN, "pack", "enable", "meaning"];
  const { code, stderr } = await home.machine.run(argv, { cwd: home.root });
  if (code !== 0) throw new Error(stderr);
  return stderr.trim().split(/\s/).slice(-2).reduce((sum, seconds) => sum + Number(seconds), 0);
}

/** Asks a new server each question, after a few to warm it up. */
async function ask(home: ScratchHome, questions: string[]): Promise<{ ms: number; cpu: number; megabytes: number }> {
  await using server = await home.server();
  await delay(1000);
  const once = (query: string): Promise<number> =>
    timed(async () => {
      const { warnings } = await server.tool("recall", { query });
      if (warnings) throw new Error(warnings.join(" "));
    });
  for (const query of questions.slice(-20)) await once(query);
  const [times, before]: [number[], number] = [[], usageOf(server.pid).cpu];
  for (const query of questions) times.push(await once(query));
  const { megabytes, cpu } = usageOf(server.pid);
  return { ms: median(times), cpu: (cpu - before) / questions.length, megabytes };
}

export default async function (bench: Bench): Promise<void> {
  if (Deno.build.os !== "linux") return console.log("  Skipped: it reads a process's memory from /proc.");
  if (!await fetchTestModel()) return console.log("  Skipped: the model cannot be downloaded.");
  await using home = await scratchHome();
  const { addSession } = corpus();
  const add = (at: number): string => addSession(home, new Date(Date.now() - (SESSIONS - at) * 8_640_000));
  await enableMeaning(home);
  const asked = Array.from({ length: SAMPLE }, (_, at) => add(at));
  const perSession = await secondsToEnable(home) / SAMPLE;
  bench.report(`making vectors, CPU, from ${SAMPLE} sessions`, perSession, "s a session");
  bench.report(`… scaled to ${SESSIONS} sessions`, perSession * SESSIONS / 3600, "h");

  for (let at = SAMPLE; at < SESSIONS; at++) asked.push(add(at));
  // The model is asked only about a question that is mostly English.
  const questions = asked.filter((_, at) => at % (SESSIONS / 100) === 0)
    .map((question) => question.replace("What did we say about", "What was the plan that we made for the"));
  await delay(2000);
  await home.json(["pack", "disable", "meaning"]);
  await home.json(["recall", "plan"]);
  const without = await ask(home, questions);

  await home.tool("pack_enable", { name: "meaning" });
  let vectors = 0;
  const embed = (): Promise<
    Int8Array
  > => (vectors++, Promise.resolve(crypto.getRandomValues(new Int8Array(DIMENSIONS))));
  const update = { embedders: [{ embed }], finished: new Set<string>() };
  const reading = await timed(async () => {
    while (await runBatch(home.open(), update) > 0);
  });
  const withPack = await ask(home, questions);
  bench.report("vectors", vectors / 1000, "thousand");
  bench.report("vectors on disk", Deno.statSync(join(home.root, meaningPack.cache, "vectors.db")).size / 1e6, "MB");
  bench.report("reading and storing every session, without the model", reading / 1000, "s");
  for (const [name, { ms, cpu }] of Object.entries({ "by words": without, "with the pack": withPack })) {
    bench.report(`warm recall, ${name}`, ms, "ms");
    bench.report(`warm recall, ${name}: CPU`, cpu, "ms");
  }
  bench.report("warm recall, ratio", withPack.ms / without.ms, "x", { atMost: 10 });
  bench.report("the server's peak memory, by words", without.megabytes, "MB");
  bench.report("the server's peak memory, with the pack", withPack.megabytes, "MB", { atMost: 600 });
}
