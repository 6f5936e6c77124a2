/** Passes data between processes: from the hook to the search, and from the search to the Stop hook. @module */
import { filesIn, pruneFolder, takeJsonFile, writeJsonFile } from "./json_files.ts";
import { rootSession, type Trace } from "./record.ts";

/** The trace that a hook has prepared for a search that is about to run. */
export interface PendingTrace {
  trace: Trace;
  /** The host's id of the turn, which the Stop hook uses to find it in the transcript. It is never exported. */
  turn?: string;
}

/** A successful search whose turn has not been reported yet. */
interface ServedSearch {
  turn: string;
  call_id: string;
  seq: number;
}

const RETENTION = { days: 1, files: 500 };

/** Stores a trace for the search that will be given this ticket. */
export function savePendingTrace(traces: string, ticket: string, pending: PendingTrace): void {
  pruneFolder(`${traces}/calls`, RETENTION);
  writeJsonFile(`${traces}/calls/${ticket}`, pending);
}

/** Reads and removes a ticket's trace. Anyone can invent a ticket, so it is validated before use as a file name. */
export function takePendingTrace(traces: string, ticket: string | undefined): PendingTrace | undefined {
  return /^[\da-f]{32}$/.test(ticket ?? "") ? takeJsonFile(`${traces}/calls/${ticket}`) : undefined;
}

/** Notes that a search was served, so that its turn is reported. */
export function markServed(traces: string, { trace, turn }: PendingTrace): void {
  if (turn === undefined) return;
  const { call_id, seq } = trace;
  writeJsonFile(`${traces}/served/${rootSession(trace)}.${call_id}`, { turn, call_id, seq } satisfies ServedSearch);
}

/** Reads and removes the served searches of a session and its subagents. */
export function takeServedSearches(traces: string, session: string): ServedSearch[] {
  pruneFolder(`${traces}/served`, RETENTION);
  return filesIn(`${traces}/served`, session).flatMap((path) => takeJsonFile<ServedSearch>(path) ?? []).sort((a, b) =>
    a.seq - b.seq
  );
}
