import assert from "assert";
import { scratchHome } from "../support/home.ts";
import { Refused } from "./door.ts";
import { count, type Counts, type Scene } from "./scene.ts";
import { allWriters, perform, settle } from "./writers/mod.ts";
import { historySaver } from "./writers/history.ts";
import { promptWriter } from "./writers/readers.ts";
import { HOSTS } from "./writers/transcripts.ts";

const AT_ONCE = 20;

/** Twenty writers, commits and prompt hooks in one home, none of which may fail. On a starved machine one may run out of patience. */
export const crowd: Scene = async (chance, size) => {
  await using home = await scratchHome({ wired: HOSTS });
  const writers = [await promptWriter(home), historySaver(home), ...allWriters(home, chance, HOSTS)];
  const each = Math.ceil(size / 100);
  const counts: Counts = { "writers at once": AT_ONCE };
  const ends = await Promise.allSettled(Array.from({ length: AT_ONCE }, async (_, place) => {
    for (let turn = 0; turn < each; turn++) {
      try {
        await perform(home, writers[(place + turn) % writers.length]!.next());
        count(counts, "acknowledged writes");
      } catch (error) {
        if (!(error instanceof Refused && /Another Kevin process is busy|ran out of time/.test(error.message))) {
          throw error;
        }
        count(counts, "writes told to try again");
      }
    }
  }));
  for (const end of ends) if (end.status === "rejected") throw end.reason;
  await settle(home, writers);
  assert(counts["acknowledged writes"]! > AT_ONCE * each / 2, "Most writers were turned away.");
  return counts;
};
