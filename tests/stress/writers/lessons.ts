/** Lessons that are merged, retired and pinned. Each correction must be made whole or not at all. @module */
import assert from "assert";
import type { ScratchHome } from "../../support/home.ts";
import type { Chance } from "../chance.ts";
import { newToken, tokensIn, tokensUnder, type Writer } from "../ledger.ts";

const FOLDER = "knowledge/raw/lessons";

export function lessonWriter(home: ScratchHome, chance: Chance): Writer {
  /** Each correction, as the lessons that are in force before it and after it. */
  const corrections: { before: string[]; after: string[]; isMade?: boolean }[] = [];

  function written(): string {
    const token = newToken();
    home.write(`${FOLDER}/${token}.md`, `Keep ${token}\n`);
    return token;
  }

  return {
    next() {
      const [id, merged] = [written(), newToken()];
      const kind = chance.pick(["merge", "merge", "retire", "pin"] as const);
      const ids = kind === "merge" ? [id, written()] : [id];
      const [args, after] = {
        merge: [[`Keep ${merged}`, ...ids.map((id) => `--ids=${id}`)], [merged]],
        retire: [[id, "No longer true"], []],
        pin: [[id], [`${id} pinned`]],
      }[kind];
      const correction: typeof corrections[0] = { before: ids, after };
      corrections.push(correction);
      return {
        name: "a lesson's correction",
        async run(door) {
          await door.command(["lessons", kind, ...args]);
          correction.isMade = true;
          // There is room for only a few pinned lessons.
          if (kind === "pin") await home.tool("lesson_pin", { id, undo: true }), correction.after = [id];
        },
      };
    },
    check() {
      const kept = new Set(tokensUnder(home, FOLDER));
      assert.deepEqual(corrections.flatMap(({ before }) => before).filter((id) => !kept.has(id)), [], "Lost lessons");
    },
    async settle(door) {
      const lessons: { text: string; pinned: boolean }[] = await door.command(["lessons", "list"]);
      const inForce = lessons.map(({ text, pinned }) => `${tokensIn(text)}${pinned ? " pinned" : ""}`);
      for (const correction of corrections) {
        const { before, after, isMade } = correction;
        const found = inForce.filter((lesson) => [...before, ...after].includes(lesson)).sort();
        if (isMade || `${found}` !== `${before.toSorted()}`) {
          assert.deepEqual(found, after, `The correction of ${before} is lost or half made`);
          correction.isMade = true;
        }
      }
    },
  };
}
