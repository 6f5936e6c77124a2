/** Ends processes in the middle of their work, one after another, and checks the home after each. @module */
import assert from "assert";
import { which } from "../support/which.ts";
import type { Chance } from "./chance.ts";
import { doorOf, Killed, KilledIdle, type Trap } from "./door.ts";
import { checkWholeFiles } from "./ledger.ts";
import type { Operation } from "./operations.ts";
import type { Rig } from "./rig.ts";
import { count, type Counts } from "./scene.ts";
import { settle } from "./writers/mod.ts";

/** Each check reads the whole home, so a new one keeps a strike's cost from growing. */
const STRIKES_A_HOME = 125;
/** With fewer strikes than this in a home, its jobs' lengths are guessed. */
const MEASURED_FROM = 10;
const HOMES_AT_ONCE = navigator.hardwareConcurrency + 1;

/** A way to end a process. */
export interface Weapon {
  noun: string;
  /** Whether a run that survives is made again. Otherwise it counts towards the size. */
  mustLand: boolean;
  /** Strikes at the step numbered `aim`, and adds to `steps` each one that the process reaches. */
  trap(aim: number, chance: Chance, steps: string[]): Trap;
}

/** The environment in which a rigged process stands still at a step. */
export function tripwireAt(hold: number, ms: number): Record<string, string> {
  return { TRIPWIRE: import.meta.resolve(`./tripwire.ts?hold=${hold}&ms=${ms}`) };
}

async function strikeHome(
  rig: Rig,
  weapon: Weapon,
  operation: Operation,
  chance: Chance,
  wanted: number,
  counts: Counts,
) {
  await using home = await rig.home(operation.wired);
  const writer = await operation.writer(home, chance.fork());
  /** About how many steps each kind of job takes. */
  const lengths = new Map<string, number>();
  for (let [runs, strikes] = [0, 0]; strikes < wanted; runs++) {
    assert(runs < 50 + wanted * 5, `Only ${strikes} of ${runs} runs could be killed.`);
    const job = writer.next();
    const length = lengths.get(job.name) ?? operation.steps;
    // The first run of a job is left to finish, so that the later ones can be struck in all of their length.
    const isMeasured = wanted >= MEASURED_FROM && !lengths.has(job.name);
    const [aim, steps] = [isMeasured ? -1 : chance.below(Math.ceil(length * 1.1)), [] as string[]];
    try {
      await using door = doorOf(home, weapon.trap(aim, chance, steps));
      await job.run(door);
      // One short run, such as a repeat that finds its work done, must not bring every aim to the first steps.
      lengths.set(job.name, Math.max(steps.length, isMeasured ? 1 : length * 0.8));
      count(counts, "runs that were acknowledged");
      if (!weapon.mustLand) strikes++;
    } catch (error) {
      if (!(error instanceof Killed)) throw error;
      lengths.set(job.name, Math.max(length, steps.length * 1.15));
      if (!(error instanceof KilledIdle)) {
        strikes++;
        for (const what of ["in all", `of ${job.name}`, steps[aim]]) count(counts, `${weapon.noun} ${what}`);
      }
    }
    writer.check();
    checkWholeFiles(home);
    // Mostly the next run finds what the last one left, and may be struck while it recovers.
    if (chance.oneIn(25)) await settle(home, [writer]);
  }
  await settle(home, [writer]);
}

/** Shares `size` strikes among the operations by their weights, with at least one for each. */
export async function strikeAll(
  rig: Rig,
  weapon: Weapon,
  all: Operation[],
  chance: Chance,
  size: number,
): Promise<Counts> {
  const counts: Counts = {};
  const operations = all.filter(({ name, needs }) => {
    if (!needs || which(needs)) return true;
    assert.notEqual(Deno.env.get("CI"), "true", `\`${needs}\` is not installed.`);
    count(counts, `left out, since \`${needs}\` is not installed: ${name}`);
  });
  const total = operations.reduce((sum, { weight }) => sum + weight, 0);
  const homes = operations.flatMap((operation) => {
    const share = Math.ceil(size * operation.weight / total);
    const length = Math.ceil(share / STRIKES_A_HOME);
    return Array.from(
      { length },
      (_, at) => ({ operation, wanted: Math.floor((share + at) / length), own: chance.fork() }),
    );
  }).values();
  const faults: string[] = [];
  await Promise.all(Array.from({ length: HOMES_AT_ONCE }, async () => {
    for (const { operation, wanted, own } of homes) {
      await strikeHome(rig, weapon, operation, own, wanted, counts)
        .catch((error) => faults.push(`--only ${operation.name}: ${error.stack}`));
    }
  }));
  if (faults.length > 0) throw new Error([`${faults.length} homes failed.`, ...faults].join("\n\n"));
  return counts;
}
