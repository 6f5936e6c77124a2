/** The worktree tools. Changes run under a lock, and replies are redacted and cut to size. @module */
import { itemsThatFit } from "../../home/byte_budget.ts";
import { KevinError } from "../../home/error.ts";
import { withLock } from "../../home/lock.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import type { Call } from "../../policy/action.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { untrustedChunk } from "../untrusted_text.ts";
import { GitError } from "./git.ts";
import { removeWorktree } from "./remove.ts";
import { listWorktrees } from "./repository.ts";
import { type SetupRequest, setUpWorktree } from "./setup.ts";

async function withGitDetail<T>(home: HomeWithPolicy, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const clean = await (await loadRedactor(home, "store"))(error.detail);
    throw new KevinError(`${error.message} ${untrustedChunk(clean, "git", { end: clean.length }, 3000).content}`);
  }
}

export async function setupTool({ home, signal }: Call, request: SetupRequest): Promise<object> {
  const made = await withGitDetail(
    home,
    withLock(home, "worktrees", () => setUpWorktree(home.policy, request, signal)),
  );
  const [copied, skipped] = [itemsThatFit(made.copied, 12_000), itemsThatFit(made.skipped, 12_000)];
  const unlisted = made.copied.length + made.skipped.length - copied.length - skipped.length;
  return { ...made, copied, skipped, ...unlisted > 0 && { unlisted } };
}

export async function listTool(
  { home, signal }: Call,
  { repository, offset }: { repository?: string; offset: number },
): Promise<object> {
  const listings = await withGitDetail(home, listWorktrees(home.policy, signal, repository));
  const all = listings.flatMap(({ repository, worktrees }) => worktrees.map((entry) => ({ repository, ...entry })));
  const redact = await loadRedactor(home, "store");
  for (const entry of all) entry.path = await redact(entry.path);
  const worktrees = itemsThatFit(all.slice(offset), 24_000);
  const next = offset + worktrees.length;
  const repositories = itemsThatFit(listings.map(({ repository, error }) => ({ path: repository, error })), 12_000);
  return { repositories, total: all.length, worktrees, ...next < all.length && { next_offset: next } };
}

export async function removeTool({ home, signal }: Call, path: string): Promise<object> {
  const { branch, head, path: removed } = await withGitDetail(
    home,
    withLock(home, "worktrees", () => removeWorktree(home.policy, path, signal)),
  );
  return { removed, kept_branch: branch, head };
}
