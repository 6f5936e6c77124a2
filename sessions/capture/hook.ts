/** The session-capture hook. With nothing new it reads three small things and loads no more code. @module */
import { fingerprint } from "../../home/fingerprint.ts";
import { type Home, readMarker, requireKnownFormat } from "../../home/home.ts";
import type { CaptureRequest } from "../../hosts/hooks.ts";
import type { HostName } from "../../hosts/mod.ts";
import { type Bookmark, bookmarkName, isBookmarked, readDerived, stampOf } from "./bookmark.ts";

/** What the hook has to say: `problems` go to the next banner, a `remark` only to stderr. */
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
  const bookmark = readDerived<Bookmark>(home, bookmarkName(path)) ?? {};
  const replyHash = reply ? fingerprint(`${reply.prompt} ${reply.text}`) : bookmark.reply;
  if (bookmark.reply === replyHash && isBookmarked(home, bookmark, stampOf(path))) return { problems: [] };
  const { captureLive } = await import("./live_capture.ts");
  return await captureLive(home, host, { ...request, transcript: path }, bookmark, replyHash);
}
