import { isWithin } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import type { Policy } from "../../policy/policy.ts";
import { worktreeRoot } from "./root.ts";
import { knownRepositories, openRepository, type Worktree, worktreesOf } from "./repository.ts";

/** A repository with its worktrees besides the main one. `managed` ones are under the root, and can be removed. */
export interface Listing {
  repository: string;
  worktrees: (Worktree & { managed: boolean })[];
  error?: string;
}

/** The worktrees of one repository or of all. It runs unasked, so it uses no git command that reads their files. */
export async function listWorktrees(policy: Policy, only?: string): Promise<Listing[]> {
  const root = worktreeRoot(policy);
  const listings: Listing[] = [];
  for (const name of only === undefined ? knownRepositories(policy) : [only]) {
    try {
      const repository = await openRepository(policy, name);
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
