import { dirname, join } from "path";
import { ifPresent, isWithin, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { clip, oneLine } from "../../home/text.ts";
import type { Policy } from "../../policy/policy.ts";
import { listWorktrees } from "./list.ts";
import { editedLocalFiles } from "./local_files.ts";
import { absolute, denyingRule, visiblePath } from "../../policy/granted_paths.ts";
import { worktreeRoot } from "./root.ts";
import {
  type Checkout,
  openCheckout,
  openRepository,
  requireWritable,
  type Worktree,
  worktreesOf,
} from "./repository.ts";

async function isOnBranch({ git }: Checkout, commit: string): Promise<boolean> {
  const places = ["refs/heads", "refs/tags", "refs/remotes"];
  return await git.run("for-each-ref", "--count=1", "--format=%(refname)", `--contains=${commit}`, ...places) !== "";
}

/** Takes a worktree whose folder was deleted by hand off its repository's list. */
async function unregister(policy: Policy, path: string): Promise<Worktree | undefined> {
  for (const { repository: folder, worktrees } of await listWorktrees(policy)) {
    const listed = worktrees.find((entry) => entry.path === path);
    if (!listed) continue;
    const repository = await openRepository(policy, folder);
    requireWritable(policy, repository);
    if (!await isOnBranch(repository, listed.head)) {
      throw new KevinError(
        `Nothing was removed: ${path} is gone, but its commit ${listed.head} is on no branch. Give it one.`,
      );
    }
    await repository.git.run("worktree", "remove", "--", path);
    return listed;
  }
}

/** What would be lost with a worktree, each kind with its files. */
async function unsavedWork(worktree: Checkout, repository: Checkout): Promise<[kind: string, paths: string[]][]> {
  const { git, path } = worktree;
  // Git would run a submodule's own filters to look into it. It refuses to remove a worktree that has one anyway.
  const changes = await git.items(
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=normal",
    "--ignore-submodules=all",
  );
  const unwatched = (await git.items("ls-files", "-v", "-z")).filter((line) => /^[a-zS]/.test(line))
    .map((line) => line.slice(2)).filter((file) => ifPresent(() => Deno.lstatSync(join(path, file))));
  return [
    ["uncommitted or untracked files", changes.map((line) => line.slice(3))],
    ["files whose changes git is told to overlook", unwatched],
    ["local files that were edited there", await editedLocalFiles(worktree, repository)],
    ["commits that are on no branch", await isOnBranch(worktree, "HEAD") ? [] : ["HEAD"]],
  ];
}

/** Removes a worktree under the root, unless work would be lost. Its branch stays. */
export async function removeWorktree(policy: Policy, given: string): Promise<Worktree> {
  const root = worktreeRoot(policy);
  const path = visiblePath(absolute(policy, given));
  const refusal = new KevinError(`${given} is not a worktree under ${root}. \`list_worktrees\` gives their paths.`);
  if (!path || !isWithin(path, root)) throw refusal;
  const gone = stat(path) ? undefined : await unregister(policy, path);
  if (gone) return gone;
  const worktree = await openCheckout(path);
  if (!worktree) throw refusal;
  const rule = denyingRule(policy, worktree.path, "write");
  if (rule) throw new KevinError(`Cannot remove ${given}: the rule ${rule} denies it.`);
  const repository = await openRepository(policy, dirname(worktree.common));
  requireWritable(policy, repository);
  const listed = (await worktreesOf(repository)).slice(1).find((entry) => entry.path === path);
  if (!listed || repository.common !== worktree.common) throw refusal;
  const lost = (await unsavedWork(worktree, repository)).filter(([, paths]) => paths.length > 0);
  if (lost.length > 0) {
    const kinds = lost.map(([kind, paths]) => `${kind} (${clip(oneLine(paths.join(", ")), 400)})`);
    throw new KevinError(
      `Nothing was removed: ${path} has ${kinds.join(" and ")}. Commit, move or discard that work first.`,
    );
  }
  // Git checks the worktree once more, so it runs with that folder's filters off.
  await worktree.git.run("worktree", "remove", "--", worktree.path);
  return listed;
}
