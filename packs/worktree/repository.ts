import { basename, join } from "path";
import { entries, isWithin, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { accessibleRealPath, denyingRule, grantedFolders, resolveFromHome } from "../../policy/granted_paths.ts";
import type { Policy } from "../../policy/policy.ts";
import { type Git, openGit } from "./git.ts";
import { gitFolders } from "./git_folders.ts";
import { worktreeRoot } from "./root.ts";

/** A repository's main folder or one of its worktrees. The paths have their links resolved. */
export interface Checkout {
  path: string;
  /** The `.git` folder that all of the repository's worktrees share. */
  common: string;
  git: Git;
}

/** One entry of `git worktree list`. */
export interface Worktree {
  path: string;
  /** Null when HEAD is detached. */
  branch: string | null;
  head: string;
}

/** Opens the checkout whose top folder is this real path, if there is one. */
export async function openCheckout(path: string, signal: AbortSignal): Promise<Checkout | undefined> {
  const folders = gitFolders(path);
  if (!folders) return undefined;
  const git = await openGit({ path, own: folders.own, signal });
  return await git.run("rev-parse", "--show-toplevel") === path ? { path, common: folders.common, git } : undefined;
}

function isGranted(policy: Policy, path: string): boolean {
  return grantedFolders(policy).some((folder) => isWithin(path, folder));
}

/** The granted repositories: each extra directory that is one, or else the repositories directly in it. */
function knownRepositories(policy: Policy): string[] {
  const isMain = (path: string): boolean =>
    !denyingRule(policy, path, "read") && accessibleRealPath(join(path, ".git")) === join(path, ".git") &&
    !!stat(join(path, ".git"))?.isDirectory;
  const found = grantedFolders(policy).filter((folder) => !denyingRule(policy, folder, "read")).flatMap((folder) =>
    isMain(folder)
      ? [folder]
      : entries(folder).filter(({ isDirectory }) => isDirectory).map(({ name }) => join(folder, name)).filter(isMain)
  );
  return [...new Set(found)].filter((path) => !isWithin(policy.home, path));
}

/** Opens a repository by its path or folder name, if the policy grants it. */
export async function openRepository(policy: Policy, given: string, signal: AbortSignal): Promise<Checkout> {
  const named = given.includes("/") ? [] : knownRepositories(policy).filter((path) => basename(path) === given);
  if (named.length > 1) throw new KevinError(`Give the repository's path: ${named.join(" and ")} share that name.`);
  const path = named[0] ?? accessibleRealPath(resolveFromHome(policy, given));
  if (path === undefined || !isGranted(policy, path)) {
    throw new KevinError(
      `The policy does not grant ${given}. The user can run \`kevin pack worktree add <repository>\` and restart the session.`,
    );
  }
  const rule = denyingRule(policy, path, "read");
  if (rule) throw new KevinError(`Cannot use ${given}: the rule ${rule} denies it.`);
  const checkout = await openCheckout(path, signal);
  // A `.git` file can name any repository on the disk.
  if (!checkout || !isGranted(policy, checkout.common) || denyingRule(policy, checkout.common, "read")) {
    throw new KevinError(`${given} is not the top folder of a git repository that lies within the granted folders.`);
  }
  if (isWithin(policy.home, path) || checkout.common === join(policy.home, ".git")) {
    throw new KevinError(`Cannot use ${given}: that repository holds the home.`);
  }
  return checkout;
}

/** Throws if the policy denies writing to the repository. */
export function requireWritable(policy: Policy, { path, common }: Checkout): void {
  const rule = denyingRule(policy, common, "write");
  if (rule) throw new KevinError(`Cannot change ${path}: the rule ${rule} denies it.`);
}

/** A repository's worktrees, its main one first. */
export async function worktreesOf({ git }: Checkout): Promise<Worktree[]> {
  return (await git.run("worktree", "list", "--porcelain")).split("\n\n").map((block) => ({
    path: /^worktree (.*)$/m.exec(block)?.[1] ?? "",
    branch: /^branch refs\/heads\/(.*)$/m.exec(block)?.[1] ?? null,
    head: /^HEAD (.*)$/m.exec(block)?.[1] ?? "",
  }));
}

/** A repository and its linked worktrees. A `managed` one is under the worktree root, so Kevin can remove it. */
interface RepositoryListing {
  repository: string;
  worktrees: (Worktree & { managed: boolean })[];
  error?: string;
}

/** Lists the worktrees of one repository, or of all. This needs no approval, so it never reads their files. */
export async function listWorktrees(policy: Policy, signal: AbortSignal, only?: string): Promise<RepositoryListing[]> {
  const root = worktreeRoot(policy);
  const listings: RepositoryListing[] = [];
  for (const name of only === undefined ? knownRepositories(policy) : [only]) {
    try {
      const repository = await openRepository(policy, name, signal);
      const worktrees = (await worktreesOf(repository)).slice(1);
      listings.push({
        repository: repository.path,
        worktrees: worktrees.map((entry) => ({ ...entry, managed: isWithin(entry.path, root) })),
      });
    } catch (error) {
      if (only !== undefined || !(error instanceof KevinError)) throw error;
      listings.push({ repository: name, worktrees: [], error: error.message });
    }
  }
  return listings;
}
