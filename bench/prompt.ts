/**
 * Memory at the prompt: how often it adds what was wanted, how often it is silent when nothing was, and what it costs.
 * Each prompt is the first of a new session. LoCoMo and PrefEval are credited in `locomo.ts` and `meaning.ts`.
 * @module
 */
import { setTimeout as delay } from "node:timers/promises";
import { join } from "path";
import { entries, readFile } from "../home/disk.ts";
import { onPrompt } from "../operations/prompt_context/hook.ts";
import { writeSession } from "../tests/recall/sample.ts";
import { KEVIN, type ScratchHome, scratchHome } from "../tests/support/home.ts";
import { readFacts, writeFacts } from "./changing_facts.ts";
import { corpus } from "./corpus.ts";
import { evidenceOf, importConversation, type Sample } from "./locomo.ts";
import { type Bench, compare, type Program } from "./measure.ts";

function linesOf(name: string): string[] {
  return Deno.readTextFileSync(new URL(name, import.meta.url)).split("\n").filter((line) => /^[^#]/.test(line));
}

function pairsIn(name: string): [text: string, prompt: string][] {
  return linesOf(name).map((line) => line.split(" | ") as [string, string]);
}

const percent = (outcomes: boolean[]): number => 100 * outcomes.filter(Boolean).length / outcomes.length;

async function addedTo(home: ScratchHome, prompts: string[]): Promise<string[]> {
  const [opened, added] = [home.open(), [] as string[]];
  for (const prompt of prompts) added.push(await onPrompt(opened, { prompt, session: crypto.randomUUID() }) ?? "");
  return added;
}

const silences = async (home: ScratchHome, prompts: string[]): Promise<boolean[]> =>
  (await addedTo(home, prompts)).map((added) => !added);

async function locomo(bench: Bench): Promise<void> {
  const files = bench.data ? entries(join(bench.data, "locomo")).filter(({ name }) => name.endsWith(".json")) : [];
  if (files.length === 0) return console.log("  Skipped LoCoMo: pass --data=DIR, with its JSON in DIR/locomo/.");
  const topics: { question: string }[][] = Object.values(
    JSON.parse(readFile(join(bench.data!, "preferences.json")) ?? "{}"),
  );
  const [found, coding, advice]: [boolean[], boolean[], boolean[]] = [[], [], []];
  for (const { name } of files) {
    for (const sample of JSON.parse(Deno.readTextFileSync(join(bench.data!, "locomo", name))) as Sample[]) {
      await using home = await scratchHome();
      await importConversation(home, sample);
      const asked = sample.qa.filter(evidenceOf);
      const added = await addedTo(home, asked.map(({ question }) => question));
      found.push(...asked.map((one, at) => evidenceOf(one)!.some((id) => added[at]!.includes(id))));
      coding.push(...await silences(home, linesOf("coding_requests.txt")));
      advice.push(...await silences(home, topics.flat().map(({ question }) => question)));
    }
  }
  bench.report(`${found.length} LoCoMo questions: an evidence session is added`, percent(found), "%", { atLeast: 75 });
  bench.report("in those homes, silent on coding requests", percent(coding), "%", { atLeast: 90 });
  if (advice.length === 0) return console.log("  Skipped PrefEval: pass --data=DIR, with preferences.json in it.");
  bench.report("in those homes, silent on PrefEval's questions", percent(advice), "%", { atLeast: 75 });
}

/** A home like a programmer's, where ordinary requests share many words with what it holds. */
async function workingHome(bench: Bench): Promise<void> {
  await using home = await scratchHome();
  const changing = readFacts();
  writeFacts(home, changing);
  const told = pairsIn("remembered_facts.txt");
  told.forEach(([fact], at) => writeSession(home, `told-${at}`, [fact, "Noted."]));
  const lessons = pairsIn("standing_lessons.txt");
  for (const [text] of lessons) await home.tool("lesson", { text });
  await home.json(["recall", "index"]);
  for (const [name, pairs] of Object.entries({ facts: told, lessons })) {
    const added = await addedTo(home, pairs.map(([, prompt]) => prompt));
    const isAdded = pairs.map(([text], at) => added[at]!.includes(text));
    bench.report(`working home: ${pairs.length} ${name} added to a prompt that they bear on`, percent(isAdded), "%");
  }
  const answers = await addedTo(home, changing.map(({ lines }) => lines("present")[0] ?? lines("now")[0]!));
  const has = (at: number, value: string): boolean => answers[at]!.toLowerCase().includes(value.toLowerCase());
  const isCurrent = changing.map(({ current }, at) => has(at, current));
  bench.report("working home: a changed fact's current value is added", percent(isCurrent), "%");
  const isOld = changing.map(({ first }, at) => has(at, first) && !isCurrent[at]);
  bench.report("working home: only its old value is added", percent(isOld), "%");
  const isSilent = await silences(home, linesOf("coding_requests.txt"));
  bench.report("working home: silent on coding requests", percent(isSilent), "%");
}

async function speed(bench: Bench, count: number, atMost: number): Promise<void> {
  await using home = await scratchHome();
  const { addSession } = corpus();
  const questions = Array.from(
    { length: count },
    (_, at) => addSession(home, new Date(Date.now() - (count - at) * 864e4)),
  );
  await delay(2100);
  await home.json(["recall", "index"]);
  const hook = (prompt: string): Program => ({
    argv: [KEVIN, "prompt-context", "--hook-protocol=claude"],
    cwd: home.root,
    // Each run is a new session, or only the first would add anything.
    get stdin(): string {
      return JSON.stringify({ session_id: crypto.randomUUID(), cwd: home.root, prompt });
    },
  });
  const question = questions.reduce((longest, one) => one.length > longest.length ? one : longest);
  const adding = hook(question);
  if (!(await home.machine.run(adding.argv, { ...adding })).stdout) throw new Error("The hook added nothing.");
  const [silent, dated] = [hook("Add pagination to the orders endpoint"), hook(`${question} It was on 4 March.`)];
  const times = await compare(home.machine, { adding, silent, dated });
  for (const kind of ["silent", "adding", "dated"] as const) {
    bench.report(`prompt-context, ${kind}, ${count} sessions`, times[kind] / times.empty, "x empty", { atMost });
  }
}

export default async function (bench: Bench): Promise<void> {
  await locomo(bench);
  await workingHome(bench);
  await speed(bench, 20, 4);
  await speed(bench, 10_000, 6);
}
