/** Strings, sessions and notes that are forgotten. They must go from every file and stay gone, and all else must stay. @module */
import assert from "assert";
import { page } from "../../knowledge/material.ts";
import { filesHolding, type ScratchHome } from "../../support/home.ts";
import type { Chance } from "../chance.ts";
import { doorOf } from "../door.ts";
import { Ledger, newToken, tokensUnder, unlessRefused, untilDone, type Writer } from "../ledger.ts";
import { newTranscript } from "./transcripts.ts";

export function forgetWriter(home: ScratchHome, chance: Chance): Writer {
  const ledger = new Ledger();
  const forgotten: string[] = [];
  const transcripts: string[] = [];
  let goOn: () => unknown;
  const kept = () => ledger.keep(newToken());

  function checkGone(words: string[]): void {
    for (const word of words) {
      assert.deepEqual(filesHolding(home.root, word), [], `${word} was forgotten, and is in the home`);
    }
  }

  /** Puts a word in the home, and gives the arguments that forget it. */
  async function plant(kind: string, word: string): Promise<string[]> {
    const { id, path, add } = newTranscript(home, chance.pick(["claude", "codex"]));
    const note = `knowledge/raw/inbox/note-${transcripts.length}.md`;
    if (kind === "a note") home.write(note, `The gate opens for ${word} and nobody else.\n`);
    const isSaid = kind !== "a note";
    add(`Ask ${isSaid ? word : "around"} about it.`, `I will. ${kind === "a session" ? "" : newToken()}`, false);
    // The conversation goes on, which must bring back neither the string nor the session.
    goOn = () => isSaid && add(`Did ${word} answer?`, "Not yet.", false);
    if (kind === "a string") {
      home.write(note, `${kept()} met ${word}.\n`);
      home.write(`knowledge/concepts/about-${word}.md`, page("About", `${word} likes ${kept()}.`).content);
    }
    transcripts.push(path);
    await doorOf(home).command(["import", path]);
    await home.tool("recall", { query: word });
    return { "a string": [], "a session": [id], "a note": [note] }[kind]!;
  }

  return untilDone(
    () => {
      const kind = chance.pick(["a string", "a session", "a note"]);
      const word = `gone${newToken().slice(3)}q`;
      let planted: Promise<string[]> | undefined;
      return {
        name: `forgetting ${kind}`,
        async run(door) {
          const args = await (planted ??= plant(kind, word));
          await unlessRefused(/no such file|No session/i, door.command(["forget", ...args, "--yes"], word));
        },
        verify: () => (forgotten.push(word), checkGone([word]), goOn()),
      };
    },
    () => ledger.check(tokensUnder(home, "knowledge/(?:concepts|raw/(?:inbox|sessions))"), "what was not forgotten"),
    async (door) => {
      await door.command(["import", ...transcripts]);
      await door.typed("recall", { query: "gate" });
      checkGone(forgotten);
    },
  );
}
