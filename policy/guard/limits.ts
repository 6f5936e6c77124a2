/** How much the guard will read. Past any of these a call is blocked. */
export const LIMITS = {
  /** In a command, and in any one value that it builds. */
  characters: 1_000_000,
  /** Commands, words and file names looked at, counting each turn of a loop. */
  steps: 200_000,
  /** In the tree of a recursive command. The rest is taken to hold protected files. */
  names: 200_000,
  /** Of commands within commands. */
  levels: 100,
} as const;

/** Thrown when a command is too much to judge. */
export class PastLimit extends Error {
  constructor(limit: "characters" | "steps" | "levels") {
    const measure = { characters: "characters", steps: "steps once expanded", levels: "levels of nesting" }[limit];
    super(`This command is past the guard's limit of ${LIMITS[limit]} ${measure}, so it cannot be judged.`);
  }
}

/** Gives a text back, unless it is too long. */
export function bounded(text: string): string {
  if (text.length > LIMITS.characters) throw new PastLimit("characters");
  return text;
}

/** Counts the work done on one call. */
export class Budget {
  #steps = 0;
  #levels = 0;

  /** Counts steps. */
  spend(steps = 1): void {
    if ((this.#steps += steps) > LIMITS.steps) throw new PastLimit("steps");
  }

  /** Counts going through a text, and gives it back. */
  scan(text: string): string {
    this.spend(1 + (bounded(text).length >> 7));
    return text;
  }

  /** Does `work` one level down. */
  nested<T>(work: () => T): T {
    this.spend();
    try {
      if (++this.#levels > LIMITS.levels) throw new PastLimit("levels");
      return work();
    } finally {
      this.#levels--;
    }
  }
}
