/**
 * Recall on LoCoMo (Maharana et al., ACL 2024; CC BY-NC 4.0), through `kevin import` and the server's `recall`.
 * Each conversation gets a home, and each of its sessions becomes a transcript. any@k is the share of questions with
 * an evidence session among the first k hits.
 * @module
 */
import { join } from "path";
import { entries } from "../home/disk.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { type ScratchHome, scratchHome, type Tools } from "../tests/support/home.ts";
import type { Bench } from "./measure.ts";

/** One conversation, with its questions. */
export interface Sample {
  sample_id: string;
  conversation: Record<string, unknown>;
  qa: { question: string; evidence?: string[] }[];
}

/** `1:56 pm on 8 May, 2023`, in milliseconds. */
function timeOf(written: string): number {
  const [clock, day] = written.split(" on ");
  return Date.parse(`${day} ${clock} UTC`);
}

const sessionId = (number: number | string): string => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;

function transcript({ conversation }: Sample, number: string, cwd: string): string {
  const started = timeOf(conversation[`session_${number}_date_time`] as string);
  const turns = conversation[`session_${number}`] as { speaker: string; text: string }[];
  return turns.map(({ speaker, text }, at) => {
    const role = speaker === conversation.speaker_a ? "user" : "assistant";
    const timestamp = new Date(started + at * 1000).toISOString();
    const message = { role, content: [{ type: "text", text: `${speaker}: ${text}` }] };
    const row = { type: role, sessionId: sessionId(number), uuid: crypto.randomUUID(), timestamp, cwd, message };
    return `${JSON.stringify(row)}\n`;
  }).join("");
}

/** Imports a conversation's sessions into a home. */
export async function importConversation(home: ScratchHome, sample: Sample): Promise<void> {
  const folder = join(home.machine.root, "transcripts");
  for (const key of Object.keys(sample.conversation)) {
    const number = /^session_(\d+)$/.exec(key)?.[1];
    if (number) home.write(join(folder, `${sessionId(number)}.jsonl`), transcript(sample, number, home.root));
  }
  await home.json(["import", folder, "--yes"]);
}

/** Drops, adds, replaces or swaps a letter anywhere in each of a question's two longest words, the same on every run. */
export function withSlips(question: string): string {
  let seed = parseInt(fingerprint(question).slice(0, 7), 16) + 1;
  const below = (count: number): number => (seed = seed * 48_271 % 2_147_483_647) % count;
  const slip = (word: string): string => {
    const [at, letter] = [below(word.length), String.fromCharCode(97 + below(26))];
    const [head, own, next = "", tail] = [word.slice(0, at), word[at], word[at + 1], word.slice(at + 2)];
    const slipped = head + [next, letter + own + next, letter + next, next + own][below(4)] + tail;
    return slipped.toLowerCase() === word.toLowerCase() ? slip(word) : slipped;
  };
  const longest = [...new Set(question.match(/[a-z]+/gi))].sort((a, b) => b.length - a.length).slice(0, 2);
  return question.replace(/[a-z]+/gi, (word) => longest.includes(word) ? slip(word) : word);
}

/** The ids of the sessions that hold a question's evidence, if it has any. */
export function evidenceOf({ evidence = [] }: Sample["qa"][number]): string[] | undefined {
  return evidence.join(" ").match(/(?<=D)\d+(?=:)/g)?.map(sessionId);
}

/** For each question that has evidence, the place of its first evidence session among the hits, from 1. */
export async function placesIn(tools: Tools, { qa }: Sample, type: (question: string) => string): Promise<number[]> {
  const places: number[] = [];
  for (const one of qa) {
    const wanted = evidenceOf(one);
    if (!wanted) continue;
    const { hits } = await tools.tool("recall", { query: type(one.question), limit: 5 });
    places.push(hits.findIndex(({ id }: { id: string }) => wanted.includes(id)) + 1 || Infinity);
  }
  return places;
}

export default async function (bench: Bench): Promise<void> {
  const folder = bench.data && join(bench.data, "locomo");
  const files = folder ? entries(folder).filter(({ name }) => name.endsWith(".json")) : [];
  if (files.length === 0) return console.log("  Skipped: pass --data=DIR, with LoCoMo's JSON in DIR/locomo/.");
  const share = (places: number[], k: number): number =>
    100 * places.filter((place) => place <= k).length / places.length;
  const [all, slipped]: [number[], number[]] = [[], []];
  for (const { name } of files) {
    for (const sample of JSON.parse(Deno.readTextFileSync(join(folder!, name))) as Sample[]) {
      await using home = await scratchHome();
      await importConversation(home, sample);
      await using server = await home.server();
      const places = await placesIn(server, sample, (question) => question);
      for (const k of [1, 5]) bench.report(`${sample.sample_id}: any@${k}`, share(places, k), "%");
      all.push(...places);
      slipped.push(...await placesIn(server, sample, withSlips));
    }
  }
  bench.report(`all ${all.length} questions: any@1`, share(all, 1), "%", { atLeast: 76 });
  bench.report(`all ${all.length} questions: any@5`, share(all, 5), "%", { atLeast: 94 });
  bench.report("with two slips in each: any@1", share(slipped, 1), "%", { atLeast: 72 });
  bench.report("with two slips in each: any@5", share(slipped, 5), "%", { atLeast: 92 });
}
