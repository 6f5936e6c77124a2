/**
 * Recall on LoCoMo (Maharana et al., ACL 2024; CC BY-NC 4.0), through `kevin import` and the server's `recall`.
 * Each conversation gets a home, and each of its sessions becomes a transcript. any@k is the share of questions with
 * an evidence session among the first k hits.
 * @module
 */
import { join } from "path";
import { entries } from "../home/disk.ts";
import { scratchHome } from "../tests/support/home.ts";
import type { Bench } from "./measure.ts";

interface Sample {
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

/** For each question that has evidence, the place of its first evidence session among the hits, from 1. */
async function placesIn(sample: Sample): Promise<number[]> {
  await using home = await scratchHome();
  const folder = join(home.machine.root, "transcripts");
  for (const key of Object.keys(sample.conversation)) {
    const number = /^session_(\d+)$/.exec(key)?.[1];
    if (number) home.write(join(folder, `${sessionId(number)}.jsonl`), transcript(sample, number, home.root));
  }
  await home.json(["import", folder, "--yes"]);
  await using server = await home.server();
  const places: number[] = [];
  for (const { question, evidence = [] } of sample.qa) {
    const wanted = evidence.join(" ").match(/(?<=D)\d+(?=:)/g)?.map(sessionId);
    if (!wanted) continue;
    const { hits } = await server.tool("recall", { query: question, limit: 5 });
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
  const all: number[] = [];
  for (const { name } of files) {
    for (const sample of JSON.parse(Deno.readTextFileSync(join(folder!, name))) as Sample[]) {
      const places = await placesIn(sample);
      for (const k of [1, 5]) bench.report(`${sample.sample_id}: any@${k}`, share(places, k), "%");
      all.push(...places);
    }
  }
  bench.report(`all ${all.length} questions: any@1`, share(all, 1), "%", { atLeast: 76 });
  bench.report(`all ${all.length} questions: any@5`, share(all, 5), "%", { atLeast: 94 });
}
