/** What every merge of two clones' versions of a file works with. @module */

/** When a change was made. */
export interface Moment {
  /** Moments are ordered by these numbers, the first one first. */
  rank: number[];
  /** Its day, in the user's time zone. */
  day: string;
}

/** One clone's version of a file. */
export interface Side {
  /** With `\n` line ends. */
  text: string;
  /** When the file last came to pass a test that its present text passes. */
  since(test: (text: string) => boolean): Promise<Moment>;
}

/** Two versions of a file, and the one that both were made from. The side that was changed last is second. */
export interface Divergence {
  path: string;
  /** It is empty when both clones created the file. */
  base: string;
  sides: [Side, Side];
  /** Whether a line states a fact that one side has learned and since replaced. The other may have learned it late. */
  isOutdated?(line: string): boolean;
}

/** A fact that both sides changed. The later version stands. */
export interface Dispute {
  stands: string;
  replaced: string;
  /** The day of the change that stands. */
  day: string;
}

/** What a merge decided that the user should hear of. */
export interface Decisions {
  disputes: Dispute[];
  /** The lines that one side removed and the other changed. They stay. */
  spared: string[];
  /** Pairs of new lines, one from each side, that are so alike that they may disagree. Both stay. */
  lookalikes: [string, string][];
}

/** Whether one moment is after another. */
export function isAfter(a: Moment, b: Moment): boolean {
  return (a.rank.map((value, at) => value - b.rank[at]!).find(Boolean) ?? 0) > 0;
}

/** Which side made its change later, and on what day. `holds` says whether a text has that side's change. */
export async function laterSide(
  sides: [Side, Side],
  holds: (text: string, side: 0 | 1) => boolean,
): Promise<{ side: 0 | 1; day: string }> {
  const [first, second] = [
    await sides[0].since((text) => holds(text, 0)),
    await sides[1].since((text) => holds(text, 1)),
  ];
  return isAfter(first, second) ? { side: 0, day: first.day } : { side: 1, day: second.day };
}

/** The value after a merge, when at most one side changed it or both agree. Otherwise it is `undefined`. */
export function agreed<T>(base: T, first: T, second: T): { value: T } | undefined {
  const [was, a, b] = [base, first, second].map((value) => JSON.stringify(value));
  return a === was || a === b ? { value: second } : b === was ? { value: first } : undefined;
}

/** The items of two lists, without those that either side removed from `base`. */
export function mergeSets<T>(base: T[], first: T[], second: T[], key: (item: T) => string = JSON.stringify): T[] {
  const [was, a, b] = [base, first, second].map((list) => new Set(list.map((item) => key(item))));
  return [...Map.groupBy([...first, ...second], (item) => key(item))]
    .filter(([name]) => !was!.has(name) || (a!.has(name) && b!.has(name))).map(([, [item]]) => item!);
}
