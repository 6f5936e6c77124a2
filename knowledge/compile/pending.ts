/** What is left to compile of one source. @module */
import { readJson, writeCache } from "../../home/derived_files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { KNOWLEDGE_CACHE } from "../cache.ts";
import { digestBytes } from "./digest.ts";
import type { SourcePart, SourceUnit } from "./sources.ts";

/** Text that is not compiled yet. */
export interface PendingText {
  characters: number;
  /** About how many bytes their digest takes. */
  digestBytes: number;
  /** The times of its first and last units. */
  first?: string;
  last?: string;
}

/** What is remembered of a part of a long session. It holds while the part and the coverage of its units stay the same. */
interface KnownPart {
  /** The ids of its units and of those that they correct, with spaces between them. */
  ids: string;
  coverage: string;
  pending?: PendingText;
}

const splitUnits = new WeakMap<Set<string>, Map<string, string[]>>();

/** The entries of the coverage that say that only some of a unit was shown. */
function piecesCovered(id: string, covered: Set<string>): string[] {
  if (!splitUnits.has(covered)) {
    const pieces = [...covered].filter((entry) => entry.includes(":"));
    splitUnits.set(covered, Map.groupBy(pieces, (entry) => entry.split(":", 1)[0]!));
  }
  return splitUnits.get(covered)!.get(id) ?? [];
}

/** The offset in a unit's text at which compiling resumes, or `undefined` when all of it is compiled. */
export function resumeOffset({ id, text, corrects }: SourceUnit, covered: Set<string>): number | undefined {
  if (covered.has(id)) return undefined;
  if (corrects && !covered.has(corrects) && piecesCovered(corrects, covered).length === 0) return undefined;
  const pieces = piecesCovered(id, covered)
    .map((piece) => piece.split(":").slice(1).map(Number) as [number, number, number]).sort(([a], [b]) => a - b);
  let [reached, left] = [0, Infinity];
  for (const [from, to, length] of pieces) {
    if (from <= reached && length - to < left) [reached, left] = [to, length - to];
  }
  // A redaction may have shortened the text since then. The earlier of the two offsets may repeat a few characters, but
  // skips none.
  return left === 0 ? undefined : Math.max(0, Math.min(reached, text.length - left));
}

function pendingIn(all: SourceUnit[], covered: Set<string>, measuresDigest = true): PendingText | undefined {
  const offsets = new Map(all.map((unit) => [unit, resumeOffset(unit, covered) ?? unit.text.length]));
  const units = all.filter((unit) => offsets.get(unit)! < unit.text.length);
  return units.length === 0 ? undefined : {
    characters: units.reduce((sum, unit) => sum + unit.text.length - offsets.get(unit)!, 0),
    digestBytes: measuresDigest ? digestBytes(units, (unit) => offsets.get(unit)!) : 0,
    first: units[0]!.time,
    last: units.at(-1)!.time,
  };
}

/** `pendingIn` for each part of a long session. A part is read only if it, or its coverage, has changed. */
function pendingInEach(
  home: Home,
  path: string,
  parts: SourcePart[],
  covered: Set<string>,
): (PendingText | undefined)[] {
  const cache = `${KNOWLEDGE_CACHE}/parts/${fingerprint(path)}.json`;
  const before = readJson<Record<string, KnownPart>>(home, cache) ?? {};
  const coverageOf = (ids: string): string =>
    fingerprint(ids.split(" ").map((id) => covered.has(id) ? "+" : piecesCovered(id, covered).join(" ")).join());
  const known = parts.map(({ hash, units }): [string, KnownPart] => {
    const old = before[hash];
    if (old && old.coverage === coverageOf(old.ids)) return [hash, old];
    const all = units();
    const ids = all.flatMap(({ id, corrects }) => corrects ? [id, corrects] : [id]).join(" ");
    return [hash, { ids, coverage: coverageOf(ids), pending: pendingIn(all, covered) }];
  });
  if (known.some(([hash, part]) => before[hash] !== part)) writeCache(home, cache, Object.fromEntries(known));
  return known.map(([, { pending }]) => pending);
}

/**
 * What is left of each of a source's parts that is not fully compiled, with the part's index. Without `measuresDigest`,
 * a source in one part gets 0 for `digestBytes`.
 */
export function pendingParts(
  home: Home,
  path: string,
  parts: SourcePart[],
  covered: Set<string>,
  measuresDigest = true,
): (PendingText & { at: number })[] {
  const all = parts.length > 1
    ? pendingInEach(home, path, parts, covered)
    : [pendingIn(parts[0]!.units(), covered, measuresDigest)];
  return all.flatMap((pending, at) => pending ? [{ ...pending, at }] : []);
}
