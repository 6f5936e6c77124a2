import { scratchHome } from "../support/home.ts";
import type { Scene } from "./scene.ts";
import { allWriters, perform, settle } from "./writers/mod.ts";

const AT_ONCE = 20;

/** Twenty writers of mixed kinds in one home, none of which may fail. */
export const crowd: Scene = async (chance, size) => {
  await using home = await scratchHome();
  const writers = allWriters(home, chance);
  const each = Math.ceil(size / 50);
  const ends = await Promise.allSettled(Array.from({ length: AT_ONCE }, async (_, place) => {
    for (let turn = 0; turn < each; turn++) await perform(home, writers[(place + turn) % writers.length]!.next());
  }));
  for (const end of ends) if (end.status === "rejected") throw end.reason;
  await settle(home, writers);
  return { "writers at once": AT_ONCE, "acknowledged writes": AT_ONCE * each };
};
