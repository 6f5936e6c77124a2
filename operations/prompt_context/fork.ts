/** A fork's model has its parent's turns and what the parent was given, so the prompt hook must not add them. @module */
import { ifAccessible } from "../../home/disk.ts";
import { fileInfo } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { DAY_MS } from "../../home/time.ts";
import type { ForkOrigin } from "../../hosts/hooks.ts";
import type { HostName } from "../../hosts/mod.ts";
import { TranscriptError } from "../../hosts/transcript.ts";
import { describeTranscript } from "../../sessions/capture/transcript.ts";
import { sessionFiles, sessionKey } from "../../sessions/names.ts";
import { readSession } from "../../sessions/read.ts";
import { type Session, withoutUndone } from "../../sessions/session.ts";
import { copyGiven, recordGiven } from "./given.ts";

/** How far a stored reply's time may be from the one that the host gives, which is rounded and takes time to arrive. */
const TOLERANCE_MS = 15_000;
/** How many sessions are read in search of that reply. */
const MAX_READ = 20;

/** The stored session that has a reply nearest to a time. */
function sessionThatRepliedAt(home: Home, host: HostName, time: number): Session | undefined {
  const lastDay = new Date(time + DAY_MS).toISOString().slice(0, 10);
  const wasWrittenSince = (path: string): boolean =>
    Number(ifAccessible(() => fileInfo(home, path))?.mtime) >= time - TOLERANCE_MS;
  const distanceOf = ({ turns }: Session): number =>
    turns.filter(({ role }) => role === "assistant")
      .reduce((least, turn) => Math.min(least, Math.abs(Date.parse(turn.time) - time)), Infinity);
  return sessionFiles(home).reverse().values()
    .filter((file) => file.host === host && file.day <= lastDay && wasWrittenSince(file.path)).take(MAX_READ).toArray()
    .flatMap(({ path }) => ifAccessible(() => readSession(home, path)) ?? [])
    .filter((session) => distanceOf(session) <= TOLERANCE_MS).sort((a, b) => distanceOf(a) - distanceOf(b))[0];
}

function parentNamedIn(transcript: string, host: HostName): string | undefined {
  try {
    return ifAccessible(() => describeTranscript(transcript, host))?.parent;
  } catch (error) {
    if (error instanceof TranscriptError) return undefined;
    throw error;
  }
}

/** Claude Code names no parent, and writes the fork's transcript only after the first prompt's hooks. */
function parentOf(home: Home, host: HostName, { transcript, lastReplyAt }: ForkOrigin): Session | undefined {
  if (lastReplyAt !== undefined) return sessionThatRepliedAt(home, host, lastReplyAt);
  const id = transcript && parentNamedIn(transcript, host);
  const file = id ? sessionFiles(home).find(({ key }) => key === sessionKey(host, id)) : undefined;
  return file && readSession(home, file.path);
}

/** Records as given to a fork what it inherits, if its parent is stored. */
export function inheritGiven(home: Home, host: HostName, session: string, origin: ForkOrigin): void {
  ifAccessible(() => {
    const parent = parentOf(home, host, origin);
    if (!parent) return;
    const end = (origin.lastReplyAt ?? Infinity) + TOLERANCE_MS;
    const turns = withoutUndone(parent).turns.filter(({ time }) => Date.parse(time) <= end);
    recordGiven(home, session, turns.map(({ text }) => text));
    copyGiven(home, parent.id, session);
  });
}
