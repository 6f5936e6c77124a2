/** What is left to compile, worked out from the raw material and the records. @module */
import { cacheKey, cachePerFile } from "../../home/file_cache.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { sessionFiles } from "../../sessions/mod.ts";
import { KNOWLEDGE_CACHE } from "../cache.ts";
import { digestBytes } from "./digest.ts";
import { type CompileRecord, compileRecordPaths, type Coverage, readRecord } from "./records.ts";
import { type CompileSource, readSource, sourceKey, sourcePaths, type SourceUnit } from "./sources.ts";

/** A source that is not fully compiled. */
export interface PendingSource extends Omit<CompileSource, "units"> {
  /** How many of its characters are not compiled yet. */
  characters: number;
  /** About how many bytes their digest takes. */
  digestBytes: number;
  /** The times of its first and last pending units. */
  first?: string;
  last?: string;
}

export interface CompileProgress {
  /** Oldest first. */
  pending: PendingSource[];
  /** How many items have been compiled, and when the last one was. */
  items: number;
  lastCompiled?: string;
  /** The `units` of every record that covers this source. */
  covered(path: string): Set<string>;
  /** The records of the items that wrote in this page. */
  recordsOfPage(path: string): CompileRecord[];
  /** The day of the newest material that any page was written from. */
  newestDay: string;
}

/** The offset in a unit's text at which compiling resumes, or `undefined` when all of it is compiled. */
export function resumeOffset({ id, text, corrects }: SourceUnit, covered: Set<string>): number | undefined {
  if (covered.has(id)) return undefined;
  if (corrects && !covered.has(corrects) && !covered.values().some((part) => part.startsWith(`${corrects}:`))) {
    return undefined;
  }
  const parts = [...covered].filter((part) => part.startsWith(`${id}:`))
    .map((part) => part.split(":").slice(1).map(Number) as [number, number, number]).sort(([a], [b]) => a - b);
  let [reached, left] = [0, Infinity];
  for (const [from, to, length] of parts) {
    if (from <= reached && length - to < left) [reached, left] = [to, length - to];
  }
  // A redaction may have shortened the text since then. The earlier of the two offsets may repeat a few characters, but
  // skips none.
  return left === 0 ? undefined : Math.max(0, Math.min(reached, text.length - left));
}

/** Reads the progress. Only sources and records that have changed since the last time are opened. */
export async function readProgress(home: Home): Promise<CompileProgress> {
  const records = await cachePerFile(
    home,
    `${KNOWLEDGE_CACHE}/records.json`,
    compileRecordPaths(home),
    (path) => {
      const record = readRecord(home, path);
      const keys = record?.covered.map(({ key }) => key) ?? [];
      const pages = record?.pages.map(({ path }) => path) ?? [];
      const day = record?.pages.map(({ since = "" }) => since.slice(0, 10)).sort().at(-1) ?? "";
      return {
        at: record?.at ?? "",
        keys,
        pages,
        day,
        coverageHash: fingerprint(JSON.stringify(record?.covered ?? "")),
      };
    },
  );
  // One record can cover thousands of skipped sources, so each is opened once.
  const opened = new Map<string, Map<string, Coverage[]>>();
  const coverageIn = (path: string, key: string): Coverage[] => {
    if (!opened.has(path)) opened.set(path, Map.groupBy(readRecord(home, path)?.covered ?? [], ({ key }) => key));
    return opened.get(path)!.get(key) ?? [];
  };
  const bySource = Map.groupBy(
    [...records].flatMap(([path, { keys, coverageHash }]) => keys.map((key) => ({ key, path, coverageHash }))),
    ({ key }) => key,
  );
  const paths = sourcePaths(home);
  const renamed = new Set(sessionFiles(home).flatMap(({ path, key }) => sourceKey(path) === key ? [] : [path]));
  // A renamed session's earlier records are under keys that no file has now. Ids of turns are unique, so it can be
  // given all of those.
  const unused = renamed.size > 0 ? new Set(bySource.keys()).difference(new Set(paths.map(sourceKey))) : [];
  const recordsOf = (path: string): { key: string; path: string; coverageHash: string }[] =>
    [sourceKey(path), ...renamed.has(path) ? unused : []].flatMap((key) => bySource.get(key) ?? []);
  const covered = (source: string): Set<string> =>
    new Set(recordsOf(source).flatMap(({ key, path }) => coverageIn(path, key).flatMap(({ units }) => units)));
  const pendingPart = (path: string): PendingSource | null => {
    const { units: all, ...source } = readSource(home, path);
    const done = covered(path);
    const offsets = new Map(all.map((unit) => [unit, resumeOffset(unit, done) ?? unit.text.length]));
    const units = all.filter((unit) => offsets.get(unit)! < unit.text.length);
    if (units.length === 0) return null;
    return {
      ...source,
      characters: units.reduce((sum, unit) => sum + unit.text.length - offsets.get(unit)!, 0),
      digestBytes: digestBytes(units, (unit) => offsets.get(unit)!),
      first: units[0]!.time,
      last: units.at(-1)!.time,
    };
  };
  const keyOf = (path: string): string =>
    cacheKey(home, path) + recordsOf(path).map(({ coverageHash }) => coverageHash).join("");
  const sources = await cachePerFile(home, `${KNOWLEDGE_CACHE}/pending.json`, paths, pendingPart, keyOf);
  const times = [...records.values()].map(({ at }) => at).filter(Boolean).sort();
  return {
    pending: [...sources.values()].filter((source) => source !== null)
      .sort((a, b) => a.began === b.began ? 0 : a.began < b.began ? -1 : 1),
    items: times.length,
    lastCompiled: times.at(-1),
    covered,
    recordsOfPage: (page) =>
      [...records].flatMap(([path, { pages }]) => pages.includes(page) ? readRecord(home, path) ?? [] : []),
    newestDay: [...records.values()].reduce((newest, { day }) => day > newest ? day : newest, ""),
  };
}
