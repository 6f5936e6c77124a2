/** What recent sessions were about, for the skills that look back. @module */
import type { Home } from "../home/home.ts";
import type { Redact } from "../home/redaction/mod.ts";
import { endedAt, isEcho, recentSessions, type Turn } from "../sessions/mod.ts";
import { clip, oneLine } from "../home/text.ts";
import { type Excerpt, excerpt } from "./task_view.ts";

const MAX_SESSIONS = 200;

/** A session in a few lines. `session_get` has the rest. */
export interface Happening {
  id: string;
  host: string;
  ended: string;
  asked: string;
  outcome: string;
  /** The tasks that it mentions. */
  tasks?: string[];
}

/** The sessions that went on after a moment, newest first. Those that only retold what Kevin holds are left out. */
export function happenedSince(
  home: Home,
  since: number,
  taskIds: Set<string>,
  redact: Redact,
): Promise<Excerpt<Happening>> {
  const isRecent = (time: string): boolean => Date.parse(time) >= since;
  let sessions = recentSessions(home, 20);
  if (sessions.length === 20 && isRecent(endedAt(sessions[19]!))) sessions = recentSessions(home, MAX_SESSIONS);
  const told = sessions.flatMap((session) => {
    const isAnsweredByEcho = (index: number): boolean =>
      session.turns[index + 1] !== undefined && isEcho(session.turns[index + 1]!);
    const turns = session.turns.filter((turn, index) =>
      isRecent(turn.time) && !(turn.role === "user" ? isAnsweredByEcho(index) : isEcho(turn))
    );
    return turns.length > 0 ? [{ ...session, turns }] : [];
  });
  const gist = async (turn: Turn | undefined, limit: number): Promise<string> =>
    clip(oneLine(await redact(turn?.text ?? "")), limit);
  return excerpt(told, 30, 10_000, async (session) => {
    const words = session.turns.flatMap(({ text }) =>
      text.toLowerCase().match(/\b[a-z][a-z\d]{0,15}-\d{1,9}\b/g) ?? []
    );
    const tasks = [...new Set(words)].filter((id) => taskIds.has(id)).slice(0, 10);
    return {
      id: session.id,
      host: session.host,
      ended: endedAt(session).slice(0, 16),
      asked: await gist(session.turns.find(({ role }) => role === "user"), 160),
      outcome: await gist(session.turns.findLast(({ role }) => role === "assistant"), 300),
      tasks: tasks.length > 0 ? tasks : undefined,
    };
  });
}
