/**
 * Recall with the meaning pack, through `kevin pack enable meaning` and the server's `recall`: preferences from PrefEval
 * (arXiv 2502.09597; CC BY-NC 4.0), model-labelled paraphrases, and LoCoMo.
 * @module
 */
import { join } from "path";
import { readFile } from "../home/disk.ts";
import { LAYOUT } from "../home/layout.ts";
import { wordWeight } from "../recall/english.ts";
import { splitWords, termOf } from "../recall/terms.ts";
import { formatBlock, formatHeader } from "../sessions/format.ts";
import { sessionPath } from "../sessions/names.ts";
import { type ScratchHome, scratchHome, type Tools } from "../tests/support/home.ts";
import { enableMeaning, fetchTestModel } from "../tests/support/meaning_model.ts";
import { importConversation, placesIn, type Sample } from "./locomo.ts";
import { type Bench, timed } from "./measure.ts";

/** A question, and the note that answers it. */
type Pair = [question: string, note: string];
/** PrefEval's items, by topic. */
type Preferences = { preference: string; question: string; turns: string[] }[][];

const CROWD = 1000;

function reportPlaces(bench: Bench, name: string, places: number[], targets: [number?, number?] = []): void {
  [1, 5].forEach((k, at) => {
    const [share, atLeast] = [100 * places.filter((place) => place <= k).length / places.length, targets[at]];
    bench.report(`${name}: in the first ${k}`, share, "%", atLeast ? { atLeast } : undefined);
  });
}

/** Saves each note, and returns a function that gives the place of each among its question's hits, from 1. */
async function saveNotes(home: ScratchHome, pairs: Pair[]): Promise<(tools: Tools) => Promise<number[]>> {
  const paths: string[] = [];
  for (const [, text] of pairs) paths.push((await home.tool("capture", { text })).path);
  return async (tools) => {
    const places: number[] = [];
    for (const [at, [query]] of pairs.entries()) {
      const { hits } = await tools.tool("recall", { query, limit: 5 });
      places.push(hits.findIndex(({ path }: { path: string }) => path === paths[at]) + 1 || Infinity);
    }
    return places;
  };
}

async function preferences(bench: Bench, topics: Preferences): Promise<void> {
  await using home = await scratchHome();
  await enableMeaning(home);
  await using server = await home.server();
  const places: number[] = [];
  for (let at = 0; topics.every((items) => items[at]); at++) {
    const ask = await saveNotes(home, topics.map((items) => [items[at]!.question, items[at]!.preference]));
    await enableMeaning(home);
    places.push(...await ask(server));
    Deno.removeSync(join(home.root, LAYOUT.inbox), { recursive: true });
  }
  reportPlaces(bench, `${places.length} preferences as notes`, places, [58, 90]);
}

/** Writes sessions of one exchange each, from PrefEval's conversations. */
function addCrowd(home: ScratchHome, topics: Preferences): void {
  const exchanges = topics.flat()
    .flatMap(({ turns }) => turns.flatMap((reply, at) => at % 2 ? [[turns[at - 1]!, reply]] : []));
  exchanges.slice(0, CROWD).forEach((turns, age) => {
    const started = new Date(Date.now() - (age + 5) * 8_640_000).toISOString().replace(/\..*/, "+00:00");
    const header = { id: crypto.randomUUID(), host: "claude", started, cwd: home.root };
    const blocks = turns.map((text, at) =>
      formatBlock({ kind: at ? "assistant" : "user", mark: { id: String(at) }, time: started, text })
    );
    home.write(sessionPath(header), formatHeader(header) + blocks.join(""));
  });
}

function sharesWord([question, note]: Pair): boolean {
  const terms = (text: string): Set<string> =>
    new Set(
      splitWords(text).filter((word) => word.form === "plain" && wordWeight(word.text) > 0).map((word) =>
        termOf(word.text)
      ),
    );
  return !terms(question).isDisjointFrom(terms(note));
}

async function paraphrases(bench: Bench, topics: Preferences | undefined): Promise<void> {
  const rows = Deno.readTextFileSync(join(import.meta.dirname!, "paraphrases.txt")).split("\n")
    .filter((line) => /^[^#]/.test(line)).map((line) => line.split(" | "));
  const pairs = rows.filter((row): row is Pair => row.length === 2);
  const unrelated = rows.filter((row) => row.length === 1).flat();
  const flawed = pairs.find(sharesWord);
  if (flawed) throw new Error(`"${flawed[0]}" shares a word with its note.`);

  await using home = await scratchHome();
  const ask = await saveNotes(home, pairs);
  const unanswered = async (tools: Tools): Promise<number> => {
    let count = 0;
    for (const query of unrelated) count += Number((await tools.tool("recall", { query })).hits.length === 0);
    return count;
  };
  const measure = async (name: string, target?: number): Promise<void> => {
    await home.json(["pack", "disable", "meaning"]);
    reportPlaces(bench, `${name}, by words`, await ask(home));
    bench.report(`${name}, by words: unrelated with no hit`, await unanswered(home), `of ${unrelated.length}`);
    bench.report(`${name}: making the vectors`, await timed(() => enableMeaning(home)) / 1000, "s");
    await using server = await home.server();
    reportPlaces(bench, name, await ask(server), [undefined, target]);
    bench.report(`${name}: unrelated with no hit`, await unanswered(server), `of ${unrelated.length}`);
  };
  await measure(`${pairs.length} paraphrases`);
  if (!topics) return;
  addCrowd(home, topics);
  await measure(`among ${CROWD} sessions`, 60);
}

async function locomo(bench: Bench, samples: Sample[]): Promise<void> {
  const places: number[] = [];
  for (const sample of samples) {
    await using home = await scratchHome();
    await importConversation(home, sample);
    await enableMeaning(home);
    await using server = await home.server();
    places.push(...await placesIn(server, sample, (question) => question));
  }
  reportPlaces(bench, `LoCoMo, ${places.length} questions`, places, [82, 96.5]);
}

export default async function (bench: Bench): Promise<void> {
  if (!await fetchTestModel()) return console.log("  Skipped: the model cannot be downloaded.");
  const read = <T>(path: string): T | undefined => {
    const text = bench.data && readFile(join(bench.data, path));
    if (text) return JSON.parse(text);
    console.log(`  Partly skipped: pass --data=DIR, with DIR/${path}.`);
  };
  const byTopic = read<Record<string, Preferences[0]>>("preferences.json");
  const samples = read<Sample[]>("locomo/conversations-1-5.json");
  if (byTopic) await preferences(bench, Object.values(byTopic));
  await paraphrases(bench, byTopic && Object.values(byTopic));
  if (samples) await locomo(bench, samples);
}
