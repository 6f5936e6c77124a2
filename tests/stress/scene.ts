import type { Chance } from "./chance.ts";

/** How often each thing happened. */
export type Counts = Record<string, number>;

/** The part of a scene to play: the histories `from` one on, or `only` one kind of work to kill. */
export interface Part {
  from?: number;
  only?: string;
}

/** One kind of hard use. `size` is the number of kills in the whole run, and the other scenes grow with it. */
export type Scene = (chance: Chance, size: number, part?: Part) => Promise<Counts>;

/** Counts one more of something. */
export function count(counts: Counts, what: string): void {
  counts[what] = (counts[what] ?? 0) + 1;
}
