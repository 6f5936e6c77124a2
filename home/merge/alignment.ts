/** Works out which line of an older text each line of a newer one comes from. @module */
import { diffIndices } from "node-diff3";

/** Lines that are this alike are one line that was edited, if they are in the same place. */
const ALIKE_IN_PLACE = 0.25;
/** The same, for a line that also moved. */
const ALIKE_ELSEWHERE = 0.7;
/** Above this many pairs of changed lines, comparing each with each would take too long. */
const MAX_PAIRS = 250_000;

/** Where a line comes from. */
export interface Origin {
  /** The index of the older line. */
  from: number;
  /** Whether it is no longer between the same neighbours. */
  hasMoved: boolean;
}

/** Whether a line says something, unlike a blank line, a rule or a bare code fence. */
export function hasWords(line: string): boolean {
  return /[\p{L}\p{N}]/u.test(line);
}

/** Whether a line is a markdown heading. */
export function isHeading(line: string): boolean {
  return /^#{1,6} /.test(line);
}

/** A line's words. In a script that has no spaces, each character counts as one. */
function wordsOf(line: string): Set<string> {
  const text = line.toLowerCase().replace(/^\s*(?:[-*+]|\d+[.)])\s+(?:\[.\] )?/, "");
  return new Set(text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu));
}

function overlap(a: Set<string>, b: Set<string>): number {
  return 2 * a.intersection(b).size / (a.size + b.size || 1);
}

/** How alike two texts are, from 0 to 1, by the words that they share. */
export function likeness(a: string, b: string): number {
  return overlap(wordsOf(a), wordsOf(b));
}

const range = ([start, length]: [number, number]): number[] => Array.from({ length }, (_, at) => start + at);

/** The origin of each line of `lines` in `base`, or `undefined` for a new line. */
export function align(base: string[], lines: string[]): (Origin | undefined)[] {
  const origins: (number | undefined)[] = Array(lines.length).fill(undefined);
  const hunks = diffIndices(base, lines).map(({ buffer1, buffer2 }) => ({
    old: range(buffer1),
    fresh: range(buffer2),
  }));
  const [changedOld, changedFresh] = [
    new Set(hunks.flatMap(({ old }) => old)),
    new Set(hunks.flatMap(({ fresh }) => fresh)),
  ];
  const keptOld = [...base.keys()].filter((at) => !changedOld.has(at));
  [...lines.keys()].filter((at) => !changedFresh.has(at)).forEach((at, nth) => origins[at] = keptOld[nth]);
  const [freeOld, freeFresh] = [
    new Set([...changedOld].filter((at) => hasWords(base[at]!))),
    new Set([...changedFresh].filter((at) => hasWords(lines[at]!))),
  ];
  const pair = (from: number, to: number): void => {
    if (!freeOld.has(from) || !freeFresh.has(to) || isHeading(base[from]!) !== isHeading(lines[to]!)) return;
    origins[to] = from;
    freeOld.delete(from);
    freeFresh.delete(to);
  };
  const pairAlike = (old: number[], fresh: number[], least: number): void => {
    if (old.length * fresh.length > MAX_PAIRS) return;
    const words = fresh.map((to) => wordsOf(lines[to]!));
    const scored = old.flatMap((from) => {
      const own = wordsOf(base[from]!);
      return fresh.map((to, nth) => ({ from, to, score: overlap(own, words[nth]!) }));
    });
    for (const { from, to } of scored.filter(({ score }) => score >= least).sort((a, b) => b.score - a.score)) {
      pair(from, to);
    }
  };
  const byText = Map.groupBy(freeOld, (at) => base[at]!);
  for (const to of [...freeFresh]) pair(byText.get(lines[to]!)?.shift() ?? -1, to);
  for (const { old, fresh } of hunks) pairAlike(old, fresh, ALIKE_ELSEWHERE);
  pairAlike([...freeOld], [...freeFresh], ALIKE_ELSEWHERE);
  for (const { old, fresh } of hunks) {
    pairAlike(old, fresh, ALIKE_IN_PLACE);
    // A line that was rewritten in other words is still in its place.
    const rest = fresh.filter((to) => freeFresh.has(to));
    old.filter((from) => freeOld.has(from)).forEach((from, nth) => pair(from, rest[nth] ?? -1));
  }
  const inPlace = new Set<number>();
  for (const { old, fresh } of hunks) {
    let last = (old[0] ?? Infinity) - 1;
    for (const to of fresh) {
      const from = origins[to] ?? -1;
      if (from > last && from <= old.at(-1)!) inPlace.add(to), last = from;
    }
  }
  return origins.map((from, to) =>
    from === undefined ? undefined : { from, hasMoved: changedFresh.has(to) && !inPlace.has(to) }
  );
}
