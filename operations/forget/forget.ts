/** `kevin forget`: shows what will go, asks, removes it, and says where copies remain. @module */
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
import { noteForgotten } from "../../knowledge/forgotten_elsewhere.ts";
import { RETIRED } from "../../knowledge/lessons/read.ts";
import { transact, withKnowledge } from "../../knowledge/transaction.ts";
import { forgetTrace } from "../../packs/search/trace/timeline.ts";
import type { Call } from "../../policy/action.ts";
import { catchUp } from "../../sessions/capture/catch_up.ts";
import { endedAt, findSession, forgetSession, type Session } from "../../sessions/mod.ts";
import { shown, sight } from "./appearances.ts";
import { rederive } from "./rebuild_derived.ts";
import { removeText } from "./remove_text.ts";
import { survey, treatmentOf, unguarded } from "./searched_files.ts";
import { sessionLogChanges } from "./session_logs.ts";
import { planSession } from "./session_plan.ts";

/** Anything shorter is part of too much else. Counted in bytes, so that one Chinese character is enough. */
const MIN_BYTES = 3;

/** What `forget` did, or would do. */
export interface Forgetting {
  outcome: "forgotten" | "dry-run" | "declined";
  /** Each file that changes or goes. */
  files: { path: string; action: "edit" | "delete"; count?: number }[];
  /** Files that may still hold something of it, with why. */
  review: { path: string; why: string }[];
  /** Where Kevin cannot reach. */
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

async function agreed(
  heading: string,
  files: Forgetting["files"],
  isDryRun: boolean,
  { terminal }: Call,
): Promise<Forgetting["outcome"]> {
  const lines = files.map(({ path, action, count }) => `  ${action.padEnd(6)}  ${path}${count ? ` (${count})` : ""}`);
  terminal.say([heading, ...lines, "  The search index and other derived files are made anew."].join("\n"));
  return isDryRun ? "dry-run" : await terminal.confirm("Forget it? This cannot be undone.") ? "forgotten" : "declined";
}

/** Forgets a string, read from standard input or typed without echo, so that it stays out of the shell's history. */
export async function forgetString(isDryRun: boolean, call: Call): Promise<Forgetting> {
  const { home, terminal } = call;
  const text = (await terminal.askSecret("The text to forget")).trim();
  if (new Blob([text]).size < MIN_BYTES) {
    throw new UsageError(`Give a session's id, or at least ${MIN_BYTES} characters to forget on standard input.`);
  }
  const sighted = sight(home, text);
  const files = shown(sighted, text)
    .map((file) => ({ ...file, action: treatmentOf(file.path) === "delete" ? "delete" : "edit" }) as const);
  const heading = files.length > 0
    ? `The text is in ${counted(files.length, "file")}, and becomes ${FORGOTTEN}:`
    : "The text is in no file. It can still be kept out of what is captured or imported later.";
  const outcome = await agreed(heading, files, isDryRun, call);
  if (outcome !== "forgotten") return { outcome, files, review: [], remains: remains(home, HOST_NAMES) };
  // First, so that a capture which runs meanwhile cannot store it again.
  await withKnowledge(unguarded(home), async () => {
    const forms = new Set([text, text.replaceAll("\r\n", "\n"), ...sighted.forms]);
    for (const form of forms) await rememberForgotten(home, form);
    noteForgotten(home);
  });
  await removeText(home, text, FORGOTTEN);
  const { holders, others, repositories } = survey(home);
  const left = sight(home, text, [...holders, ...others]);
  const review = [
    ...shown(left, text).map(({ path }) => ({ path, why: "still holds it, where Kevin cannot safely edit" })),
    ...left.otherCase.filter((path) => !others.includes(path))
      .map((path) => ({ path, why: "has it in other capitals: forget that spelling too" })),
    ...repositories.map((path) => ({ path, why: "is a repository of its own, and was not searched" })),
  ];
  return { outcome, files, review, remains: remains(home, HOST_NAMES) };
}

/** Notes and lessons name no session, so only their time can point to one. */
function savedDuring(home: Home, session: Session): string[] {
  const minute = (text: string): string => text.slice(0, 16).replace(/\D/g, "").slice(0, 12);
  return [LAYOUT.inbox, LAYOUT.lessons].flatMap((folder) => listFiles(home, folder)).filter((path) => {
    const saved = minute(path.slice(path.lastIndexOf("/") + 1));
    return saved >= minute(session.started) && saved <= minute(endedAt(session));
  });
}

/** Forgets a session, and what was compiled from it. */
export async function forgetWholeSession(name: string, isDryRun: boolean, call: Call): Promise<Forgetting> {
  const open = unguarded(call.home);
  // Turns that are not captured yet must be known too, or a fork would bring them in.
  await catchUp(call.home);
  const session = findSession(open, name);
  const plan = (): ReturnType<typeof planSession> => {
    const { changes, review } = planSession(open, session.path);
    return { changes: [...changes, ...sessionLogChanges(open, session.id)], review };
  };
  const { changes, review: pages } = plan();
  const files = [{ path: session.path, after: undefined }, ...changes]
    .map(({ path, after }) => ({ path, action: after === undefined ? "delete" : "edit" }) as const);
  const heading = `Session ${session.id} of ${session.started.slice(0, 10)}, with ${
    counted(session.turns.length, "turn")
  }, goes with what was compiled from it:`;
  const outcome = await agreed(heading, files, isDryRun, call);
  if (outcome === "forgotten") {
    await withKnowledge(open, async () => {
      // The session goes last, so that a run which is cut short can be repeated.
      transact(open, plan().changes);
      await forgetTrace(open, session.id);
      await forgetSession(open, session);
      noteForgotten(open);
      await rederive(call.home);
    });
  }
  const review = [
    ...pages.map((path) => ({ path, why: "drew on the session, and a line reworded since then stays" })),
    ...changes.filter(({ path, after }) => path.startsWith(`${RETIRED}/`) && after !== undefined)
      .map(({ path }) => ({ path, why: "was replaced by a lesson that goes: save it again if it should hold" })),
    ...savedDuring(open, session).map((path) => ({ path, why: "was saved while the session ran, and stays" })),
  ];
  return { outcome, files, review, remains: remains(open, HOST_NAMES.filter((host) => host === session.host)) };
}
