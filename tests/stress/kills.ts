/** `kill -9` while a process is writing. @module */
import { OPERATIONS } from "./operations.ts";
import { makeRig } from "./rig.ts";
import type { Scene } from "./scene.ts";
import { strikeAll, tripwireAt, type Weapon } from "./strikes.ts";

const KILL: Weapon = {
  noun: "kills",
  mustLand: true,
  trap(aim, chance, steps) {
    // A process that is not held runs on while the signal comes, and so dies between steps, or inside SQLite.
    const isHeld = !chance.oneIn(5);
    return {
      env: tripwireAt(isHeld ? aim : -1, 60_000),
      springs: (step) => steps.push(isHeld ? `just after ${step}` : "in full flight") === aim + 1,
    };
  },
};

/** Kills `size` processes. A kill counts if SIGKILL ended the process after its first write and before its answer. */
export const kills: Scene = async (chance, size, { only } = {}) => {
  await using rig = await makeRig();
  return await strikeAll(rig, KILL, OPERATIONS.filter(({ name }) => name === (only ?? name)), chance, size);
};
