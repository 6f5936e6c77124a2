/** Commits a home's work tree, and never a secret from its store. @module */
import { isWithin } from "../disk.ts";
import { KevinError } from "../error.ts";
import type { Home } from "../home.ts";
import { LAYOUT } from "../layout.ts";
import { withLock } from "../lock.ts";
import { loadRedactor } from "../redaction/mod.ts";
import { occurrences } from "../redaction/span.ts";
import { storedSecrets } from "../redaction/stored.ts";
import { commitAuthor } from "./author.ts";
import { type Branch, withBranch } from "./branch.ts";
import { readIndex, UNREAD } from "./index_file.ts";
import { type Change, filesIn, isSame, writeCommit, writeTree } from "./objects.ts";
import { openRepository, type Repository } from "./repository.ts";
import { type LeftOut, stageAll } from "./work_tree.ts";

const MAX_LEAKS_NAMED = 20;

/** The message of a home's first commit. */
export const FIRST_MESSAGE = "Start the home's history\n";

/** How the work tree differs from the branch. */
export interface StagedWork {
  changes: Change[];
  leftOut: LeftOut[];
  /** Commits these of the changes, and gives the commit. With none, it only brings the index up to date. */
  commit(changes: Change[], message: string): Promise<string | undefined>;
}

/** Runs `work` on a home's repository, while no other Kevin changes its history. */
export function withRepository<T>(home: Home, work: (repository: Repository) => Promise<T>): Promise<T> {
  return withLock(home, "history", async () => await work(await openRepository(home.root)));
}

/** Where a file, or its name, holds one of these secrets. */
export function secretIn(path: string, bytes: Uint8Array, secrets: string[]): string | undefined {
  if (secrets.length === 0) return undefined;
  if (secrets.some((secret) => occurrences(path, secret).length > 0)) return `the name of ${path}`;
  // Dropping NULs finds a secret in UTF-16 too.
  const text = new TextDecoder().decode(bytes).replaceAll("\0", "");
  const [span] = secrets.flatMap((secret) => occurrences(text, secret));
  return span && `${path}, line ${text.slice(0, span[0]).split("\n").length}`;
}

/** Reads the work tree, leaving out the paths that the home's rules deny. It throws if a change holds a stored secret. */
export async function stageWork(home: Home, repository: Repository, branch: Branch): Promise<StagedWork> {
  const secrets = storedSecrets(home);
  const index = await readIndex(repository, branch.tip);
  const [unmerged] = index.unmerged;
  if (unmerged) {
    throw new KevinError(`Git has a conflict in ${unmerged}, so nothing was saved. Settle it, then \`git add\` it.`);
  }
  const committed = await filesIn(repository, branch.tip);
  // What the user staged with git is read again, so that it is checked for secrets too.
  for (const [path, staged] of index.files()) {
    if (!isSame(staged, committed.get(path))) index.set(path, committed.get(path) ?? { ...staged, oid: UNREAD });
  }
  const leaks: string[] = [];
  const leftOut = await stageAll(repository, index, {
    refusal(path): string | undefined {
      if (isWithin(path, LAYOUT.secrets)) return "it is the secret store";
      const rule = isWithin(path, ".state") ? undefined : home.denial(`${home.root}/${path}`, "read");
      return rule && `the rule ${rule} keeps the agent out of it; \`kevin history save\` in a terminal saves it`;
    },
    accepts(path, bytes): boolean {
      const place = secretIn(path, bytes, secrets);
      if (place) leaks.push(place);
      return !place;
    },
  });
  if (leaks.length > 0) {
    const places = await (await loadRedactor(home, "show"))(leaks.slice(0, MAX_LEAKS_NAMED).join("; "));
    throw new KevinError(
      `Nothing was saved: a secret from the store is in ${places}. Take it out, or have git ignore the file, then save again.`,
    );
  }
  for (const [path, { oid }] of index.files()) if (oid === UNREAD) index.set(path, undefined);
  const staged = index.files();
  const all = [...new Set([...committed.keys(), ...staged.keys()])].sort()
    .map((path): Change => ({ path, before: committed.get(path), after: staged.get(path) }))
    .filter(({ before, after }) => !isSame(before, after));
  return {
    changes: all,
    leftOut,
    async commit(changes, message): Promise<string | undefined> {
      for (const { path, before } of new Set(all).difference(new Set(changes))) index.set(path, before);
      // A kill after this leaves the changes staged, and the next save commits them.
      await index.write();
      if (changes.length === 0) return undefined;
      const [tree, author] = [await writeTree(repository, branch.tip, changes), await commitAuthor(home, repository)];
      const commit = await writeCommit(repository, { tree, parents: branch.tip ? [branch.tip] : [], message, author });
      branch.move(commit, author, `commit: ${message.split("\n", 1)[0]}`);
      return commit;
    },
  };
}

/** Makes the first commit of a repository that has none. */
export function startHistory(home: Home): Promise<void> {
  return withRepository(home, (repository) =>
    withBranch(home, repository, async (branch) => {
      if (branch.tip) return;
      const work = await stageWork(home, repository, branch);
      await work.commit(work.changes, FIRST_MESSAGE);
    }));
}
