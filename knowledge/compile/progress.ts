/** What is left to compile, worked out from the raw material and the records. @module */
import { cachePerFile } from "../../home/file_cache.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { compareText } from "../../home/text.ts";
import { sessionFiles } from "../../sessions/mod.ts";
import { KNOWLEDGE_CACHE } from "../cache.ts";
import { pendingParts, type PendingText } from "./pending.ts";
import { type CompileRecord, compileRecordPaths, type Coverage, readRecord } from "./records.ts";
import { type CompileSource, openSource, sourceKey, sourceStamps } from "./sources.ts";

/** A source that is not fully compiled. */
export interface PendingSource extends Omit<CompileSource, "units">, PendingText {}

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

/** The coverage in each record that this process has opened, so that a run of many items opens each record once. */
const openedRecords = new Map<string, { hash: string; coverage: Map<string, Coverage[]> }>();

/** Working out a digest's size is most of the cost of a first look, so of the older sessions only 1 in 16 is measured. */
const NEWEST_MEASURED = 200;
const USUAL_SHARE = 0.5;
const isOutsideSample = (path: string): boolean => !fingerprint(path).startsWith("0");
const isSession = (path: string): boolean => path.startsWith(`${LAYOUT.sessions}/`) && path.endsWith(".md");

/** Gives each session that was not measured as many bytes of digest for each character as the measured ones have. */
function withEstimates(pending: PendingSource[], unmeasured: Set<string>): PendingSource[] {
  const measured = pending.filter(({ kind, digestBytes }) => kind === "session" && digestBytes > 0);
  const total = (field: "characters" | "digestBytes"): number => measured.reduce((sum, one) => sum + one[field], 0);
  const share = total("digestBytes") / total("characters") || USUAL_SHARE;
  return pending.map((one) =>
    one.digestBytes === 0 && unmeasured.has(one.path) ? { ...one, digestBytes: Math.ceil(one.characters * share) } : one
  );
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
  const coverageIn = (path: string, hash: string): Map<string, Coverage[]> => {
    if (openedRecords.get(path)?.hash !== hash) {
      openedRecords.set(path, { hash, coverage: Map.groupBy(readRecord(home, path)?.covered ?? [], ({ key }) => key) });
    }
    return openedRecords.get(path)!.coverage;
  };
  const bySource = Map.groupBy(
    [...records].flatMap(([path, { keys, coverageHash }]) => keys.map((key) => ({ key, path, coverageHash }))),
    ({ key }) => key,
  );
  const stamps = await sourceStamps(home);
  const paths = [...stamps.keys()];
  const unmeasured = new Set(paths.filter(isSession).slice(0, -NEWEST_MEASURED).filter(isOutsideSample));
  const renamed = new Set(
    sessionFiles(home, paths.filter(isSession)).flatMap(({ path, key }) => sourceKey(path) === key ? [] : [path]),
  );
  // A renamed session's earlier records are under keys that no file has now. Ids of turns are unique, so it can be
  // given all of those.
  const unused = renamed.size > 0 ? new Set(bySource.keys()).difference(new Set(paths.map(sourceKey))) : [];
  const recordsOf = (path: string): { key: string; path: string; coverageHash: string }[] =>
    [sourceKey(path), ...renamed.has(path) ? unused : []].flatMap((key) => bySource.get(key) ?? []);
  const covered = (source: string): Set<string> =>
    new Set(
      recordsOf(source).flatMap(({ key, path, coverageHash }) =>
        coverageIn(path, coverageHash).get(key)?.flatMap(({ units }) => units) ?? []
      ),
    );
  const pendingPart = (path: string): PendingSource | null => {
    const { parts, ...source } = openSource(home, path);
    const left = pendingParts(home, path, parts, covered(path), !unmeasured.has(path));
    if (left.length === 0) return null;
    return {
      ...source,
      characters: left.reduce((sum, { characters }) => sum + characters, 0),
      digestBytes: left.reduce((sum, { digestBytes }) => sum + digestBytes, 0),
      first: left[0]!.first,
      last: left.at(-1)!.last,
    };
  };
  const keyOf = (path: string): string =>
    stamps.get(path) +
    fingerprint(`${unmeasured.has(path)} ${recordsOf(path).map(({ coverageHash }) => coverageHash)}`);
  const sources = await cachePerFile(home, `${KNOWLEDGE_CACHE}/pending.json`, paths, pendingPart, keyOf);
  const times = [...records.values()].map(({ at }) => at).filter(Boolean).sort();
  return {
    pending: withEstimates([...sources.values()].filter((source) => source !== null), unmeasured)
      .sort((a, b) => compareText(a.began, b.began)),
    items: times.length,
    lastCompiled: times.at(-1),
    covered,
    recordsOfPage: (page) =>
      [...records].flatMap(([path, { pages }]) => pages.includes(page) ? readRecord(home, path) ?? [] : []),
    newestDay: [...records.values()].reduce((newest, { day }) => day > newest ? day : newest, ""),
  };
}
