/** A full disk and a read-only home. Both mount file systems, so they run in a mount namespace of their own. @module */
import assert from "assert";
import { type ScratchHome, scratchHome } from "../support/home.ts";
import { scratchMachine } from "../support/machine.ts";
import { answers, MIDDAY } from "./answers.ts";
import { Refused } from "./door.ts";
import type { Job } from "./ledger.ts";
import { count, type Counts, type Scene } from "./scene.ts";
import { allWriters, perform, settle } from "./writers/mod.ts";

const BLOCK = 4096;

function mount(folder: string, ...args: string[]): Disposable {
  const run = (program: string, args: string[]) => {
    const { success, stderr } = new Deno.Command(program, { args }).outputSync();
    assert(success, new TextDecoder().decode(stderr));
  };
  run("mount", [...args, folder]);
  return { [Symbol.dispose]: () => run("umount", ["--lazy", folder]) };
}

/** Takes all of a disk but `spare` blocks. */
function fill(folder: string, spare: number): Disposable {
  const path = `${folder}/filler`;
  using file = Deno.createSync(path);
  assert.throws(() => {
    for (const zeros = new Uint8Array(1 << 20);;) file.writeSync(zeros);
  }, /No space left/);
  file.truncateSync(file.statSync().size - spare * BLOCK);
  return { [Symbol.dispose]: () => Deno.removeSync(path) };
}

/** Runs a job that may be refused, as long as the message gives the cause. */
async function attempt(home: ScratchHome, job: Job, cause: RegExp, counts: Counts): Promise<void> {
  try {
    await perform(home, job);
    count(counts, "acknowledged writes");
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    assert(cause.test(error.message) && !/\n +at |Uncaught/.test(error.message), `${job.name}: ${error.message}`);
    count(counts, "refused writes");
  }
}

/** The user's whole folder is on a disk with room for none, some or all of a write. */
export const fullDisk: Scene = async (chance, size) => {
  await using machine = await scratchMachine();
  using _disk = mount(machine.userHome, "-t", "tmpfs", "-o", "size=32m", "tmpfs");
  const home = await scratchHome({ machine, ...MIDDAY });
  const writers = allWriters(home, chance);
  const counts: Counts = {};
  for (let round = 0; round < Math.max(2, size / 20); round++) {
    for (const writer of writers) {
      const job = writer.next();
      using _filler = fill(machine.userHome, round === 0 ? 0 : chance.below(job.name === "compile" ? 12 : 4));
      await attempt(home, job, /No space left/, counts);
      writer.check();
    }
    if (round % 10 !== 1) continue;
    await settle(home, writers);
    const before = await answers(home);
    Deno.removeSync(`${home.root}/.state/cache`, { recursive: true });
    using _filler = fill(machine.userHome, chance.below(2) * chance.below(16));
    assert.deepEqual(await answers(home), before);
  }
  await settle(home, writers);
  assert(counts["refused writes"], "The disk was never full.");
  return counts;
};

/** Every write is refused, and every question answered, with the cache and without it. */
export const readOnly: Scene = async (chance, size) => {
  await using home = await scratchHome(MIDDAY);
  const writers = allWriters(home, chance);
  const counts: Counts = {};
  const freeze = () => mount(home.root, "--bind", "-o", "ro", home.root);
  for (let round = 0; round < size / 200; round++) {
    for (const writer of writers) await perform(home, writer.next());
    const before = await answers(home);
    if (round % 2 === 0) Deno.removeSync(`${home.root}/.state/cache`, { recursive: true });
    {
      using _frozen = freeze();
      assert.deepEqual(await answers(home), before);
    }
    for (const writer of writers) {
      const job = writer.next();
      using _frozen = freeze();
      await attempt(home, job, /Read-only file system/, counts);
    }
    await settle(home, writers);
  }
  assert.equal(counts["acknowledged writes"], undefined);
  return counts;
};
