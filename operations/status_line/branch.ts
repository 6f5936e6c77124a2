import { dirname, resolve } from "path";
import { stat } from "../../home/disk.ts";

/** Far above any `HEAD` or `.git` file, each of which is one line. */
const MAX_BYTES = 8192;

function lineOf(path: string): string {
  const info = stat(path);
  return info?.isFile && info.size <= MAX_BYTES ? Deno.readTextFileSync(path).trim() : "";
}

function head(folder: string): string {
  const git = `${folder}/.git`;
  const own = lineOf(`${git}/HEAD`);
  if (own) return own;
  // In a worktree or a submodule, `.git` is a file that names the real folder.
  const linked = lineOf(git);
  if (linked.startsWith("gitdir: ")) return lineOf(`${resolve(folder, linked.slice("gitdir: ".length))}/HEAD`);
  return folder === dirname(folder) ? "" : head(dirname(folder));
}

/** The branch that is checked out at a folder, or the short hash of a detached head. It reads git's files alone. */
export function gitBranch(folder: string): string | undefined {
  let line: string;
  try {
    line = head(Deno.realPathSync(folder));
  } catch {
    // A folder that is gone, or that the policy hides, shows no branch.
    return undefined;
  }
  const branch = /^ref: (?:refs\/heads\/)?(.+)/.exec(line)?.[1];
  // A repository in the reftable format has this placeholder in `HEAD`.
  if (branch === ".invalid") return undefined;
  return branch ?? /^[0-9a-f]{7}/.exec(line)?.[0];
}
