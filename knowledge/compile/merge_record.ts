/** Merges two clones' versions of a compile record. Only forgetting and renumbering change one. @module */
import { type Divergence, mergeSets } from "../../home/merge/sides.ts";
import { type CompileRecord, formatRecord } from "./records.ts";

/** Keeps the entries that neither side removed, and joins each one's two versions. */
function mergeEntries<T>(lists: T[][], key: (entry: T) => string, join: (a: T, b: T) => T): T[] {
  const [was, first, second] = lists as [T[], T[], T[]];
  return mergeSets(was, first, second, key)
    .map((entry) => join(entry, second.find((other) => key(other) === key(entry)) ?? entry));
}

/** Merges a record. Text that is not JSON throws a `SyntaxError`. */
export function mergeRecord({ base, sides }: Divergence): string {
  const records = [base || "{}", sides[0].text, sides[1].text].map((text): Partial<CompileRecord> => JSON.parse(text));
  const covered = mergeEntries(
    records.map(({ covered }) => covered ?? []),
    ({ key }) => key,
    (a, b) => ({ ...a, units: mergeSets([], a.units, b.units) }),
  );
  const pages = mergeEntries(
    records.map(({ pages }) => pages ?? []),
    ({ path }) => path,
    (a, b) => ({ ...a, lines: mergeSets([], a.lines, b.lines) }),
  );
  const skipped = records[1]!.skipped && records[2]!.skipped;
  return formatRecord({ ...records[2] as CompileRecord, covered, pages, skipped });
}
