/** Commits the home, with a message that says what changed. @module */
import { writeDerived } from "../../home/derived_files.ts";
import { ifAccessible, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { type Branch, requireIdle, withBranch } from "../../home/git/branch.ts";
import { FIRST_MESSAGE, stageWork, withRepository } from "../../home/git/commit.ts";
import type { Change } from "../../home/git/objects.ts";
import type { Repository } from "../../home/git/repository.ts";
import type { LeftOut } from "../../home/git/work_tree.ts";
import { bareHome, type Home } from "../../home/home.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import type { Call } from "../../policy/action.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { commitMessage, describeChanges } from "./describe.ts";
import { editTrailer } from "./merge/file_history.ts";
import { repair } from "./repair/repair.ts";
import { EMPTY_SAVE, readHeld, writeHeld } from "./state.ts";

const MAX_LISTED = 20;
const MAX_TRAILERS = 200;

/** What a save did. */
export interface SaveResult {
  /** The new commit, or `null` when nothing had changed. */
  commit: string | null;
  /** The commit's subject. */
  message?: string;
  /** How many files changed. */
  files: number;
  left_out: LeftOut[];
  /** What was put right first, after a pull or a sync tool. */
  repaired: string[];
}

/** Deny rules bind the agent. A person who saves the home means all of it. */
export function homeFor({ caller, home }: Pick<Call, "caller" | "home">): Home {
  return caller === "person" ? bareHome(home.root) : home;
}

async function messageFor(home: Home, repository: Repository, changes: Change[]): Promise<string> {
  const redact = await loadRedactor(home, "show");
  const events = await describeChanges(repository, changes, redact);
  const trailers = events.filter(({ kind, verb }) =>
    kind === "page" || (["task", "lesson"].includes(kind) && verb !== "add")
  )
    .flatMap(({ path }) => {
      const edited = path.includes("\n") ? undefined : ifAccessible(() => stat(`${home.root}/${path}`))?.mtime;
      return edited ? `${editTrailer(path, new Date(Math.min(edited.getTime(), Date.now())))}\n` : [];
    });
  return [await commitMessage(events, redact), trailers.slice(0, MAX_TRAILERS).join("")].filter(Boolean).join("\n");
}

/** Commits all that has changed on a locked branch, except the files whose incoming change waits for the user. */
export async function commitWork(
  home: Home,
  repository: Repository,
  branch: Branch,
): Promise<Omit<SaveResult, "repaired">> {
  const work = await stageWork(home, repository, branch);
  const held = readHeld(home);
  const { waiting = [], changes = [] } = Object.groupBy(
    work.changes,
    ({ path }) => held.has(path) ? "waiting" : "changes",
  );
  const message = changes.length === 0 ? "" : branch.tip ? await messageFor(home, repository, changes) : FIRST_MESSAGE;
  const commit = await work.commit(changes, message) ?? null;
  if (!commit) writeDerived(home, EMPTY_SAVE, `${Date.now()}`);
  // A held file that matches the branch has been settled with git.
  if (waiting.length < held.size) writeHeld(home, new Map(waiting.map(({ path }) => [path, held.get(path)])));
  const reason = "another machine's change to it waits for `kevin history sync` in a terminal";
  const leftOut = [...work.leftOut, ...waiting.map(({ path }) => ({ path, reason }))];
  return {
    commit,
    ...commit && { message: message.split("\n", 1)[0] },
    files: changes.length,
    left_out: leftOut.slice(0, MAX_LISTED),
  };
}

/** Repairs what needs it, and commits the home. It refuses if a file holds a stored secret. */
export function saveHistory(call: Pick<Call, "caller" | "home">): Promise<SaveResult> {
  return withRepository(call.home, async (repository) => {
    requireIdle(repository);
    const repaired = await repair(call.home, repository);
    return {
      ...await withBranch(call.home, repository, (branch) => commitWork(homeFor(call), repository, branch)),
      repaired,
    };
  });
}

/**
 * Repairs the home from git's hook, at the end of a pull. The repair is committed, so that a push carries it, unless
 * the user had uncommitted work.
 */
export function repairAfterPull(home: HomeWithPolicy): Promise<string[]> {
  const whole = bareHome(home.root);
  return withRepository(home, (repository) =>
    withBranch(home, repository, async (branch) => {
      const wasClean = await stageWork(whole, repository, branch)
        .then(({ changes }) => changes.length === 0, (error) =>
          error instanceof KevinError ? false : Promise.reject(error));
      const repaired = await repair(home, repository, branch);
      if (wasClean) {
        await commitWork(whole, repository, branch);
      }
      return repaired;
    }));
}
