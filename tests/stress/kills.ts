/** `kill -9` while a process is writing. @module */
import assert from "assert";
import { join } from "path";
import { type ScratchHome, scratchHome, snapshot } from "../support/home.ts";
import { REPOSITORY } from "../support/packages.ts";
import { quote } from "../support/process.ts";
import type { Chance } from "./chance.ts";
import { doorOf, Killed } from "./door.ts";
import type { Writer } from "./ledger.ts";
import { count, type Counts, type Scene } from "./scene.ts";
import { compileWriter } from "./writers/compile.ts";
import { settle } from "./writers/mod.ts";
import { noteWriter } from "./writers/notes.ts";
import { sessionWriter } from "./writers/sessions.ts";
import { taskWriter } from "./writers/tasks.ts";

/** Each kind of write, with its share of the size and about how many steps one takes. Notes come on top. */
const KINDS: [name: string, share: number, steps: number, writer: (home: ScratchHome, chance: Chance) => Writer][] = [
  ["capture", 1 / 3, 12, (home, chance) => sessionWriter(home, chance, true)],
  ["compile", 1 / 3, 44, compileWriter],
  ["task", 1 / 3, 9, taskWriter],
  ["note", 1 / 10, 9, noteWriter],
];

/** A copy of the build whose Deno preloads the tripwire. The launcher, the flags and the bundles are the real ones. */
async function riggedLauncher({ machine }: ScratchHome): Promise<string> {
  const root = join(machine.root, "rigged");
  Deno.mkdirSync(root);
  assert.equal((await machine.run(["cp", "-R", join(REPOSITORY, "bin"), join(REPOSITORY, "dist"), root])).code, 0);
  const deno = quote(Deno.execPath());
  const script = `#!/bin/sh
    case $* in */dist/flags/main.js*) exec ${deno} "$@" ;; esac
    shift && exec ${deno} run --preload "$TRIPWIRE" "$@"\n`;
  Deno.removeSync(join(root, "dist/deno"));
  Deno.writeTextFileSync(join(root, "dist/deno"), script, { mode: 0o755 });
  Deno.writeTextFileSync(join(root, "dist/state-folder"), `${root}/state\n`);
  return join(root, "bin/kevin");
}

async function killWriter(
  [kind, share, usual, makeWriter]: typeof KINDS[0],
  chance: Chance,
  size: number,
  counts: Counts,
) {
  await using home = await scratchHome();
  const [launcher, writer] = [await riggedLauncher(home), makeWriter(home, chance.fork())];
  const wanted = Math.ceil(size * share);
  /** How many steps each kind of job took when it last ran to its end. */
  const lengths = new Map<string, number>();
  for (let [runs, kills] = [0, 0]; kills < wanted; runs++) {
    assert(runs < 50 + wanted * 5, `Only ${kills} of ${runs} ${kind} writes could be killed.`);
    const job = writer.next();
    const aim = chance.below(Math.ceil((lengths.get(job.name) ?? usual) * 1.2) + 1);
    // A process that is not held runs on while the signal comes, and so dies between steps, or inside SQLite.
    const isHeld = !chance.oneIn(4);
    const steps: string[] = [];
    const env = { TRIPWIRE: import.meta.resolve(`./tripwire.ts${isHeld ? `?hold=${aim}` : ""}`) };
    try {
      await using door = doorOf(home, { launcher, env, springs: (step) => steps.push(step) === aim + 1 });
      await job.run(door);
      lengths.set(job.name, steps.length);
      count(counts, "acknowledged writes");
    } catch (error) {
      if (!(error instanceof Killed)) throw error;
      kills++;
      lengths.set(job.name, Math.max(lengths.get(job.name) ?? usual, steps.length * 1.2));
      count(counts, `kills of ${kind} writes`);
      count(counts, isHeld ? `kills just after: ${steps.at(-1)}` : "kills in full flight");
    }
    writer.check();
    // Mostly the next writer finds what the killed one left, and may be killed while it recovers.
    if (chance.oneIn(10)) await settle(home, [writer]);
  }
  await settle(home, [writer]);
  const strays = Object.keys(snapshot(home.root)).filter((path) => path.endsWith(".kevin-draft"));
  for (const _ of strays) count(counts, "drafts left, which git ignores");
}

/** Kills each kind of write in a home of its own. A kill counts if it fell after the first write and before the answer. */
export const kills: Scene = async (chance, size) => {
  const counts: Counts = {};
  const ends = await Promise.allSettled(KINDS.map((kind) => killWriter(kind, chance.fork(), size, counts)));
  for (const end of ends) if (end.status === "rejected") throw end.reason;
  return counts;
};
