/** What every search needs to know of all the index's entries, worked out once for each revision. @module */
import type { Catalogue } from "./database.ts";

/** The index's documents as a whole. */
export interface Overview {
  /** Their numbers, in order. */
  numbers: number[];
  /** For each place in `numbers`, and for the end, how many passages the documents before it have. */
  passagesBefore: number[];
  /** The numbers of those that cannot be searched. */
  unsearchable: number[];
  /** The numbers of those that were written to on each day, newest day first. */
  byDay(): [day: string, numbers: number[]][];
}

function summarise({ entries }: Catalogue): Overview {
  const numbers = [...entries.keys()].sort((a, b) => a - b);
  const [passagesBefore, unsearchable]: [number[], number[]] = [[0], []];
  numbers.forEach((number, at) => {
    const { shapes, problem } = entries.get(number)!;
    passagesBefore.push(passagesBefore[at]! + shapes.length);
    if (problem) unsearchable.push(number);
  });
  let days: ReturnType<Overview["byDay"]> | undefined;
  const groupByDay = (): ReturnType<Overview["byDay"]> => {
    const groups = new Map<string, number[]>();
    numbers.forEach((number) =>
      entries.get(number)!.days.forEach(({ 0: day }) => groups.get(day)?.push(number) ?? groups.set(day, [number]))
    );
    return [...groups].sort((a, b) => a[0] < b[0] ? 1 : -1);
  };
  return { numbers, passagesBefore, unsearchable, byDay: () => days ??= groupByDay() };
}

let last: { revision: string; overview: Overview } | undefined;

/** The overview of a catalogue. */
export function overviewOf(catalogue: Catalogue): Overview {
  if (last?.revision !== catalogue.revision) last = { revision: catalogue.revision, overview: summarise(catalogue) };
  return last.overview;
}
