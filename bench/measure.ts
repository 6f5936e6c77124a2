/** How benchmarks time things. Programs are run in turn, so that a busy moment slows all of them alike. @module */
import { join } from "path";
import type { Machine } from "../tests/support/machine.ts";

/** A program to time. It must exit 0. */
export interface Program {
  argv: string[];
  cwd?: string;
  stdin?: string;
  env?: Record<string, string>;
}

/** A bound that a figure should keep. */
export type Target = { atMost: number } | { atLeast: number };

/** What a benchmark is given. */
export interface Bench {
  /** The folder passed as `--data`, with `locomo/` and `commands.jsonl`. Without it, skip what needs it and say so. */
  data?: string;
  /** Prints a figure, and whether it meets its target. */
  report(name: string, value: number, unit: string, target?: Target): void;
}

/** The middle value. */
export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

/** The milliseconds that some work takes. */
export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Runs a program once, and gives its milliseconds. */
export function timeOnce(machine: Machine, { argv, ...options }: Program): Promise<number> {
  return timed(async () => {
    const { code, stderr } = await machine.run(argv, options);
    if (code !== 0) throw new Error(`${argv.join(" ")} exited ${code}: ${stderr}`);
  });
}

/** Each work's median milliseconds after a warm-up. They are run in turn. */
export async function medianTimes<Name extends string>(
  works: Record<Name, () => unknown>,
  runs: number,
): Promise<Record<Name, number>> {
  const all = Object.entries<() => unknown>(works).map(([name, work]) => ({ name, work, times: [] as number[] }));
  for (let run = -3; run < runs; run++) {
    for (const { work, times } of all) {
      const time = await timed(work);
      if (run >= 0) times.push(time);
    }
  }
  return Object.fromEntries(all.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

/** Each program's median milliseconds after a warm-up, beside `empty`: `deno run` of an empty file. */
export function compare<Name extends string>(
  machine: Machine,
  programs: Record<Name, Program>,
  runs = 31,
): Promise<Record<Name | "empty", number>> {
  const empty = join(machine.root, "empty.js");
  Deno.writeTextFileSync(empty, "");
  const all = Object.entries<Program>({ empty: { argv: [Deno.execPath(), "run", empty] }, ...programs });
  const works = all.map(([name, program]) => [name, (): Promise<number> => timeOnce(machine, program)]);
  return medianTimes<Name | "empty">(Object.fromEntries(works), runs);
}

/** Runs a program once, and gives its milliseconds and its peak resident megabytes. */
export async function timeAndMemory(machine: Machine, program: Program): Promise<{ ms: number; megabytes: number }> {
  const report = join(machine.root, "peak");
  const ms = await timeOnce(machine, {
    ...program,
    argv: ["/usr/bin/time", "-f", "%M", "-o", report, ...program.argv],
  });
  return { ms, megabytes: Number(Deno.readTextFileSync(report)) / 1024 };
}
