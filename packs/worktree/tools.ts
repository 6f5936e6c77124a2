/** The worktree pack's work as replies: one change at a time, with the repository's text redacted and bounded. @module */
import { KevinError } from "../../home/error.ts";
import { withLock } from "../../home/lock.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { windowOf } from "../outside_text.ts";
import { GitError } from "./git.ts";
import { listWorktrees } from "./list.ts";
import { removeWorktree } from "./remove.ts";
import { type SetupRequest, setUpWorktree } from "./setup.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { itemsThatFit } from "../../home/byte_budget.ts";

async function explained<T>(home: GovernedHome, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const clean = await (await loadRedactor(home, "store"))(error.detail);
    throw new KevinError(`${error.message} ${windowOf(clean, "git", { end: clean.length }, 3000).content}`);
  }
}

/** Makes a worktree. */
export async function setUp(home: GovernedHome, request: SetupRequest): Promise<object> {
  const made = await explained(home, withLock(home, "worktrees", () => setUpWorktree(home.policy, request)));
  const [copied, skipped] = [itemsThatFit(made.copied, 12_000), itemsThatFit(made.skipped, 12_000)];
  const unlisted = made.copied.length + made.skipped.length - copied.length - skipped.length;
  return { ...made, copied, skipped, ...unlisted > 0 && { unlisted } };
}

/** Lists the granted repositories and their worktrees. */
export async function list(
  home: GovernedHome,
  { repository, offset }: { repository?: string; offset: number },
): Promise<object> {
  const listings = await explained(home, listWorktrees(home.policy, repository));
  const all = listings.flatMap(({ repository, worktrees }) => worktrees.map((entry) => ({ repository, ...entry })));
  const redact = await loadRedactor(home, "store");
  for (const entry of all) entry.path = await redact(entry.path);
  const worktrees = itemsThatFit(all.slice(offset), 24_000);
  const next = offset + worktrees.length;
  const repositories = itemsThatFit(listings.map(({ repository, error }) => ({ path: repository, error })), 12_000);
  return { repositories, total: all.length, worktrees, ...next < all.length && { next_offset: next } };
}

/** Removes a worktree. */
export async function remove(home: GovernedHome, path: string): Promise<object> {
  const { branch, head, path: removed } = await explained(
    home,
    withLock(home, "worktrees", () => removeWorktree(home.policy, path)),
  );
  return { removed, kept_branch: branch, head };
}
