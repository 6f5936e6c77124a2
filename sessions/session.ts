/** What a stored session is. Times are ISO 8601 at the user's offset, so the first ten characters are the day. @module */

/** What identifies a session. */
export interface SessionHeader {
  /** The host's own id for it. */
  id: string;
  host: string;
  started: string;
  /** The folder that it was launched in, or `""` when the transcript did not say. */
  cwd: string;
  /** The project of the linked folder that it was launched in. */
  project?: string;
  /** Its file, relative to the home. */
  path: string;
}

/** One message of the user or the assistant. */
export interface Turn {
  /** Sixteen hex digits, the same in every clone and after any edit of the text. */
  id: string;
  role: "user" | "assistant";
  text: string;
  time: string;
  /** Summaries of the work that followed the turn: files changed, commands run and failures. */
  work: string[];
  /** The linked projects that this work was on, besides the session's own. */
  projects?: string[];
  /** For a reply, Kevin's tools and the skills (as `/name`) used since the user last spoke. */
  uses: string[];
  /** For a reply that follows a read of memory, which of its sentences retell that. `newText` leaves them out. */
  retold?: string;
  /** Whether a rewind has taken the turn back. It is `false` for a turn that was undone and then restored. */
  undone?: boolean;
}

/** A session, with its turns in order, undone ones included. */
export interface Session extends SessionHeader {
  /** The name that the user gave it in the host. */
  title?: string;
  turns: Turn[];
}

/** A session without the turns that the user took back. */
export function withoutUndone(session: Session): Session {
  return { ...session, turns: session.turns.filter(({ undone }) => !undone) };
}

/** The projects that a session counts for: its own, and those whose files it worked on. */
export function projectsOf({ project, turns }: Session): string[] {
  return [...new Set([...project ? [project] : [], ...turns.flatMap(({ projects }) => projects ?? [])])];
}

/** When a session's last turn was. */
export function endedAt(session: Session): string {
  return session.turns.at(-1)?.time ?? session.started;
}

/** Keeps the first copy of each session. Clones in different time zones can store one session under two names. */
export function uniqueSessions<T extends SessionHeader>(sessions: T[]): T[] {
  return [...Map.groupBy(sessions, ({ host, id }) => `${host}:${id}`).values()].map(([first]) => first!);
}
