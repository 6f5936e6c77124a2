import { basename, join } from "path";
import { stat } from "../../home/disk.ts";
import { KevinError, UsageError } from "../../home/error.ts";
import { slug } from "../../home/text.ts";
import { accessibleRealPath } from "../../policy/granted_paths.ts";
import type { Policy } from "../../policy/policy.ts";
import { installDependencies, type InstallResult } from "./install.ts";
import { copyLocalFiles, type CopyResult, exposedBy, localFiles } from "./local_files.ts";
import {
  type Checkout,
  openCheckout,
  openRepository,
  requireWritable,
  type Worktree,
  worktreesOf,
} from "./repository.ts";
import { worktreeRoot } from "./root.ts";

export interface SetupRequest {
  repository: string;
  branch: string;
  base: string;
  install: boolean;
}

interface NewWorktree extends Worktree, CopyResult {
  install?: InstallResult;
}

async function requireNewBranch({ git }: Checkout, branch: string): Promise<void> {
  if (
    /^-|^(?:HEAD|@)$|\p{Cc}/u.test(branch) ||
    await git.attempt("check-ref-format", `refs/heads/${branch}`) === undefined
  ) {
    throw new UsageError(`${JSON.stringify(branch)} is not a valid branch name. Use one such as fix/login.`);
  }
  if (await git.attempt("show-ref", "--verify", "--quiet", `refs/heads/${branch}`) !== undefined) {
    throw new KevinError(
      `The branch ${branch} exists. Choose a new name, and give this one as \`base\` to build on it.`,
    );
  }
}

async function commitOf({ git }: Checkout, base: string): Promise<string> {
  const commit = /^-|\p{Cc}/u.test(base)
    ? undefined
    : await git.attempt("rev-parse", "--verify", "--quiet", `${base}^{commit}`);
  if (commit && /^[\da-f]+$/.test(commit)) return commit;
  throw new KevinError(
    `${JSON.stringify(base)} names no commit in that repository. Give a branch, tag or commit as \`base\`.`,
  );
}

async function unusedFolder(root: string, repository: Checkout, branch: string): Promise<string> {
  const registered = (await worktreesOf(repository)).map(({ path }) => path);
  const first = join(root, slug(basename(repository.path), "repository"), slug(branch, "branch"));
  for (let count = 1;; count++) {
    const path = count === 1 ? first : `${first}-${count}`;
    if (accessibleRealPath(path) !== path) {
      throw new KevinError(`Cannot make ${path}: a link is in the way. Remove it.`);
    }
    if (!stat(path) && !registered.includes(path)) return path;
  }
}

async function requireNothingExposed(
  policy: Policy,
  repository: Checkout,
  commit: string,
  path: string,
): Promise<void> {
  // `denyingRule` resolves every extra directory on each call, though only links matter. Drop the others once.
  const narrowed = {
    ...policy,
    extraDirectories: policy.extraDirectories.filter((folder) => accessibleRealPath(folder) !== folder),
  };
  for (const file of await repository.git.items("ls-tree", "-r", "-z", "--name-only", commit)) {
    const rule = exposedBy(narrowed, join(repository.path, file), join(path, file));
    if (!rule) continue;
    throw new KevinError(
      `The rule ${rule} hides a tracked file that a worktree would show. The user can deny it under the worktree root too.`,
    );
  }
}

/** Creates the root, with a `.gitignore` that keeps the worktrees out of any enclosing repository. */
export function makeRoot(root: string): void {
  if (stat(root)) return;
  Deno.mkdirSync(root, { recursive: true });
  Deno.writeTextFileSync(join(root, ".gitignore"), "*\n", { createNew: true });
}

/** Checks out a new worktree's files. This is a step of its own, so that the filters that apply there are off. */
async function checkOut(repository: Checkout, path: string, signal: AbortSignal): Promise<Checkout> {
  const worktree = await openCheckout(path, signal);
  if (worktree?.common !== repository.common) {
    throw new KevinError("The repository's config points its worktrees elsewhere.");
  }
  await worktree.git.run("reset", "--hard", "--quiet", "--no-recurse-submodules");
  return worktree;
}

/** Makes a worktree on a new branch. If that fails or is cancelled, both are removed again. */
export async function setUpWorktree(policy: Policy, request: SetupRequest, signal: AbortSignal): Promise<NewWorktree> {
  const { branch } = request;
  const root = worktreeRoot(policy);
  const repository = await openRepository(policy, request.repository, signal);
  requireWritable(policy, repository);
  await requireNewBranch(repository, branch);
  const head = await commitOf(repository, request.base);
  const path = await unusedFolder(root, repository, branch);
  await requireNothingExposed(policy, repository, head, path);
  const locals = await localFiles(repository, repository);
  makeRoot(root);
  const git = repository.git.uninterrupted();
  await git.run("branch", "--no-track", "--", branch, head);
  try {
    await git.run("worktree", "add", "--quiet", "--no-checkout", "--", path, branch);
    const worktree = await checkOut(repository, path, signal);
    // Install before copying the local files, so that npm finds no secret in the folder.
    const install = request.install ? await installDependencies(path, signal) : undefined;
    return { path, branch, head, ...await copyLocalFiles(policy, repository, worktree, locals), install };
  } catch (error) {
    await git.attempt("worktree", "remove", "--force", "--", path);
    await git.attempt("update-ref", "-d", `refs/heads/${branch}`, head);
    throw error;
  }
}
