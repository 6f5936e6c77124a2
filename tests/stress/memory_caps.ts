/** Processes that the system refuses more memory in the middle of their work, or whose heap is too small for it. @module */
import assert from "assert";
import type { Chance } from "./chance.ts";
import { doorOf, Killed } from "./door.ts";
import { OPERATIONS } from "./operations.ts";
import { makeRig, type Rig } from "./rig.ts";
import { count, type Counts, type Scene } from "./scene.ts";
import { strikeAll, tripwireAt, type Weapon } from "./strikes.ts";
import { settle } from "./writers/mod.ts";
import { sessionWriter } from "./writers/sessions.ts";
import { HOSTS } from "./writers/transcripts.ts";

/** From a step on, the process gets no more memory than it has. It may die, report a failure, or get by. */
const CAP: Weapon = {
  noun: "failures at a cap",
  mustLand: false,
  trap(aim, _, steps) {
    return {
      env: tripwireAt(aim, 100),
      springs(step, pid) {
        if (steps.push(`set just after ${step}`) !== aim + 1) return false;
        const args = [`--pid=${pid}`, "--data=1", "--core=0"];
        this.isCapped = new Deno.Command("prlimit", { args }).outputSync().success;
        return false;
      },
    };
  },
};

/** Captures long sessions in a heap that grows until they fit. */
async function smallHeaps(rig: Rig, chance: Chance, rounds: number, counts: Counts): Promise<void> {
  await using home = await rig.home(HOSTS);
  const first = chance.below(HOSTS.length);
  for (let round = 0; round < rounds; round++) {
    const hosts = [HOSTS[(first + round) % HOSTS.length]!];
    const writer = sessionWriter(home, chance, { hosts, longOneIn: 1, longExchanges: 30 });
    const job = writer.next();
    for (let megabytes = 4, isDone = false; !isDone; megabytes = Math.ceil(megabytes * 1.5)) {
      assert(megabytes < 400, `${job.name} needs more than 400 MB.`);
      const env = { DENO_V8_FLAGS: `--max-old-space-size=${megabytes}` };
      await using door = doorOf(home, { env, springs: () => false, isCapped: true });
      isDone = await job.run(door).then(() => true, (error) => error instanceof Killed ? false : Promise.reject(error));
      count(counts, isDone ? "long sessions captured" : "failures in a small heap");
      writer.check();
    }
    await settle(home, [writer]);
  }
}

/** Caps a tenth as many processes as are killed. A small run tries only a few kinds of work. */
export const memoryCaps: Scene = async (chance, size, { only } = {}) => {
  await using rig = await makeRig();
  const operations = OPERATIONS.filter(({ name, needs }) => !needs && name === (only ?? name)).slice(
    0,
    Math.ceil(size / 20),
  );
  const counts = await strikeAll(rig, CAP, operations, chance, size / 10);
  if (only) return counts;
  await smallHeaps(rig, chance, Math.min(HOSTS.length, Math.ceil(size / 100)), counts);
  assert(counts["failures in a small heap"], "No heap was too small.");
  return counts;
};
