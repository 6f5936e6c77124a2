import type { ScratchHome } from "../../support/home.ts";
import type { HostName } from "../../support/packages.ts";
import type { Chance } from "../chance.ts";
import { doorOf } from "../door.ts";
import type { Job, Writer } from "../ledger.ts";
import { compileWriter } from "./compile.ts";
import { noteWriter } from "./notes.ts";
import { sessionWriter } from "./sessions.ts";
import { taskWriter } from "./tasks.ts";

/** A writer of each kind. Compiling is last, since it settles on what the others have stored. */
export function allWriters(home: ScratchHome, chance: Chance, hosts: HostName[] = ["claude", "codex"]): Writer[] {
  const writers = [taskWriter, noteWriter].map((writer) => writer(home, chance.fork()));
  return [sessionWriter(home, chance.fork(), { hosts }), ...writers, compileWriter(home)];
}

/** Runs a job in processes of its own. */
export async function perform(home: ScratchHome, job: Job): Promise<void> {
  await using door = doorOf(home);
  await job.run(door);
}

/** Checks the writers, then that the next run leaves nothing half done. */
export async function settle(home: ScratchHome, writers: Writer[]): Promise<void> {
  await using door = doorOf(home);
  for (const writer of writers) writer.check();
  for (const writer of writers) await writer.settle(door);
}
