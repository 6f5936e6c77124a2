/** A home as a plan would leave it. Reads see the changes planned so far; nothing is written. @module */
import { join } from "path";
import { readIfText } from "../../home/derived_files.ts";
import { isWithin, readFile, realPath, stat } from "../../home/disk.ts";
import { bareHome } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { POLICY_PATHS } from "../../hosts/mod.ts";

/** One step of a plan. Paths are relative to the home. */
export type Change =
  | { kind: "repository"; path: ".git" }
  | { kind: "folder"; path: string; mode?: number }
  /** `before` and `after` are the file's text, and `undefined` where it does not exist. */
  | { kind: "file"; path: string; before: string | undefined; after: string | undefined; mode?: number };

/** The changes that bring a home to what is wanted, in the order in which a kill does no harm. */
export interface Plan {
  root: string;
  changes: Change[];
  /** What the user should know: text that was kept over Kevin's, values that were replaced. */
  notes: string[];
}

/** A file's text as it is now. Damage to this machine's own state is nothing for the user to mend: it is written anew. */
export function textOnDisk(root: string, path: string): string | undefined {
  return isWithin(path, LAYOUT.local) ? readIfText(bareHome(root), path) : readFile(join(root, path), path);
}

/** A file's text once the plan so far is applied. */
export function planned(plan: Plan, path: string): string | undefined {
  const change = plan.changes.findLast((change) => change.path === path);
  return change?.kind === "file" ? change.after : textOnDisk(plan.root, path);
}

/** Plans that a file holds `after`, or is removed. Nothing is planned when that is so already. */
export function planFile(plan: Plan, path: string, after: string | undefined, mode?: number): void {
  const before = planned(plan, path);
  if (before !== after) plan.changes.push({ kind: "file", path, before, after, mode });
}

/** Whether an absolute path exists once the plan so far is applied. */
export function willExist(plan: Plan, path: string): boolean {
  const made = plan.changes.flatMap((change) =>
    change.kind === "repository"
      ? [".git/config", ".git/hooks"]
      : change.kind === "folder" || change.after
      ? [change.path]
      : []
  );
  if (made.some((made) => isWithin(join(plan.root, made), path))) return true;
  try {
    return stat(path) !== undefined;
  } catch (error) {
    // The server may not look there, and neither would the answer matter: the agent cannot write there either.
    if (error instanceof Deno.errors.NotCapable || error instanceof Deno.errors.PermissionDenied) return true;
    throw error;
  }
}

/**
 * Whether the reconciler may follow a path. The agent can plant a link anywhere but in the policy's own folders,
 * so any other link must lead to a markdown file in the home and outside them.
 */
export function isSafeToFollow(root: string, path: string): boolean {
  const isPolicy = (file: string): boolean => POLICY_PATHS.some((folder) => isWithin(file, join(root, folder)));
  const written = join(root, path);
  if (isPolicy(written)) return true;
  try {
    const real = realPath(written);
    return real === written ||
      (isWithin(real, root) && !isPolicy(real) && real.endsWith(".md") && path.endsWith(".md"));
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable || error instanceof Deno.errors.FilesystemLoop) return false;
    throw error;
  }
}
