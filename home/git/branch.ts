/** Changes the current branch and the index, under the locks that git itself takes. @module */
import { dirname, join } from "path";
import { ifPresent, stat } from "../disk.ts";
import { KevinError } from "../error.ts";
import { fileInfo, openForUpdate, removeFile } from "../files.ts";
import type { Home } from "../home.ts";
import { LAYOUT } from "../layout.ts";
import { replaceGitFile } from "./file_system.ts";
import type { Author } from "./objects.ts";
import type { Repository } from "./repository.ts";
import { currentBranch, readRef, stoppedCommand } from "./state.ts";

/** This file exists while Kevin holds git's locks, which do not die with their process. */
const HOLDING = `${LAYOUT.local}/locks/holding-git`;
const WAIT_MS = 3000;

/** The branch that is checked out, while it is locked. */
export interface Branch {
  name: string;
  /** Its last commit. A new repository has none. */
  tip: string | undefined;
  /** Points the branch at a commit. `reason` goes into the reflog. */
  move(commit: string, author: Author, reason: string): void;
}

async function takeLock(path: string): Promise<void> {
  // An editor's `git status` holds the index's lock for a moment at a time.
  for (const deadline = Date.now() + WAIT_MS;; await new Promise((resolve) => setTimeout(resolve, 50))) {
    try {
      return Deno.openSync(path, { write: true, createNew: true }).close();
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
      if (Date.now() < deadline) continue;
      throw new KevinError(`Git is busy in this home. Try again. If no git command is running, delete ${path}.`);
    }
  }
}

/** Throws while a merge or a rebase has stopped halfway, when a commit would record its conflicts. */
export function requireIdle({ gitdir }: Repository): void {
  const command = stoppedCommand(gitdir);
  if (!command) return;
  const way = command === "merge" || command === "rebase" ? ", or let `kevin history sync --yes` merge instead" : "";
  throw new KevinError(
    `A \`git ${command}\` has stopped halfway in this home, so nothing was saved. In a terminal, finish it with ` +
      `\`git ${command} --continue\`${way}.`,
  );
}

/** Runs `work` with the index and the current branch locked. The caller holds a lock that keeps other Kevins out. */
export async function withBranch<T>(
  home: Home,
  repository: Repository,
  work: (branch: Branch) => Promise<T>,
): Promise<T> {
  const { gitdir } = repository;
  const name = currentBranch(gitdir);
  if (!name) {
    throw new KevinError("Git is on no branch in this home, so nothing was saved. Run `git switch -` in a terminal.");
  }
  const ref = `refs/heads/${name}`;
  const locks = ["index.lock", `${ref}.lock`].map((lock) => join(gitdir, lock));
  // Git writes into its locks, and Kevin's stay empty.
  if (fileInfo(home, HOLDING)) { for (const lock of locks) if (stat(lock)?.size === 0) Deno.removeSync(lock); }
  openForUpdate(home, HOLDING).close();
  using held = new DisposableStack();
  held.defer(() => removeFile(home, HOLDING));
  Deno.mkdirSync(dirname(join(gitdir, ref)), { recursive: true });
  for (const lock of locks) {
    await takeLock(lock);
    held.defer(() => ifPresent(() => Deno.removeSync(lock)));
  }
  const branch: Branch = {
    name,
    tip: readRef(gitdir, ref),
    move(commit, { name, email, time }, reason): void {
      replaceGitFile(gitdir, join(gitdir, ref), `${commit}\n`);
      const when = `${Math.floor(time.epochMilliseconds / 1000)} ${time.offset.replace(":", "").slice(0, 5)}`;
      const line = `${branch.tip ?? "0".repeat(40)} ${commit} ${name} <${email}> ${when}\t${reason}\n`;
      for (const log of ["HEAD", ref].map((name) => join(gitdir, "logs", name))) {
        Deno.mkdirSync(dirname(log), { recursive: true });
        Deno.writeTextFileSync(log, line, { append: true });
      }
      branch.tip = commit;
    },
  };
  return await work(branch);
}
