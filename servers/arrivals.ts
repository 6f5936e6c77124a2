/** Tells the entries that came from another clone from those that were written in this one. @module */
import { KevinError } from "../home/error.ts";
import { MODES, readVersionText, type Version, versionAt } from "../home/git/objects.ts";
import { openRepository } from "../home/git/repository.ts";
import { currentTip, gitFolder, readReflog } from "../home/git/state.ts";
import { entriesIn, parseList, SERVER_LIST, type ServerEntry } from "./entries.ts";

const OWN_COMMIT = /^commit(?: \((?:initial|amend)\))?$/;

function digestsIn(text: string | undefined): string[] {
  try {
    return entriesIn(parseList(text ?? "")).map(({ digest }) => digest);
  } catch (error) {
    if (!(error instanceof KevinError)) throw error;
    return [];
  }
}

/** Those of `entries` that a clone, pull, sync or any other move of the branch but a commit has brought in. */
export async function findArrivals(root: string, entries: ServerEntry[]): Promise<ServerEntry[]> {
  const gitdir = gitFolder(root);
  const tip = gitdir && currentTip(gitdir);
  if (!tip || entries.length === 0) return [];
  const log = readReflog(gitdir, "HEAD");
  const moves = log.filter(({ action }) => !OWN_COMMIT.test(action));
  // With no reflog, nothing shows that what is committed was written here.
  if (log.at(-1)?.commit !== tip) moves.push({ from: "0", commit: tip, time: 0, action: "" });
  const repository = await openRepository(root).catch(() => undefined);
  if (!repository) return moves.length > 0 ? entries : [];
  // A clone starts from no commit, and git may have pruned an old one.
  const listAt = (commit: string): Promise<Version | undefined> =>
    versionAt(repository, commit, SERVER_LIST).catch(() => undefined);
  const arrived = new Set<string>();
  for (const { from, commit } of moves) {
    const [before, after] = [await listAt(from), await listAt(commit)];
    if (before?.oid === after?.oid) continue;
    if (after?.mode === MODES.link) return entries;
    const had = digestsIn(await readVersionText(repository, before));
    for (const digest of digestsIn(await readVersionText(repository, after))) {
      if (!had.includes(digest)) arrived.add(digest);
    }
  }
  return entries.filter(({ digest }) => arrived.has(digest));
}
