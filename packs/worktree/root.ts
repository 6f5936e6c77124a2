/** The folder under which worktrees are made. @module */
import { join } from "path";
import { isWithin } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { CONTENT_FOLDERS } from "../../home/layout.ts";
import { POLICY_PATHS } from "../../hosts/mod.ts";
import { accessibleRealPath, denyingRule, grantedFolders, resolveFromHome } from "../../policy/granted_paths.ts";
import type { Policy } from "../../policy/policy.ts";

/** The variable that names the folder under which worktrees are made. */
export const ROOT_VARIABLE = "KEVIN_WORKTREE_ROOT";

/** Why worktrees cannot go under this real path, if they cannot. */
export function rootProblem(policy: Policy, root: string): string | undefined {
  const own = [".git", ...POLICY_PATHS, ...CONTENT_FOLDERS].map((path) => join(policy.home, path));
  if (own.some((path) => isWithin(root, path) || isWithin(path, root))) return "it overlaps the home's own folders";
  if (isWithin(policy.userHome, root)) return "it holds the user's whole home directory";
  if (![policy.home, ...grantedFolders(policy)].some((folder) => isWithin(root, folder))) {
    return "the hosts' sandboxes hide .env files only in the home and in permissions.additionalDirectories";
  }
  if (!isWithin(root, policy.home) && /[,\n]/.test(root)) return "Deno's flags cannot name a path with a comma";
  const rule = denyingRule(policy, root, "write");
  if (rule) return `the rule ${rule} denies it`;
  if (!denyingRule(policy, join(root, "repository/branch/.env"), "read")) return "no rule denies reading .env there";
}

/** The real path of the folder for worktrees. Throws when the policy does not protect it. */
export function worktreeRoot(policy: Policy): string {
  const named = resolveFromHome(policy, policy.env[ROOT_VARIABLE] || "worktrees");
  const root = accessibleRealPath(named);
  // The agent could replace the root with a link, and the server's write permission would follow it.
  const isDirect = (folder: string): boolean =>
    isWithin(named, folder) && root === accessibleRealPath(folder) + named.slice(folder.length);
  const problem = root === undefined ? "the server may not look there" : rootProblem(policy, root) ??
    ([policy.home, ...policy.extraDirectories].some(isDirect) ? undefined : "it is a link");
  if (problem === undefined) return root!;
  throw new KevinError(
    `Worktrees cannot go in ${named}: ${problem}. The user can run \`kevin pack worktree root <folder>\` and restart the session.`,
  );
}
