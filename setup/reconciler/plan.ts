/** Planned changes to a home. Reads through a plan see its changes, and nothing here writes to disk. @module */
import { join } from "path";
import { readIfText } from "../../home/derived_files.ts";
import { ifAccessible, isWithin, readFile, realPath, stat } from "../../home/disk.ts";
import { bareHome } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { POLICY_PATHS } from "../../hosts/mod.ts";

/** One change in a plan. Paths are relative to the home. */
export type PlannedChange =
  | { kind: "repository"; path: ".git" }
  /** Switches git's merges on, through the copy of Kevin at `kevin`, or off. */
  | { kind: "merges"; path: ".git/config"; kevin?: string }
  | { kind: "folder"; path: string; mode?: number }
  /** `before` and `after` are the file's text, and `undefined` where it does not exist. */
  | { kind: "file"; path: string; before: string | undefined; after: string | undefined; mode?: number };

/** The changes that bring a home to the desired state. They are ordered so that stopping after any one is safe. */
export interface Plan {
  root: string;
  changes: PlannedChange[];
  /** Messages for the user, such as which of their edits were kept and which values were replaced. */
  notes: string[];
}

/** A file's current text. An unreadable file in `.state/local` counts as missing, so that it is simply rewritten. */
export function textOnDisk(root: string, path: string): string | undefined {
  return isWithin(path, LAYOUT.local) ? readIfText(bareHome(root), path) : readFile(join(root, path), path);
}

/** A file's text once the plan so far is applied. */
export function plannedText(plan: Plan, path: string): string | undefined {
  const change = plan.changes.findLast((change) => change.path === path);
  return change?.kind === "file" ? change.after : textOnDisk(plan.root, path);
}

/** Plans to write `after` to a file, or to remove the file if that is `undefined`. It skips a change with no effect. */
export function planFile(plan: Plan, path: string, after: string | undefined, mode?: number): void {
  const before = plannedText(plan, path);
  if (before !== after) plan.changes.push({ kind: "file", path, before, after, mode });
}

/** Whether an absolute path exists once the plan so far is applied. */
export function willExist(plan: Plan, path: string): boolean {
  const made = plan.changes.flatMap((change) => {
    if (change.kind === "repository") return [".git/config", ".git/hooks"];
    return change.kind !== "file" || change.after ? [change.path] : [];
  });
  if (made.some((made) => isWithin(join(plan.root, made), path))) return true;
  // A path that Kevin may not look at counts as existing, so that rules for it are still written.
  return ifAccessible(() => stat(path) !== undefined) ?? true;
}

/**
 * Whether the reconciler may write through any symlinks in a path. The agent can create a link anywhere except in the
 * policy paths, so a link elsewhere must lead from one markdown file to another, in the home and outside those paths.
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
    // These two come from a link. Any other error, such as an unreadable folder, must be reported as what it is.
    if (error instanceof Deno.errors.NotCapable || error instanceof Deno.errors.FilesystemLoop) return false;
    throw error;
  }
}
