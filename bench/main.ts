/** `deno task bench [name…] [--data=DIR]`: runs the benchmarks in this folder, by default all. @module */
import { resolve } from "path";
import { entries } from "../home/disk.ts";
import type { Bench, Target } from "./measure.ts";

let missed = 0;

function verdict(value: number, target: Target): string {
  const isMet = "atMost" in target ? value <= target.atMost : value >= target.atLeast;
  if (!isMet) missed++;
  return `${"atMost" in target ? `at most ${target.atMost}` : `at least ${target.atLeast}`}: ${
    isMet ? "met" : "MISSED"
  }`;
}

const data = Deno.args.find((arg) => arg.startsWith("--data="))?.slice("--data=".length);
const bench: Bench = {
  data: data && resolve(Deno.env.get("INIT_CWD") ?? ".", data),
  report(name, value, unit, target): void {
    const figure = `${value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2).padStart(8)} ${unit}`;
    console.log(`  ${name.padEnd(66)} ${figure.padEnd(24)} ${target ? verdict(value, target) : ""}`.trimEnd());
  },
};

const named = Deno.args.filter((arg) => !arg.startsWith("--"));
const all = entries(import.meta.dirname!).filter(({ isFile }) => isFile).map(({ name }) => name.replace(/\.ts$/, ""));
for (const name of named.length > 0 ? named : all.filter((name) => name !== "main")) {
  // Files with no default export hold what the benchmarks share.
  const { default: run } = await import(`./${name}.ts`);
  if (!run) continue;
  console.log(name);
  await run(bench);
}
console.log(missed === 0 ? "Every target was met." : `Targets missed: ${missed}.`);
