/** What a few small files in `.git` say about a repository. It loads no git library, so a hook can afford it. @module */
import { join, resolve } from "path";
import { readFile, stat } from "../disk.ts";

/** The files that git keeps while a command has stopped halfway, each with that command. */
const STOPPED_COMMANDS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  "MERGE_HEAD": "merge",
  "CHERRY_PICK_HEAD": "cherry-pick",
  "REVERT_HEAD": "revert",
} as const;

/** The git folder of the repository at `root`, or `undefined` when it has none. */
export function gitFolder(root: string): string | undefined {
  const path = join(root, ".git");
  const info = stat(path);
  if (!info?.isFile) return info && path;
  const elsewhere = /^gitdir: (.+)/.exec(readFile(path) ?? "")?.[1];
  return elsewhere && resolve(root, elsewhere.trim());
}

/** The branch that is checked out, or `undefined` when HEAD is detached. */
export function currentBranch(gitdir: string): string | undefined {
  return /^ref: refs\/heads\/(\S+)/.exec(readFile(join(gitdir, "HEAD")) ?? "")?.[1];
}

/** The commit that a full ref, such as `refs/heads/main`, points to. */
export function readRef(gitdir: string, ref: string): string | undefined {
  const loose = readFile(join(gitdir, ref))?.trim();
  if (loose) return loose.startsWith("ref: ") ? readRef(gitdir, loose.slice(5)) : loose;
  const line = readFile(join(gitdir, "packed-refs"))?.split("\n").find((line) => line.endsWith(` ${ref}`));
  return line?.split(" ")[0];
}

/** The commit that HEAD points to, on a branch or not. A new repository has none. */
export function currentTip(gitdir: string): string | undefined {
  return readRef(gitdir, "HEAD");
}

/** The git command, such as `rebase`, that is under way or has stopped at a conflict. */
export function stoppedCommand(gitdir: string): string | undefined {
  return Object.entries(STOPPED_COMMANDS).find(([name]) => stat(join(gitdir, name)))?.[1];
}
