import { ifPresent } from "../../../home/disk.ts";

function readTrimmed(path: string): string {
  return ifPresent(() => Deno.readTextFileSync(path))?.trim() ?? "";
}

/** The text of `HEAD` in the nearest repository at or above `folder`, which is a real path, or "" for the root. */
function readHead(folder: string): string {
  const own = readTrimmed(`${folder}/.git/HEAD`);
  if (own) return own;
  // In a worktree or a submodule, `.git` is a file that names the real folder.
  const linked = readTrimmed(`${folder}/.git`).split("gitdir: ")[1];
  if (linked) return readTrimmed(linked.startsWith("/") ? `${linked}/HEAD` : `${folder}/${linked}/HEAD`);
  return folder && readHead(folder.slice(0, folder.lastIndexOf("/")));
}

/** The branch that is checked out at a folder, or the short hash of a detached head. It does not run git. */
export function gitBranch(folder: string): string | undefined {
  let line: string;
  try {
    line = readHead(Deno.realPathSync(folder));
  } catch {
    // A folder that is gone or hidden by the policy, or a broken `.git`, shows no branch.
    return undefined;
  }
  if (!line.startsWith("ref: ")) return /^[0-9a-f]{7}/.exec(line)?.[0];
  const branch = line.slice("ref: ".length).replace("refs/heads/", "");
  // A repository in the reftable format has this placeholder in `HEAD`.
  return branch === ".invalid" ? undefined : branch;
}
