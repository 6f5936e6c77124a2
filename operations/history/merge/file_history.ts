/** When each part of a file was last changed, from the commits that hold it. @module */
import { basename } from "path";
import {
  changesBetween,
  type Commit,
  readCommit,
  readVersionText,
  type Version,
  versionAt,
} from "../../../home/git/objects.ts";
import type { Repository } from "../../../home/git/repository.ts";
import type { Moment, Side } from "../../../home/merge/sides.ts";
import { dayAt } from "../../../home/time.ts";

const HOUR_MS = 3_600_000;

/** One file in one commit. */
export interface Revision {
  commit: Commit;
  path: string;
  version: Version;
}

/** The trailer by which a commit says when a file was edited. A save may come days after the edit. */
export function editTrailer(path: string, time: Date): string {
  return `Edited: ${time.toISOString()} ${path}`;
}

function editTime({ commit, path }: Revision): number {
  const line = commit.message.split("\n").find((line) => line.startsWith("Edited: ") && line.slice(33) === path);
  return Date.parse(line?.slice(8, 32) ?? "") || commit.time;
}

/**
 * The moment of an edit. A page that is compiled today from last month's session is dated last month, and that date
 * decides which fact is the later one. So where the edit set `updated` or added a source, its time is held to that day.
 */
export function momentOf(time: number, zone: string, text: string, earlier = ""): Moment {
  const dating = (text: string): string => text.match(/^updated:.*|^ +- "?knowledge\/raw\/.*/gm)?.join() ?? "";
  const stated = dating(text) === dating(earlier)
    ? NaN
    : Date.parse(/^updated: *["']?([\d-]{10})/m.exec(text)?.[1] ?? "");
  // Time zones run from 14 hours ahead of UTC to 12 behind.
  const held = stated ? Math.min(Math.max(time, stated - 14 * HOUR_MS), stated + 36 * HOUR_MS - 1) : time;
  return { rank: [held, time], day: held === time ? dayAt(time, zone) : dayAt(stated, "UTC") };
}

/** The same file in each parent of a commit, also where that commit moved it to another folder. */
export async function earlierRevisions(repository: Repository, { commit, path }: Revision): Promise<Revision[]> {
  const revisions: Revision[] = [];
  for (const parent of commit.parents) {
    // A shallow clone lacks the parents of its oldest commits.
    const earlier = await readCommit(repository, parent).catch(() => undefined);
    if (!earlier) continue;
    const version = await versionAt(repository, parent, path);
    const moved = version ? undefined : (await changesBetween(repository, parent, commit.oid))
      .find((change) => !change.after && basename(change.path) === basename(path));
    const found = version ?? moved?.before;
    if (found) revisions.push({ commit: earlier, path: moved?.path ?? path, version: found });
  }
  return revisions;
}

/** The `since` of a side that is a file in a commit. */
export function sinceInHistory(repository: Repository, start: Revision, zone: string): Side["since"] {
  const textOf = async (revision?: Revision): Promise<string> =>
    (await readVersionText(repository, revision?.version) ?? "").replaceAll("\r\n", "\n");
  return async (test) => {
    for (let at = start;;) {
      const earlier = await earlierRevisions(repository, at);
      let next = earlier.find(({ version }) => version.oid === at.version.oid);
      for (const revision of earlier) next ??= test(await textOf(revision)) ? revision : undefined;
      if (!next) return momentOf(editTime(at), zone, await textOf(at), await textOf(earlier[0]));
      at = next;
    }
  };
}
