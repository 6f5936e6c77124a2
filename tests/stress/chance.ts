/** Choices that follow from a seed. */
export interface Chance {
  /** A whole number from 0 up to, and not including, `count`. */
  below(count: number): number;
  oneIn(count: number): boolean;
  pick<T>(items: readonly T[]): T;
  /** A stream of its own, so that what runs at the same time cannot change this one. */
  fork(): Chance;
}

/** The choices for a seed. */
export function chanceFrom(seed: number): Chance {
  const below = (count: number): number => {
    let mixed = seed = seed + 0x9e3779b9 | 0;
    mixed = Math.imul(mixed ^ mixed >>> 16, 0x85ebca6b);
    mixed = Math.imul(mixed ^ mixed >>> 13, 0xc2b2ae35);
    return Math.floor(((mixed ^ mixed >>> 16) >>> 0) / 2 ** 32 * count);
  };
  return {
    below,
    oneIn: (count) => below(count) === 0,
    pick: (items) => items[below(items.length)]!,
    fork: () => chanceFrom(below(2 ** 31)),
  };
}
