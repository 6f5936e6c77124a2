import type { Chance } from "./chance.ts";

/** How often each thing happened. */
export type Counts = Record<string, number>;

/**
 * One kind of hard use. `size` is the number of kills in the whole run, and the other scenes grow with it. `from` is the
 * first history to play.
 */
export type Scene = (chance: Chance, size: number, from?: number) => Promise<Counts>;

/** Counts one more of something. */
export function count(counts: Counts, what: string): void {
  counts[what] = (counts[what] ?? 0) + 1;
}
