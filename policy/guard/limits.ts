import { OutOfTime, timeLeft } from "../../home/deadline.ts";

/** Limits on the guard's work for one call. A call that exceeds one is blocked, except as noted for `names`. */
export const GUARD_LIMITS = {
  /** The length of a command, and of any one value that it builds. */
  characters: 1_000_000,
  /** The commands, words and file names that are examined, counting each iteration of a loop. */
  steps: 200_000,
  /** The names scanned for a recursive command. The guard assumes that the rest include protected files. */
  names: 200_000,
  /** The depth to which commands may be nested. */
  levels: 100,
  /** The time for a call in the hook, which a slow disk can use up. The hosts wait longer. */
  seconds: 10,
} as const;

/** Thrown when a command is too large or too complex to judge. */
export class LimitExceeded extends Error {
  constructor(limit: "characters" | "steps" | "levels") {
    const measure = { characters: "characters", steps: "steps once expanded", levels: "levels of nesting" }[limit];
    super(`This command is past the guard's limit of ${GUARD_LIMITS[limit]} ${measure}, so it cannot be judged.`);
  }
}

/** Returns the text, or throws if it exceeds the limit on characters. */
export function requireLength(text: string): string {
  if (text.length > GUARD_LIMITS.characters) throw new LimitExceeded("characters");
  return text;
}

/** Throws once the hook's deadline has passed. */
export function requireTime(): void {
  if (timeLeft() < 0) throw new OutOfTime(`It ran out of time after ${GUARD_LIMITS.seconds} seconds.`);
}

/** Counts the work done on one call, and throws when it exceeds a limit. */
export class WorkBudget {
  #steps = 0;
  #levels = 0;

  spend(steps = 1): void {
    if ((this.#steps += steps) > GUARD_LIMITS.steps) throw new LimitExceeded("steps");
    requireTime();
  }

  /** Spends steps in proportion to a text's length, and returns the text. */
  scan(text: string): string {
    this.spend(1 + (requireLength(text).length >> 7));
    return text;
  }

  /** Runs `work` one level of nesting deeper. */
  nested<T>(work: () => T): T {
    this.spend();
    try {
      if (++this.#levels > GUARD_LIMITS.levels) throw new LimitExceeded("levels");
      return work();
    } finally {
      this.#levels--;
    }
  }
}
