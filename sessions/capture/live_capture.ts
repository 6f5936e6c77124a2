/** The capture hook's work, once it is known that there is some. @module */
import { KevinError } from "../../home/error.ts";
import type { Home } from "../../home/home.ts";
import type { CaptureRequest } from "../../hosts/hooks.ts";
import type { HostName } from "../../hosts/mod.ts";
import { readSettings } from "../../policy/settings.ts";
import { type Bookmark, bookmarkName, stampOf, writeDerived } from "./bookmark.ts";
import { capture, type Captured, openRecorder } from "./capture.ts";
import type { HookOutcome } from "./hook.ts";
import { isInNestedHome } from "./launch_folder.ts";
import { describeTranscript } from "./transcript.ts";

/** Claude Code writes its transcript every tenth of a second, also while a hook runs. */
const LAG_MS = 500;

async function changes(path: string, stamp: string, deadline: number): Promise<void> {
  while (stampOf(path) === stamp && performance.now() < deadline) await new Promise((done) => setTimeout(done, 10));
}

function settingsProblems(home: Home): string[] {
  try {
    readSettings(home.root);
    return [];
  } catch (error) {
    if (error instanceof KevinError) return [error.message];
    throw error;
  }
}

/** Captures a running session, waiting a moment for a reply that its transcript lacks. */
export async function captureLive(
  home: Home,
  host: HostName,
  { session, transcript: path, isEnd, reply }: CaptureRequest & { transcript: string },
  bookmark: Partial<Bookmark>,
  replyHash: string | undefined,
): Promise<HookOutcome> {
  const deadline = performance.now() + (reply ? LAG_MS : 0);
  await changes(path, "", deadline);
  if (stampOf(path) === "") {
    const remark = `Nothing was captured: the transcript ${path} does not exist.`;
    return isEnd ? { problems: [], remark } : { problems: [remark] };
  }
  const recorder = await openRecorder(home);
  let [stamp, turns, hint] = ["", 0, bookmark.path];
  let captured: Captured;
  for (let isLastTry = !reply;; isLastTry = performance.now() >= deadline) {
    stamp = stampOf(path);
    const transcript = describeTranscript(path, host)!;
    if (transcript.cwd && isInNestedHome(transcript.cwd, home.root)) return { problems: [] };
    captured = await capture(recorder, transcript, { session, hint, reply: reply?.text, isLastTry });
    [turns, hint] = [turns + captured.turns, captured.path];
    // With no new turn, a reply that matches may be the one before, in the same words.
    if (isLastTry || !(captured.lacksReply || (turns === 0 && bookmark.reply !== replyHash))) break;
    await changes(path, stamp, deadline);
  }
  const next: Bookmark = {
    transcript: stamp,
    path: hint,
    session: hint && stampOf(`${home.root}/${hint}`),
    reply: replyHash,
  };
  writeDerived(home, bookmarkName(path), next);
  return { problems: [...captured.problems, ...settingsProblems(home)] };
}
