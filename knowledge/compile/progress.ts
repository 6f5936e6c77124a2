/** What is left to compile, worked out from the raw material and the records. @module */
import type { Home } from "../../home/home.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { changeStamp, perFile } from "../cache.ts";
import { readRecord, recordPaths } from "./records.ts";
import { readSource, type Source, sourceKey, sourcePaths, type Unit } from "./sources.ts";

/** A source that is not fully compiled. */
export interface Pending extends Omit<Source, "units"> {
  /** How much of it is left. */
  characters: number;
}

/** How far compiling has come. */
export interface Progress {
  /** Oldest first. */
  pending: Pending[];
  /** How many items have been compiled, and when the last one was. */
  items: number;
  lastCompiled?: string;
  /** The `units` of every record that covers this source. */
  covered(path: string): Set<string>;
}

/** Where to go on in a unit, or `undefined` when all of it has been compiled. */
export function resumeAt({ id, text }: Unit, covered: Set<string>): number | undefined {
  if (covered.has(id)) return undefined;
  const parts = [...covered].filter((part) => part.startsWith(`${id}:`))
    .map((part) => part.split(":").slice(1).map(Number) as [number, number, number]).sort(([a], [b]) => a - b);
  let [reached, left] = [0, Infinity];
  for (const [from, to, length] of parts) {
    if (from <= reached && length - to < left) [reached, left] = [to, length - to];
  }
  // A redaction may have shortened the text since. Going back repeats a few characters, and skips none.
  return left === 0 ? undefined : Math.max(0, Math.min(reached, text.length - left));
}

/** Reads the progress. Only sources and records that have changed since the last time are opened. */
export async function readProgress(home: Home): Promise<Progress> {
  const records = await perFile(home, "records", recordPaths(home), (path) => {
    const record = readRecord(home, path);
    const keys = record?.covered.map(({ key }) => key) ?? [];
    return { at: record?.at ?? "", keys, print: fingerprint(JSON.stringify(record?.covered ?? "")) };
  });
  const bySource = Map.groupBy(
    [...records].flatMap(([path, { keys, print }]) => keys.map((key) => ({ key, path, print }))),
    ({ key }) => key,
  );
  const covered = (source: string): Set<string> =>
    new Set(
      (bySource.get(sourceKey(source)) ?? []).flatMap(({ key, path }) =>
        readRecord(home, path)?.covered.flatMap((coverage) => coverage.key === key ? coverage.units : []) ?? []
      ),
    );
  const remainder = (path: string): Pending | null => {
    const { units, ...source } = readSource(home, path);
    const done = covered(path);
    const characters = units.reduce(
      (sum, unit) => sum + unit.text.length - (resumeAt(unit, done) ?? unit.text.length),
      0,
    );
    return characters > 0 ? { ...source, characters } : null;
  };
  const stampOf = (path: string): string =>
    changeStamp(home, path) + (bySource.get(sourceKey(path)) ?? []).map(({ print }) => print).join("");
  const sources = await perFile(home, "pending", sourcePaths(home), remainder, stampOf);
  const times = [...records.values()].map(({ at }) => at).filter(Boolean).sort();
  return {
    pending: [...sources.values()].filter((source) => source !== null)
      .sort((a, b) => a.began === b.began ? 0 : a.began < b.began ? -1 : 1),
    items: times.length,
    lastCompiled: times.at(-1),
    covered,
  };
}
