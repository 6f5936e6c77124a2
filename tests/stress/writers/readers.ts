/** Recall and the prompt hook, which write only the index and the record of what a session was given. @module */
import assert from "assert";
import { captureTranscript, openRecorder } from "../../../sessions/capture/capture.ts";
import { describeTranscript } from "../../../sessions/capture/transcript.ts";
import { page } from "../../knowledge/material.ts";
import type { ScratchHome } from "../../support/home.ts";
import type { Chance } from "../chance.ts";
import type { Door } from "../door.ts";
import { newToken, type Writer } from "../ledger.ts";
import { newTranscript } from "./transcripts.ts";

/** Searches while a long session grows and notes are rewritten. Each word must be found once, and no replaced one at all. */
export function recallWriter(home: ScratchHome, chance: Chance): Writer {
  const talk = newTranscript(home, "codex");
  const notes = new Map<string, string>();
  /** How many files hold each word that has changed since the last settling. */
  const expected = new Map<string, number>();
  let isNew = true;

  async function change(word: string): Promise<void> {
    if (!isNew && chance.oneIn(2)) {
      const path = `knowledge/raw/inbox/note-${chance.below(4)}.md`;
      if (notes.has(path)) expected.set(notes.get(path)!, 0);
      notes.set(path, word);
      return home.write(path, `Noted: ${word}\n`);
    }
    // The first turns make it long enough to be indexed in parts.
    for (let turn = 0; isNew && turn < 40; turn++) talk.add("And then?", "And so on. ".repeat(700), false);
    isNew = false;
    talk.add(`Where is ${word}?`, "In the shed. ".repeat(200), false);
    await captureTranscript(await openRecorder(home.open()), describeTranscript(talk.path)!);
  }

  const count = ({ hits }: { hits: { snippet: string }[] }, word: string) =>
    hits.filter(({ snippet }) => snippet.includes(word)).length;

  return {
    next() {
      const query = newToken();
      expected.set(query, 1);
      return {
        name: "indexing for recall",
        async run(door) {
          await change(query);
          assert.equal(count(await door.typed("recall", { query }), query), 1, `Recall of ${query}`);
        },
      };
    },
    check() {},
    async settle(door) {
      for (const [query, files] of expected) {
        assert.equal(
          count(await door.tool("recall", { query }), query),
          files,
          `Lost or doubled in the index: ${query}`,
        );
      }
      expected.clear();
    },
  };
}

const FACTS = 12;

/** Prompts that each ask for a fact. A session must be given it the first time, and not again. */
export async function promptWriter(home: ScratchHome): Promise<Writer> {
  const keys = Array.from({ length: FACTS }, (_, at) => `QX${7100 + at * 37}`);
  for (const key of keys) {
    home.write(`knowledge/user/${key}.md`, page(key, `${key} hangs behind the boiler.`).content);
  }
  await home.json(["recall", "boiler"]);
  let [asked, given] = [0, [] as number[]];

  async function isGiven(door: Door, turn: number): Promise<boolean> {
    const key = keys[turn % FACTS];
    const payload = { session_id: `session-${Math.floor(turn / FACTS)}`, prompt: `Where is ${key} kept?` };
    return (await door.hook("prompt-context", "codex", payload)).includes(`${key} hangs`);
  }

  return {
    next() {
      const turn = asked++;
      return {
        name: "the prompt hook",
        async run(door) {
          assert(await isGiven(door, turn), `Prompt ${turn} was not given its fact`);
          given.push(turn);
        },
      };
    },
    check() {},
    async settle(door) {
      for (const turn of given) assert(!await isGiven(door, turn), `Doubled: prompt ${turn} was given its fact again`);
      given = [];
      assert(await isGiven(door, asked++), "A new question was not given its fact");
    },
  };
}
