/** Kevin's merge driver. Git runs it, during the user's own pull, for each file that both sides changed. @module */
import { join } from "path";
import { readFile } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { isDocument } from "../../home/documents.ts";
import { hashBlob, readBlob, readCommit } from "../../home/git/objects.ts";
import { openRepository, type Repository } from "../../home/git/repository.ts";
import { currentTip } from "../../home/git/state.ts";
import type { Home } from "../../home/home.ts";
import { runProgram } from "../../home/run_program.ts";
import { isSameTask, isTaskPath } from "../../tasks/edit/identity.ts";
import { mergeContext, sideAt } from "./merge/context.ts";
import { type Merge, openMerge, settle } from "./merge/merge_commits.ts";
import { mergeFile } from "./merge/merge_file.ts";
import { leaveForRepair } from "./repair/leftovers.ts";

/** The three versions that git hands over. */
type Versions<T> = [base: T, ours: T, theirs: T];

/** A merge that git may be making. */
interface Candidate {
  base: string | undefined;
  theirs: string;
  /** See `Leftover`. */
  needs?: string;
}

/** What git may be merging into HEAD: the commit being pulled, the one being replayed, or the work that it stashed. */
async function* candidates(repository: Repository, head: string): AsyncGenerator<Candidate> {
  const { root, gitdir } = repository;
  const parentOf = async (commit: string): Promise<string | undefined> =>
    (await readCommit(repository, commit)).parents[0];
  const commitIn = (name: string): string | undefined =>
    readFile(join(gitdir, name))?.match(/(?<=^(?:\w+ )?)[\da-f]{40}/gm)?.at(-1);
  for (const name of Object.keys(Deno.env.toObject())) {
    const theirs = /^GITHEAD_(\w{40})$/.exec(name)?.[1];
    if (!theirs) continue;
    const { stdout } = await runProgram(["git", "merge-base", head, theirs], { cwd: root });
    yield { base: stdout.trim() || undefined, theirs, needs: theirs };
  }
  const replayed = commitIn("rebase-merge/done");
  if (replayed) yield { base: await parentOf(replayed), theirs: replayed, needs: head };
  for (const stash of ["rebase-merge/autostash", "MERGE_AUTOSTASH"].map(commitIn)) {
    if (stash) yield { base: await parentOf(stash), theirs: stash };
  }
}

/** The file's content as Kevin's own merge of these commits has it. It is `undefined` if the file is not in this merge. */
async function fromCommits(
  home: Home,
  merge: Merge,
  oids: Versions<string | undefined>,
  needs?: string,
): Promise<Uint8Array | "conflict" | undefined> {
  const agreeing = ({ sides }: Merge["pairings"][number]): number[] =>
    [0, 1].filter((side) => sides[side]?.version.oid === oids[side + 1]);
  const [pairing] = merge.pairings.filter((pairing) =>
    pairing.base?.version.oid === oids[0] && agreeing(pairing).length > 0
  )
    .sort((a, b) => agreeing(b).length - agreeing(a).length);
  if (!pairing) return undefined;
  const stranger = [0, 1].find((side) => !agreeing(pairing).includes(side));
  if (stranger !== undefined && !merge.changes[stranger]!.some(({ after }) => after?.oid === oids[stranger + 1])) {
    return undefined;
  }
  const { file, extras, unsettled } = await settle(merge, pairing);
  if (unsettled) return "conflict";
  if (stranger === undefined) {
    leaveForRepair(home, { needs, changes: [], extras });
    return await readBlob(merge.repository, file!.version.oid);
  }
  // Git has taken some new file for the successor of one that was moved or removed. That file stays as it is, and the
  // other side's edit goes where it belongs.
  const moved = pairing.sides[stranger];
  const changes = file ? [{ path: (moved ?? file).path, before: moved?.version, after: file.version }] : [];
  leaveForRepair(home, { needs, changes, extras });
  return await readBlob(merge.repository, oids[stranger + 1]!);
}

async function withHistory(home: Home, contents: Versions<Uint8Array>): Promise<Uint8Array | "conflict" | undefined> {
  const repository = await openRepository(home.root).catch((error) =>
    error instanceof KevinError ? undefined : Promise.reject(error)
  );
  const head = repository && currentTip(repository.gitdir);
  if (!head) return undefined;
  const oids = await Promise.all(
    contents.map((bytes, at) => at === 0 && bytes.length === 0 ? undefined : hashBlob(bytes)),
  );
  for await (const { base, theirs, needs } of candidates(repository, head)) {
    const merge = await openMerge(home, repository, base, [head, theirs]);
    const result = await fromCommits(home, merge, oids as Versions<string | undefined>, needs);
    if (result) return result;
  }
}

/** For `git stash pop` and the like, where nothing says which commits the versions are from. The incoming one is later. */
async function withoutHistory(
  home: Home,
  path: string,
  [base, ...sides]: Versions<Uint8Array>,
): Promise<Uint8Array | "conflict"> {
  const asFile = (bytes: Uint8Array): { path: string; text: string } => ({
    path,
    text: new TextDecoder().decode(bytes),
  });
  const [first, ...rest] = [base, ...sides].filter(({ length }) => length > 0).map(asFile);
  if (isTaskPath(path) && !rest.every((other) => isSameTask(first!, other))) return "conflict";
  const [ours, theirs] = sides.map((bytes, at) => sideAt(home, bytes, Date.now() + at, base));
  const merged = await mergeFile(mergeContext(home), path, base, [ours!, theirs!]);
  if (!merged) return "conflict";
  leaveForRepair(home, { changes: [], extras: merged.extras(path) });
  return new TextEncoder().encode(merged.text);
}

/** Merges into the second of git's three `files`, and says whether that succeeded. If not, it leaves git's own markers. */
export async function runDriver(home: Home, path: string, files: Versions<string>): Promise<boolean> {
  // The driver has the name of git's `binary`, which the user may have chosen for files of their own.
  if (!isDocument(path) && !path.startsWith(".state/")) return false;
  const contents = files.map((file) => Deno.readFileSync(file)) as Versions<Uint8Array>;
  const result = await withHistory(home, contents) ?? await withoutHistory(home, path, contents);
  if (result !== "conflict") return Deno.writeFileSync(files[1], result), true;
  // A text merge could join two different tasks without a marker.
  if (!isTaskPath(path)) {
    await runProgram(["git", "merge-file", "-L", "ours", "-L", "base", "-L", "theirs", files[1], files[0], files[2]]);
  }
  return false;
}
