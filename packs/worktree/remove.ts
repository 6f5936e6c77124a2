import { dirname, join } from "path";
import { ifPresent, isWithin, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { clip, oneLine } from "../../home/text.ts";
import { accessibleRealPath, denyingRule, resolveFromHome } from "../../policy/granted_paths.ts";
import type { Policy } from "../../policy/policy.ts";
import { gitStatus } from "./git.ts";
import { editedLocalFiles } from "./local_files.ts";
import {
  type Checkout,
  listWorktrees,
  openCheckout,
  openRepository,
  requireWritable,
  type Worktree,
  worktreesOf,
} from "./repository.ts";
import { worktreeRoot } from "./root.ts";

async function isOnBranch({ git }: Checkout, commit: string): Promise<boolean> {
  const places = ["refs/heads", "refs/tags", "refs/remotes"];
  return await git.run("for-each-ref", "--count=1", "--format=%(refname)", `--contains=${commit}`, ...places) !== "";
}

/** Unregisters a worktree whose folder the user has already deleted. */
async function unregister(policy: Policy, path: string, signal: AbortSignal): Promise<Worktree | undefined> {
  for (const { repository: folder, worktrees } of await listWorktrees(policy, signal)) {
    const listed = worktrees.find((entry) => entry.path === path);
    if (!listed) continue;
    const repository = await openRepository(policy, folder, signal);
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

/** The kinds of work that removing a worktree would lose, each with its files. */
async function unsavedWork(worktree: Checkout, repository: Checkout): Promise<[kind: string, paths: string[]][]> {
  const { git, path } = worktree;
  // Changes in submodules are not listed, but git refuses to remove a worktree that has one.
  const changes = await gitStatus(git);
  const assumedUnchanged = (await git.items("ls-files", "-v", "-z")).filter((line) => /^[a-zS]/.test(line))
    .map((line) => line.slice(2)).filter((file) => ifPresent(() => Deno.lstatSync(join(path, file))));
  return [
    ["uncommitted or untracked files", changes.map((line) => line.slice(3))],
    ["files whose changes git is told to overlook", assumedUnchanged],
    ["local files that were edited there", await editedLocalFiles(worktree, repository)],
    ["commits that are on no branch", await isOnBranch(worktree, "HEAD") ? [] : ["HEAD"]],
  ];
}

/** Removes a worktree under the root, unless work would be lost. Its branch stays. */
export async function removeWorktree(policy: Policy, given: string, signal: AbortSignal): Promise<Worktree> {
  const root = worktreeRoot(policy);
  const path = accessibleRealPath(resolveFromHome(policy, given));
  const refusal = new KevinError(`${given} is not a worktree under ${root}. \`list_worktrees\` gives their paths.`);
  if (!path || !isWithin(path, root)) throw refusal;
  const gone = stat(path) ? undefined : await unregister(policy, path, signal);
  if (gone) return gone;
  const worktree = await openCheckout(path, signal);
  if (!worktree) throw refusal;
  const rule = denyingRule(policy, worktree.path, "write");
  if (rule) throw new KevinError(`Cannot remove ${given}: the rule ${rule} denies it.`);
  const repository = await openRepository(policy, dirname(worktree.common), signal);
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
  signal.throwIfAborted();
  // Git checks the worktree for changes again, so use the runner that has this worktree's filters turned off.
  await worktree.git.uninterrupted().run("worktree", "remove", "--", worktree.path);
  return listed;
}
