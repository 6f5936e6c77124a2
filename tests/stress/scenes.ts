/** The kinds of hard use, and how to run one. @module */
import assert from "assert";
import { join } from "path";
import { REPOSITORY } from "../support/packages.ts";
import { which } from "../support/which.ts";
import { chanceFrom } from "./chance.ts";
import { crowd } from "./crowd.ts";
import { damage } from "./damage.ts";
import { fullDisk, readOnly } from "./disk.ts";
import { histories } from "./histories/scene.ts";
import { kills } from "./kills.ts";
import { limits } from "./limits.ts";
import { memoryCaps } from "./memory_caps.ts";
import type { Counts, Part, Scene } from "./scene.ts";
import { slowText } from "./slow_text.ts";

/** Each scene by its name on the command line, with what it shows. One that `isTimed` is left out of the default suite, and one with a `quickSize` runs there at that size. */
export const SCENES: Record<
  string,
  { scene: Scene; shows: string; mounts?: true; needs?: string; isTimed?: true; quickSize?: number }
> = {
  "kills": { scene: kills, shows: "a write that is killed loses and doubles nothing, and the next run recovers" },
  "memory-caps": {
    scene: memoryCaps,
    shows: "a process that runs out of memory loses and doubles nothing, and the next run completes",
    needs: "prlimit",
  },
  "crowd": { scene: crowd, shows: "twenty writers at once each have their write stored once" },
  "full-disk": { scene: fullDisk, shows: "a full disk refuses a write whole, and says why", mounts: true },
  "read-only": { scene: readOnly, shows: "a read-only home answers as before, and refuses writes", mounts: true },
  "damage": { scene: damage, shows: "a damaged index, cache or local state changes no answer and stops no write" },
  "limits": { scene: limits, shows: "input past a limit is refused with the limit named, and stores nothing" },
  "histories": {
    scene: histories,
    shows: "clones that work and sync at random end the same, with nothing lost, misplaced or brought back",
    quickSize: 2,
  },
  "slow-text": { scene: slowText, shows: "no repeated text makes a parser take time out of proportion", isTimed: true },
};

const UNSHARE = ["--mount", ...Deno.uid() === 0 ? [] : ["--map-root-user"]];

/** Why a scene cannot run on this system, if it cannot. */
export function obstacle(name: string): string | undefined {
  const { needs, mounts } = SCENES[name]!;
  if (needs && !which(needs)) return `\`${needs}\` is not installed`;
  if (!mounts) return undefined;
  if (!which("unshare")) return "`unshare` is not installed";
  const args = [...UNSHARE, "mount", "-t", "tmpfs", "tmpfs", import.meta.dirname!];
  const { success, stderr } = new Deno.Command("unshare", { args }).outputSync();
  return success ? undefined : `no mount namespace can be made: ${new TextDecoder().decode(stderr).trim()}`;
}

/** Runs a scene, and throws if it finds a fault. */
export async function play(name: string, seed: number, size: number, part?: Part): Promise<Counts> {
  if (!SCENES[name]!.mounts) return await SCENES[name]!.scene(chanceFrom(seed), size, part);
  const deno = [Deno.execPath(), "run", "-A", "--config", join(REPOSITORY, "deno.json"), import.meta.filename!];
  const args = [...UNSHARE, ...deno, name, `${seed}`, `${size}`];
  const { success, stdout, stderr } = await new Deno.Command("unshare", { args }).output();
  assert(success, new TextDecoder().decode(stderr));
  return JSON.parse(new TextDecoder().decode(stdout));
}

if (import.meta.main) {
  const [name, seed, size] = Deno.args;
  console.log(JSON.stringify(await SCENES[name!]!.scene(chanceFrom(Number(seed)), Number(size))));
}
