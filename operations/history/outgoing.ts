/** Checks what a sync is about to publish. The user's own git commits without Kevin's checks. @module */
import { KevinError } from "../../home/error.ts";
import { secretIn } from "../../home/git/commit.ts";
import { changesBetween, isFile, isSame, readBlob, readCommit, versionAt } from "../../home/git/objects.ts";
import type { Repository } from "../../home/git/repository.ts";
import type { Home } from "../../home/home.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { storedSecrets } from "../../home/redaction/stored.ts";
import { shellWord } from "../../home/text.ts";
import type { Remote } from "../../packs/history/remote.ts";
import { isMachinePath } from "./incoming.ts";

/** Where a commit brings in one of these secrets. What a merge takes whole from a parent is not its own. */
async function secretAddedBy(repository: Repository, commit: string, secrets: string[]): Promise<string | undefined> {
  const [first, second] = (await readCommit(repository, commit)).parents;
  for (const { path, after } of await changesBetween(repository, first, commit)) {
    if (!isFile(after) || (second && isSame(after, await versionAt(repository, second, path)))) continue;
    const place = secretIn(path, await readBlob(repository, after.oid), secrets);
    if (place) return place;
  }
}

/** Throws if the commits that the remote lacks have a stored secret, or a file that is this machine's alone. */
export async function checkOutgoing(
  home: Home,
  repository: Repository,
  remote: Remote,
  theirs: string | undefined,
  ours: string,
): Promise<void> {
  const squash = theirs ? `git reset --soft ${theirs.slice(0, 12)}` : "git update-ref -d HEAD";
  const way = `run \`${squash}\` and sync again. That keeps your files, and saves them as one new commit.`;
  const leak = (await changesBetween(repository, theirs, ours)).find(({ path, after }) => after && isMachinePath(path));
  if (leak) {
    throw new KevinError(
      `Nothing was pushed: git tracks ${leak.path}, which is for this machine only and may hold a key. ` +
        `Run \`git rm --cached -- ${shellWord(leak.path)}\`, then ${way}`,
    );
  }
  const secrets = storedSecrets(home);
  for (const commit of secrets.length > 0 ? await remote.commitsSince(theirs, ours) : []) {
    const place = await secretAddedBy(repository, commit, secrets);
    if (!place) continue;
    const shown = await (await loadRedactor(home, "show"))(place);
    throw new KevinError(
      `Nothing was pushed: in commit ${commit.slice(0, 7)}, a secret from the store is in ${shown}. ` +
        `Take it out if it is still there, then ${way}`,
    );
  }
}
