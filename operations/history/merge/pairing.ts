/**
 * Finds the files that both clones changed, wherever each now has them. Git takes the most similar new file for a
 * removed one's successor, which for tasks is often another task. Here a file is followed by what it is.
 * @module
 */
import { basename } from "path";
import { isWithin } from "../../../home/disk.ts";
import { isDocument } from "../../../home/documents.ts";
import { type Change, isFile, readVersionText, type Version } from "../../../home/git/objects.ts";
import type { Repository } from "../../../home/git/repository.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { REASON_SUFFIX } from "../../../knowledge/lessons/read.ts";
import { RAW_FOLDER } from "../../../knowledge/pages/list.ts";
import { isSameTask, isTaskPath } from "../../../tasks/edit/identity.ts";

/** A file in one tree. */
export interface Placed {
  path: string;
  version: Version;
}

/** A file that both clones changed. `base` is absent if both created it, and a side is absent if it removed the file. */
export interface Pairing {
  base?: Placed;
  sides: [Placed | undefined, Placed | undefined];
}

/** The share of a renamed page's lines that must be unchanged. */
const RENAME_LIKENESS = 0.6;

function sharedLines(a: string, b: string): number {
  const [first, second] = [a, b].map((text) => new Set(text.match(/^.*[\p{L}\p{N}].*$/gmu)));
  return first!.intersection(second!).size / Math.max(first!.size, second!.size, 1);
}

/** The start of a note's or lesson's name, which is its time to the millisecond. Forgetting renames only the rest. */
function rawKey(path: string): string {
  return /^\d{4}-\d\d-\d\d-\d{9}(?<!0{9})/.exec(basename(path))?.[0] ?? basename(path);
}

/** Which of a side's new files the removed one became, if any. */
async function successorOf(repository: Repository, removed: Placed, added: Placed[]): Promise<Placed | undefined> {
  const isSameName = ({ path }: Placed): boolean => basename(path) === basename(removed.path);
  const candidates = added.filter(({ path }) => !isWithin(path, ".state"))
    .sort((a, b) => Number(isSameName(b)) - Number(isSameName(a)));
  const exact = candidates.find(({ version }) => version.oid === removed.version.oid);
  if (exact || !isDocument(removed.path) || !isFile(removed.version)) return exact;
  const documents = candidates.filter(({ path, version }) =>
    isDocument(path) && isFile(version) && !path.endsWith(REASON_SUFFIX)
  );
  if (isWithin(removed.path, RAW_FOLDER)) {
    const folder = removed.path.split("/", 3).join("/");
    return documents.find(({ path }) => isWithin(path, folder) && rawKey(path) === rawKey(removed.path));
  }
  const text = (await readVersionText(repository, removed.version))!;
  for (const candidate of documents) {
    const isKin = isTaskPath(candidate.path) === isTaskPath(removed.path) &&
      ![RAW_FOLDER, LAYOUT.reports].some((folder) => isWithin(candidate.path, folder));
    if (!isKin) continue;
    const other = (await readVersionText(repository, candidate.version))!;
    const isSuccessor = isTaskPath(removed.path)
      ? isSameTask({ path: removed.path, text }, { path: candidate.path, text: other })
      : sharedLines(text, other) >= RENAME_LIKENESS;
    if (isSuccessor) return candidate;
  }
}

/** Pairs two clones' changes to one base. */
export async function pairFiles(repository: Repository, changes: [Change[], Change[]]): Promise<Pairing[]> {
  const placed = (path: string, version?: Version): Placed | undefined => version && { path, version };
  const added = changes.map((own) =>
    new Map(own.flatMap(({ path, before, after }) => before ? [] : [[path, placed(path, after)!]]))
  );
  const seconds = new Map(changes[1].map((change) => [change.path, change]));
  const pairings: Pairing[] = [];
  for (const { path, before, after } of changes[0]) {
    if (!before || !seconds.has(path)) continue;
    const base = placed(path, before)!;
    const sides: Pairing["sides"] = [placed(path, after), placed(path, seconds.get(path)!.after)];
    for (const side of isWithin(path, ".state") ? [] : [0, 1] as const) {
      if (sides[side]) continue;
      sides[side] = await successorOf(repository, base, [...added[side]!.values()]);
      added[side]!.delete(sides[side]?.path ?? "");
    }
    pairings.push({ base, sides });
  }
  for (const [path, first] of added[0]!) {
    if (added[1]!.has(path)) pairings.push({ sides: [first, added[1]!.get(path)] });
  }
  return pairings;
}
