/** Summarises recent sessions for the briefing, review and sync skills. @module */
import type { Home } from "../../home/home.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import { endedAt, isEcho, newText, recentSessions, type Turn } from "../../sessions/mod.ts";
import { type PartialList, partialList } from "./partial_list.ts";

const MAX_SESSIONS = 200;

/** A session's first request and last reply, shortened. `session_get` gives the whole session. */
export interface SessionDigest {
  id: string;
  host: string;
  ended: string;
  asked: string;
  outcome: string;
  /** The ids of the tasks that the session mentions. */
  tasks?: string[];
}

/**
 * The sessions with turns after `since`, in epoch milliseconds, newest first. Exchanges that only repeat what Kevin
 * already stores, such as a briefing, are left out.
 */
export async function sessionDigests(
  home: Home,
  since: number,
  taskIds: Set<string>,
  redact: Redact,
): Promise<PartialList<SessionDigest>> {
  const isRecent = (time: string): boolean => Date.parse(time) >= since;
  let sessions = recentSessions(home, 20);
  if (sessions.length === 20 && isRecent(endedAt(sessions[19]!))) sessions = recentSessions(home, MAX_SESSIONS);
  const recent = sessions.flatMap((session) => {
    const isAnsweredByEcho = (index: number): boolean =>
      session.turns[index + 1] !== undefined && isEcho(session.turns[index + 1]!);
    const turns = session.turns.filter((turn, index) =>
      isRecent(turn.time) && !(turn.role === "user" ? isAnsweredByEcho(index) : isEcho(turn))
    );
    return turns.length > 0 ? [{ ...session, turns }] : [];
  });
  const shorten = async (turn: Turn | undefined, limit: number): Promise<string> =>
    clip(oneLine(await redact(turn ? newText(turn) : "")), limit);
  const digests = recent.slice(0, 30).map(async (session) => {
    const words = session.turns.flatMap(({ text }) =>
      text.toLowerCase().match(/\b[a-z][a-z\d]{0,15}-\d{1,9}\b/g) ?? []
    );
    const tasks = [...new Set(words)].filter((id) => taskIds.has(id)).slice(0, 10);
    return {
      id: session.id,
      host: session.host,
      ended: endedAt(session).slice(0, 16),
      asked: await shorten(session.turns.find(({ role }) => role === "user"), 160),
      outcome: await shorten(session.turns.findLast(({ role }) => role === "assistant"), 300),
      tasks: tasks.length > 0 ? tasks : undefined,
    };
  });
  return partialList(await Promise.all(digests), 10_000, recent.length);
}
