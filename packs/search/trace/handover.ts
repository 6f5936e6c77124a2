/** What one process leaves for the next: a hook's trace for the search, and a served search's mark for Stop. @module */
import { filesIn, prune, put, take } from "./folder.ts";
import { rootSession, type Trace } from "./record.ts";

/** A search that a hook has seen. */
export interface Announced {
  trace: Trace;
  /** The host's own id of the turn, by which Stop finds it in the transcript. It goes no further. */
  turn?: string;
}

/** A search that was served. */
export interface Mark {
  turn: string;
  call_id: string;
  seq: number;
}

const KEPT = { days: 1, files: 500 };

/** Leaves a trace for the search that will show this ticket. */
export function announce(traces: string, ticket: string, announced: Announced): void {
  prune(`${traces}/calls`, KEPT);
  put(`${traces}/calls/${ticket}`, announced);
}

/** The trace for a ticket, once. Anyone can make up a ticket, so it is checked before it is used as a name. */
export function redeem(traces: string, ticket: string | undefined): Announced | undefined {
  return /^[\da-f]{32}$/.test(ticket ?? "") ? take(`${traces}/calls/${ticket}`) : undefined;
}

/** Notes that a search was served, so that its turn is reported. */
export function markServed(traces: string, { trace, turn }: Announced): void {
  if (turn === undefined) return;
  const { call_id, seq } = trace;
  put(`${traces}/served/${rootSession(trace)}.${call_id}`, { turn, call_id, seq } satisfies Mark);
}

/** The marks of a session and its subagents, once. */
export function takeMarks(traces: string, session: string): Mark[] {
  prune(`${traces}/served`, KEPT);
  return filesIn(`${traces}/served`, session).flatMap((path) => take<Mark>(path) ?? []).sort((a, b) => a.seq - b.seq);
}
