/** Commits the home. @module */
import { isWithin } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { type Branch, withBranch } from "../../home/git/branch.ts";
import { readIndex, UNREAD } from "../../home/git/index_file.ts";
import { type Author, type Change, filesIn, isSame, writeCommit, writeTree } from "../../home/git/objects.ts";
import { openRepository, type Repository } from "../../home/git/repository.ts";
import { type LeftOut, stageAll } from "../../home/git/work_tree.ts";
import type { Home } from "../../home/home.ts";
import { now, readAgent } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { withLock } from "../../home/lock.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { occurrences } from "../../home/redaction/span.ts";
import { storedSecrets } from "../../home/redaction/stored.ts";
import { oneLine } from "../../home/text.ts";
import { commitMessage, describeChanges } from "./describe.ts";

const MAX_LISTED = 20;

/** What a save did. */
export interface SaveResult {
  /** The new commit, or `null` when nothing had changed. */
  commit: string | null;
  /** The commit's subject. */
  message?: string;
  /** How many files changed. */
  files: number;
  left_out: LeftOut[];
}

/** The user's git identity, or the agent's name where they have set none. */
export async function commitAuthor(home: Home, { setting }: Repository): Promise<Author> {
  const plain = (text?: string): string => oneLine(text ?? "").replace(/[<>]/g, "");
  return {
    name: plain(await setting("user.name")) || plain(readAgent(home).name) || "Kevin",
    email: plain(await setting("user.email")) || "kevin@localhost",
    time: now(home),
  };
}

/** Where a file, or its name, holds one of these secrets. */
function secretIn(path: string, bytes: Uint8Array, secrets: string[]): string | undefined {
  if (secrets.length === 0) return undefined;
  if (secrets.some((secret) => occurrences(path, secret).length > 0)) return `the name of ${path}`;
  // Dropping NULs finds a secret in UTF-16 too.
  const text = new TextDecoder().decode(bytes).replaceAll("\0", "");
  const [span] = secrets.flatMap((secret) => occurrences(text, secret));
  return span && `${path}, line ${text.slice(0, span[0]).split("\n").length}`;
}

/** Commits all that has changed on a locked branch. Paths that the home's rules deny reading are left out. */
export async function commitWork(home: Home, repository: Repository, branch: Branch): Promise<SaveResult> {
  const [secrets, redact] = [storedSecrets(home), await loadRedactor(home, "store")];
  const index = await readIndex(repository, branch.tip);
  if (index.unmerged.length > 0) {
    throw new KevinError(
      `Git has a conflict in ${index.unmerged[0]}, so nothing was saved. Settle it, then \`git add\` it.`,
    );
  }
  const leaks: string[] = [];
  const committed = await filesIn(repository, branch.tip);
  // What the user staged with git is read again, so that it is checked for secrets too.
  for (const [path, staged] of index.files()) {
    if (!isSame(staged, committed.get(path))) index.set(path, committed.get(path) ?? { ...staged, oid: UNREAD });
  }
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
    throw new KevinError(
      await redact(`Nothing was saved: a secret from the store is in ${leaks.slice(0, MAX_LISTED).join("; ")}.`) +
        " Take it out, or have git ignore the file, then save again.",
    );
  }
  for (const [path, { oid }] of index.files()) if (oid === UNREAD) index.set(path, undefined);
  const staged = index.files();
  const changes = [...new Set([...committed.keys(), ...staged.keys()])].sort()
    .map((path): Change => ({ path, before: committed.get(path), after: staged.get(path) }))
    .filter(({ before, after }) => !isSame(before, after));
  const result = { commit: null, files: changes.length, left_out: leftOut.slice(0, MAX_LISTED) };
  if (changes.length === 0) return await index.write().then(() => result);
  const message = branch.tip
    ? await commitMessage(await describeChanges(repository, changes), redact)
    : "Start the home's history\n";
  const [tree, author] = [await writeTree(repository, branch.tip, changes), await commitAuthor(home, repository)];
  const commit = await writeCommit(repository, { tree, parents: branch.tip ? [branch.tip] : [], message, author });
  const subject = message.split("\n", 1)[0]!;
  // A kill between these two leaves the changes staged, and the next save commits them.
  await index.write();
  branch.move(commit, author, `commit: ${subject}`);
  return { ...result, commit, message: subject };
}

/** Commits the home, with a message that says what changed. It refuses if a file holds a stored secret. */
export function saveHistory(home: Home): Promise<SaveResult> {
  return withLock(home, "history", async () => {
    const repository = await openRepository(home.root);
    return await withBranch(home, repository, (branch) => commitWork(home, repository, branch));
  });
}
