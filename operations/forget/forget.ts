/** `kevin forget`: shows what will go, asks, removes it, and says where copies remain. @module */
import { utf8Bytes } from "../../home/byte_budget.ts";
import { stat } from "../../home/disk.ts";
import { UsageError } from "../../home/error.ts";
import { listFiles } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { rememberForgotten } from "../../home/redaction/mod.ts";
import { FORGOTTEN } from "../../home/redaction/span.ts";
import { counted } from "../../home/text.ts";
import { transcriptFolders } from "../../hosts/manifest.ts";
import { HOST_NAMES, type HostName, HOSTS } from "../../hosts/mod.ts";
import { markForgetRecordsSeen } from "../../knowledge/forgotten_elsewhere.ts";
import { RETIRED_FOLDER } from "../../knowledge/lessons/read.ts";
import { transact, withKnowledgeLock } from "../../knowledge/transaction.ts";
import { forgetTrace } from "../../packs/search/trace/timeline.ts";
import type { Call } from "../../policy/action.ts";
import { catchUp } from "../../sessions/capture/catch_up.ts";
import { endedAt, findSession, forgetSession, type Session } from "../../sessions/mod.ts";
import { findText, maskedAppearances } from "./appearances.ts";
import { rebuildDerived } from "./rebuild_derived.ts";
import { removeText } from "./remove_text.ts";
import { listHomeFiles, rewriteMethodOf, withoutDenyRules } from "./searched_files.ts";
import { planSession } from "./session_plan.ts";

/** A shorter text would match too much else. The length is in bytes, so that one Chinese character is enough. */
const MIN_BYTES = 3;

/** What `forget` did, or would do. */
export interface ForgetResult {
  outcome: "forgotten" | "dry-run" | "declined";
  /** Each file that is edited or deleted. */
  files: { path: string; action: "edit" | "delete"; count?: number }[];
  /** The files that the user should check, each with the reason. */
  review: { path: string; why: string }[];
  /** The places outside Kevin's reach where copies may remain. */
  remains: string[];
}

function remains(home: Home, hosts: readonly HostName[]): string[] {
  return [
    ...stat(`${home.root}/.git`)
      ? ["Git's history, if it was committed: here, in remotes and in other clones. `git filter-repo` rewrites that."]
      : [],
    ...hosts.map((host) => `${HOSTS[host].title}'s transcripts, in ${transcriptFolders(HOSTS[host]).join(" and ")}.`),
    "Any session that is still open, your backups, and what the model's provider has kept.",
  ];
}

async function confirmPlan(
  heading: string,
  files: ForgetResult["files"],
  isDryRun: boolean,
  { terminal }: Call,
): Promise<ForgetResult["outcome"]> {
  const lines = files.map(({ path, action, count }) => `  ${action.padEnd(6)}  ${path}${count ? ` (${count})` : ""}`);
  terminal.say([heading, ...lines, "  The search index and other derived files are made anew."].join("\n"));
  return isDryRun ? "dry-run" : await terminal.confirm("Forget it? This cannot be undone.") ? "forgotten" : "declined";
}

/** Forgets a string, read from standard input or typed without echo, so that it stays out of the shell's history. */
export async function forgetString(isDryRun: boolean, call: Call): Promise<ForgetResult> {
  const { home, terminal } = call;
  const text = (await terminal.askSecret("The text to forget")).trim();
  if (utf8Bytes(text) < MIN_BYTES) {
    throw new UsageError(`Give a session's id, or at least ${MIN_BYTES} characters to forget on standard input.`);
  }
  const matches = findText(home, text);
  const files = maskedAppearances(matches, text)
    .map((file) => ({ ...file, action: rewriteMethodOf(file.path) === "delete" ? "delete" : "edit" }) as const);
  const heading = files.length > 0
    ? `The text is in ${counted(files.length, "file")}, and becomes ${FORGOTTEN}:`
    : "The text is in no file. It can still be kept out of what is captured or imported later.";
  const outcome = await confirmPlan(heading, files, isDryRun, call);
  if (outcome !== "forgotten") return { outcome, files, review: [], remains: remains(home, HOST_NAMES) };
  // The text is recorded as forgotten before it is removed, so that a concurrent capture cannot store it again.
  await withKnowledgeLock(withoutDenyRules(home), async () => {
    const forms = new Set([text, text.replaceAll("\r\n", "\n"), ...matches.forms]);
    for (const form of forms) await rememberForgotten(home, form);
    markForgetRecordsSeen(home);
  });
  await removeText(home, text, FORGOTTEN);
  const { editable, others, repositories } = listHomeFiles(home);
  const left = findText(home, text, [...editable, ...others]);
  const review = [
    ...maskedAppearances(left, text).map(({ path }) => ({
      path,
      why: "still holds it, where Kevin cannot safely edit",
    })),
    ...left.otherCase.filter((path) => !others.includes(path))
      .map((path) => ({ path, why: "has it in other capitals: forget that spelling too" })),
    ...repositories.map((path) => ({ path, why: "is a repository of its own, and was not searched" })),
  ];
  return { outcome, files, review, remains: remains(home, HOST_NAMES) };
}

/** The notes and lessons saved while a session ran. They do not name their session, so their time is the only clue. */
function savedDuring(home: Home, session: Session): string[] {
  const minute = (text: string): string => text.slice(0, 16).replace(/\D/g, "").slice(0, 12);
  return [LAYOUT.inbox, LAYOUT.lessons].flatMap((folder) => listFiles(home, folder)).filter((path) => {
    const saved = minute(path.slice(path.lastIndexOf("/") + 1));
    return saved >= minute(session.started) && saved <= minute(endedAt(session));
  });
}

/** Forgets a session, and what was compiled from it. */
export async function forgetWholeSession(name: string, isDryRun: boolean, call: Call): Promise<ForgetResult> {
  const unrestricted = withoutDenyRules(call.home);
  // Capture the session's latest turns first. Otherwise they would not be recorded as forgotten, and a fork of the
  // session would bring them back.
  await catchUp(call.home);
  const session = findSession(unrestricted, name);
  const { changes, review: pages } = planSession(unrestricted, session);
  const files = [{ path: session.path, after: undefined }, ...changes]
    .map(({ path, after }) => ({ path, action: after === undefined ? "delete" : "edit" }) as const);
  const heading = `Session ${session.id} of ${session.started.slice(0, 10)}, with ${
    counted(session.turns.length, "turn")
  }, goes with what was compiled from it:`;
  const outcome = await confirmPlan(heading, files, isDryRun, call);
  if (outcome === "forgotten") {
    await withKnowledgeLock(unrestricted, async () => {
      // The session's file is removed after what was made from it, so that an interrupted run can be repeated.
      transact(unrestricted, planSession(unrestricted, session).changes);
      await forgetTrace(unrestricted, session.id);
      await forgetSession(unrestricted, session);
      markForgetRecordsSeen(unrestricted);
      await rebuildDerived(call.home);
    });
  }
  const review = [
    ...pages.map((path) => ({ path, why: "drew on the session, and a line reworded since then stays" })),
    ...changes.filter(({ path, after }) => path.startsWith(`${RETIRED_FOLDER}/`) && after !== undefined)
      .map(({ path }) => ({ path, why: "was replaced by a lesson that goes: save it again if it should hold" })),
    ...savedDuring(unrestricted, session).map((path) => ({ path, why: "was saved while the session ran, and stays" })),
  ];
  return { outcome, files, review, remains: remains(unrestricted, HOST_NAMES.filter((host) => host === session.host)) };
}
