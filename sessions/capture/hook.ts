/** The session-capture hook. With nothing new, it reads two small files and loads no more code. @module */
import { OutOfTime, withDeadline } from "../../home/deadline.ts";
import { stat } from "../../home/disk.ts";
import { fileStamp } from "../../home/file_stamp.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { type Home, readMarker, requireKnownFormat } from "../../home/home.ts";
import { leaveToServer } from "../../home/left_work.ts";
import type { CaptureRequest } from "../../hosts/hooks.ts";
import type { HostName } from "../../hosts/mod.ts";
import { isBookmarkCurrent, readBookmark } from "./bookmark.ts";

/** How long a capture may wait and work. The user's next prompt waits for it. */
const DEADLINE_MS = 5000;

/** The hook's messages. `problems` are shown in the next banner, and a `remark` is only printed to standard error. */
export interface HookOutcome {
  problems: string[];
  remark?: string;
}

/** Captures what is new in the session that a host's hook names. */
export async function onCapture(home: Home, host: HostName, request: CaptureRequest): Promise<HookOutcome> {
  const { transcript: path, reply } = request;
  if (path === undefined) return { problems: [] };
  const marker = readMarker(home.root);
  if (marker) requireKnownFormat(home.root, marker);
  const bookmark = readBookmark(home, path);
  const replyHash = reply ? fingerprint(`${reply.prompt} ${reply.text}`) : bookmark.replyHash;
  if (bookmark.replyHash === replyHash && isBookmarkCurrent(home, bookmark, fileStamp(stat(path)))) {
    return { problems: [] };
  }
  const { captureLive } = await import("./live_capture.ts");
  try {
    const live = { ...request, transcript: path };
    return await withDeadline(DEADLINE_MS, () => captureLive(home, host, live, bookmark, replyHash));
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    leaveToServer(home);
    return { problems: [], remark: "The capture ran out of time. The server or the next hook will finish it." };
  }
}
