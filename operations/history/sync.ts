/** Saves, fetches, merges, repairs and pushes. The merge is Kevin's own, so git never stops halfway. @module */
import { entries, isWithin, stat } from "../../home/disk.ts";
import { KevinError, UsageError } from "../../home/error.ts";
import { removeFile, writeText } from "../../home/files.ts";
import { commitAuthor } from "../../home/git/author.ts";
import { type Branch, requireIdle, withBranch } from "../../home/git/branch.ts";
import { withRepository } from "../../home/git/commit.ts";
import { type Change, changesBetween, filesIn, versionAt, writeCommit } from "../../home/git/objects.ts";
import { openRepository, type Repository } from "../../home/git/repository.ts";
import { currentBranch, currentTip, stoppedCommand } from "../../home/git/state.ts";
import { bareHome } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { withLock } from "../../home/lock.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { clip, counted, oneLine } from "../../home/text.ts";
import { findRemote, type Remote, RemoteError } from "../../packs/history/remote.ts";
import type { Call } from "../../policy/action.ts";
import { checkOut, withContentLocks, writeChanges } from "./checkout.ts";
import { describeChanges, summaryLines } from "./describe.ts";
import { changeAsLines, checkIncoming, checkRemoteHome, isMachinePath, needsApproval } from "./incoming.ts";
import { mergedTree, openMerge } from "./merge/merge_commits.ts";
import { noticeText } from "./notices.ts";
import { checkOutgoing } from "./outgoing.ts";
import { repair } from "./repair/repair.ts";
import { commitWork, homeFor, saveHistory, type SaveResult } from "./save.ts";
import { CONFLICTS, readHeld, TRANSFERRING, writeHeld } from "./state.ts";
import { undoStoppedPull } from "./stopped_pull.ts";

/** How often to start again when another clone pushes in between. */
const ATTEMPTS = 4;
const MAX_LISTED = 20;
/** How much of the waiting changes a result holds. The terminal shows all of them before it asks. */
const MAX_SHOWN = { files: 10, lines: 15, width: 160 };

/** What a sync did. */
export interface SyncResult {
  outcome: "synced" | "no-remote" | "offline";
  saved: SaveResult;
  /** What came in, in words. */
  received: string[];
  /** What the merge and the repair decided. */
  decided: string[];
  pushed: boolean;
  /** The versions in `conflicts/` that the user has yet to look at. */
  conflicts: string[];
  /** The incoming changes to the policy, the manual or skills that are not applied. */
  waiting: { path: string; lines: string[] }[];
  /** What the user should do now. */
  next: string[];
}

/** What a sync takes from its caller. */
export type SyncCall = Pick<Call, "caller" | "home" | "terminal"> & Partial<Pick<Call, "signal">>;

const ADD_A_REMOTE = [
  "The home has no remote, so it is saved on this machine only. It holds your sessions, so keep the remote private.",
  "Make an empty private repository, such as with `gh repo create kevin-home --private`, or `git init --bare` on a drive or a server of your own.",
  "Then, in the home: git remote add origin <its address> && kevin history sync",
];

/** The server's flags keep it out of denied paths, so it would stop halfway through such a checkout. */
function requireWritable({ caller, home }: SyncCall, changes: Change[]): void {
  const denied = caller === "agent" &&
    changes.find((change) =>
      !needsApproval(change) && ![".state", LAYOUT.sessions].some((folder) => isWithin(change.path, folder)) &&
      (["read", "write"] as const).some((access) => home.denial(`${home.root}/${change.path}`, access))
    );
  if (denied) {
    throw new KevinError(
      "Nothing was merged: a rule keeps the agent out of a file that changed. Run `kevin history sync` in a terminal.",
    );
  }
}

/** Merges the remote's commit into the branch, repairs the result and commits that. */
async function takeIn(
  call: SyncCall,
  repository: Repository,
  branch: Branch,
  remote: Remote,
  theirs: string,
  result: SyncResult,
): Promise<void> {
  const { home } = call;
  await commitWork(homeFor(call), repository, branch);
  const ours = branch.tip!;
  const base = await remote.mergeBase(ours, theirs);
  if (base === theirs) return;
  await checkRemoteHome(repository, theirs, async () => (await filesIn(repository, theirs)).size);
  let merged = theirs;
  if (base !== ours) {
    const tree = await mergedTree(await openMerge(home, repository, base, [ours, theirs]));
    const [message, author] = [
      `Merge what ${remote.name} has from another machine\n`,
      await commitAuthor(home, repository),
    ];
    merged = await writeCommit(repository, { tree, parents: [ours, theirs], message, author });
  }
  const changes = await changesBetween(repository, ours, merged);
  await checkIncoming(repository, changes);
  requireWritable(call, changes);
  // Another clone has stopped tracking such a file, which must not delete this machine's own.
  await checkOut(home, repository, branch, merged, changes.map(({ path }) => path).filter(isMachinePath));
  const repaired = await repair(home, repository, branch);
  await commitWork(homeFor(call), repository, branch);
  const redact = await loadRedactor(home, "show");
  const applied = (await changesBetween(repository, ours, branch.tip))
    .filter((change) => !needsApproval(change) && !homeFor(call).denial(`${home.root}/${change.path}`, "read"));
  result.received.push(...await summaryLines(await describeChanges(repository, applied, redact), redact, MAX_LISTED));
  for (const { path, before, after } of applied) {
    const text = !before && after && isWithin(path, LAYOUT.mergeNotices) &&
      await noticeText(homeFor(call), path, redact);
    if (text) result.decided.push(text);
  }
  result.decided.push(...repaired.filter((line) => !result.decided.includes(line)));
}

/** Whether the user agrees. With nobody to ask, that is no. */
function agrees({ caller, terminal }: SyncCall, question: string): Promise<boolean> {
  if (caller !== "person") return Promise.resolve(false);
  return terminal.confirm(question).catch((error) => error instanceof UsageError ? false : Promise.reject(error));
}

/** Shows the incoming changes that need the user's word, and applies them if it is given. */
async function settleHeld(call: SyncCall, result: SyncResult): Promise<void> {
  const { home, terminal } = call;
  const held = readHeld(home);
  if (held.size === 0) return;
  const [repository, redact] = [await openRepository(home.root), await loadRedactor(home, "show")];
  const changes: Change[] = [];
  const shown: SyncResult["waiting"] = [];
  for (const [path, before] of held) {
    changes.push({ path, before, after: await versionAt(repository, currentTip(repository.gitdir)!, path) });
    // These are the reconciler's copies of the files that are shown.
    if (isWithin(path, LAYOUT.base)) continue;
    shown.push({
      path: oneLine(path),
      lines: (await redact((await changeAsLines(repository, changes.at(-1)!)).join("\n"))).split("\n"),
    });
  }
  const listing = shown.flatMap(({ path, lines }) => ["", path, ...lines.map((line) => `  ${line}`)]);
  terminal.say(["Another machine changed what the agent may do, or is told to do:", ...listing, ""].join("\n"));
  if (await agrees(call, "Apply these changes on this machine?")) {
    const whole = bareHome(home.root);
    await withRepository(home, (repository) => withContentLocks(whole, () => writeChanges(whole, repository, changes)));
    writeHeld(home, new Map());
    await (await import("../../setup/other_homes.ts")).tightenHome(home.root);
    result.saved.left_out = (await saveHistory(call)).left_out;
    return void result.next.push(
      "Run `kevin init`, so that this machine's wiring follows the changes that you applied.",
    );
  }
  result.waiting = shown.slice(0, MAX_SHOWN.files).map(({ path, lines }) => ({
    path,
    lines: [
      ...lines.slice(0, MAX_SHOWN.lines).map((line) => clip(line, MAX_SHOWN.width)),
      ...lines.length > MAX_SHOWN.lines ? ["…"] : [],
    ],
  }));
  result.next.push(
    `Changes to ${
      counted(shown.length || held.size, "file")
    } of policy, instructions or skills are not applied. To apply them, run ` +
      "`kevin history sync` in a terminal and agree. To undo them on the other machine too, add --keep-mine.",
  );
}

async function exchange(call: SyncCall, remote: Remote, result: SyncResult): Promise<void> {
  const { home } = call;
  if (stat(`${home.root}/${TRANSFERRING}`)) remote.clearLocks();
  const transfer = async <T>(step: () => Promise<T>): Promise<T> => {
    writeText(home, TRANSFERRING, "");
    return await step().finally(() => removeFile(home, TRANSFERRING));
  };
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const theirs = await transfer(remote.fetch);
    await withRepository(home, async (repository) => {
      requireIdle(repository);
      if (!theirs || theirs === currentTip(repository.gitdir)) return;
      await withBranch(home, repository, (branch) => takeIn(call, repository, branch, remote, theirs, result));
    });
    if (attempt === 1) await settleHeld(call, result);
    const repository = await openRepository(home.root);
    const ours = currentTip(repository.gitdir)!;
    if (ours === theirs) return;
    await checkOutgoing(home, repository, remote, theirs, ours);
    if ((result.pushed = await transfer(remote.push))) return;
  }
  throw new RemoteError("it kept changing, or would not take the push");
}

/** Syncs the home with its remote. With `keepsMine`, this machine's version of each held file is committed instead. */
export function syncHistory(call: SyncCall, keepsMine = false): Promise<SyncResult> {
  const { home, caller, terminal, signal } = call;
  return withLock(home, "history-sync", async () => {
    const stopped = stoppedCommand((await openRepository(home.root)).gitdir);
    if (stopped === "merge" || stopped === "rebase") {
      const question =
        `A \`git ${stopped}\` has stopped halfway. Abort it, keep your work since, and merge by Kevin's rules?`;
      if (await agrees(call, question)) await undoStoppedPull(bareHome(home.root), stopped);
    }
    if (keepsMine) writeHeld(home, new Map());
    const saved = await saveHistory(call);
    const result: SyncResult = {
      outcome: "synced",
      saved,
      received: [],
      decided: [],
      pushed: false,
      conflicts: [],
      waiting: [],
      next: [],
    };
    const repository = await openRepository(home.root);
    const options = { mayPrompt: terminal.isInteractive, setsUpstream: caller === "person", signal };
    const remote = await findRemote(repository, currentBranch(repository.gitdir)!, options);
    if (!remote) return { ...result, outcome: "no-remote", next: ADD_A_REMOTE };
    try {
      await exchange(call, remote, result);
    } catch (error) {
      if (!(error instanceof RemoteError)) throw error;
      const reason = await (await loadRedactor(home, "show"))(error.message);
      result.outcome = "offline";
      result.next.push(
        `Cannot sync with ${remote.name}: ${reason}`,
        "Your work is saved here, and the next sync sends it.",
      );
    }
    result.conflicts = entries(`${home.root}/${CONFLICTS}`).map(({ name }) => `${CONFLICTS}/${name}`).slice(
      0,
      MAX_LISTED,
    );
    if (result.conflicts.length > 0) {
      result.next.push(
        `Two machines changed one file in ways that cannot be merged. One version is in use, and the other is in ${CONFLICTS}/, ` +
          "named for the file. Copy over what you want from it, then delete it.",
      );
    }
    return { ...result, decided: result.decided.slice(0, MAX_LISTED) };
  });
}
