/** `deno task stress [scene…] [--seed N] [--size N] [--from N] [--only NAME]`: hard use of the built Kevin, in scratch homes. @module */
import { parseArgs } from "node:util";
import { OPERATIONS } from "./operations.ts";
import { obstacle, play, SCENES } from "./scenes.ts";

const USAGE = `deno task stress [scene…] [--seed N] [--size N] [--from N] [--only NAME]

  scene   ${Object.keys(SCENES).join(", ")}; by default, all
  --seed  decides the writes, the points of the kills and the damage; by default 1
  --size  how many processes to kill, and how many histories to play; by default 1000.
          The other scenes grow with it
  --from  the first history to play, to repeat one or to share them among processes; by default 1
  --only  kill or cap only one kind of work: ${OPERATIONS.map(({ name }) => name).join(", ")}`;

const options = {
  seed: { type: "string", default: "1" },
  size: { type: "string", default: "1000" },
  from: { type: "string", default: "1" },
  only: { type: "string" },
} as const;
const { values: { only, ...values }, positionals } = parseArgs({ args: Deno.args, options, strict: false });
const isUnderstood = positionals.every((name) => Object.hasOwn(SCENES, name)) &&
  (only === undefined || OPERATIONS.some(({ name }) => name === only)) &&
  Object.entries(values).every(([name, value]) => name in options && /^[1-9]\d{0,8}$/.test(`${value}`));
if (!isUnderstood) {
  console.error(USAGE);
  Deno.exit(2);
}
const [seed, size, from] = [Number(values.seed), Number(values.size), Number(values.from)];

for (const name of positionals.length > 0 ? positionals : Object.keys(SCENES)) {
  const [began, reason] = [performance.now(), obstacle(name)];
  console.log(`${name}: ${reason ? `skipped, since ${reason}` : SCENES[name]!.shows}`);
  if (reason) continue;
  try {
    const counts = Object.entries(await play(name, seed, size, { from, only: only as string | undefined })).sort();
    for (const [what, count] of counts) console.log(`${`${count}`.padStart(8)} ${what}`);
    console.log(`  passed in ${Math.round((performance.now() - began) / 1000)} s`);
  } catch (error) {
    console.error(error);
    console.log(`  FAILED. To repeat it: deno task stress ${name} --seed ${seed} --size ${size}`);
    Deno.exitCode = 1;
  }
}
