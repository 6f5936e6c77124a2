/** The part of the capture hook that is loaded only when something is new. @module */
import { KevinError } from "../../home/error.ts";
import type { Home } from "../../home/home.ts";
import type { CaptureRequest } from "../../hosts/hooks.ts";
import type { HostName } from "../../hosts/mod.ts";
import { transcriptVersion } from "../../hosts/transcripts.ts";
import { readSettingsFiles } from "../../policy/settings.ts";
import { type Bookmark, writeBookmark } from "./bookmark.ts";
import { type CaptureResult, captureTranscript, openRecorder } from "./capture.ts";
import type { HookOutcome } from "./hook.ts";
import { isInNestedHome } from "./launch_folder.ts";
import { describeTranscript } from "./transcript.ts";

/** How long to wait for a reply to reach the transcript. Claude Code writes it every 100 ms, even while a hook runs. */
const REPLY_TIMEOUT_MS = 500;

async function waitForChange(stampNow: () => number, stamp: number, deadline: number): Promise<void> {
  while (stampNow() === stamp && performance.now() < deadline) {
    await new Promise((done) => setTimeout(done, 10));
  }
}

function settingsProblems(home: Home): string[] {
  try {
    readSettingsFiles(home.root);
    return [];
  } catch (error) {
    if (error instanceof KevinError) return [error.message];
    throw error;
  }
}

/** Captures a running session. If the transcript lacks the reply that the host passed, it waits briefly for it. */
export async function captureLive(
  home: Home,
  host: HostName,
  { session, transcript: path, isEnd, reply }: CaptureRequest & { transcript: string },
  bookmark: Bookmark,
  replyHash: string | undefined,
): Promise<HookOutcome> {
  const deadline = performance.now() + (reply ? REPLY_TIMEOUT_MS : 0);
  const stampNow = (): number => transcriptVersion(host, path).stamp;
  await waitForChange(stampNow, 0, deadline);
  if (stampNow() === 0) {
    const remark = `Nothing was captured: the transcript ${path} does not exist.`;
    return isEnd ? { problems: [], remark } : { problems: [remark] };
  }
  const recorder = await openRecorder(home);
  let [stamp, turns, hint] = [0, 0, bookmark.path];
  let captured: CaptureResult;
  for (let isLastTry = !reply;; isLastTry = performance.now() >= deadline) {
    stamp = stampNow();
    const transcript = describeTranscript(path, host)!;
    if (transcript.cwd && isInNestedHome(transcript.cwd, home.root)) return { problems: [] };
    captured = await captureTranscript(recorder, transcript, { session, hint, reply: reply?.text, isLastTry });
    [turns, hint] = [turns + captured.turns, captured.path];
    // If no turn was new, the matching reply may be the previous one with the same text, so the wait continues.
    if (isLastTry || !(captured.lacksReply || (turns === 0 && bookmark.replyHash !== replyHash))) break;
    await waitForChange(stampNow, stamp, deadline);
  }
  writeBookmark(home, path, { transcriptStamp: stamp, path: hint, replyHash });
  return { problems: [...captured.problems, ...settingsProblems(home)] };
}
