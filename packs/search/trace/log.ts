/** The trace on this machine: a file for each session, with a line for each search and turn end. @module */
import { ifPresent, stat, writeAll } from "../../../home/disk.ts";
import { filesIn, openFile, parsed, prune, remove } from "./folder.ts";
import { rootSession, type TraceRecord } from "./record.ts";

const KEPT = { days: 90, files: 2000, bytes: 256 * 1024 * 1024 };

/** Adds a record. */
export function appendRecord(traces: string, record: TraceRecord): void {
  using file = openFile(`${traces}/log/${rootSession(record)}.jsonl`, { append: true });
  // The line end comes first, so that a line that was cut short does not spoil this one.
  writeAll(file, `\n${JSON.stringify(record)}`);
}

/** Removes the sessions that are past keeping. */
export function pruneLog(traces: string): void {
  prune(`${traces}/log`, KEPT);
  prune(`${traces}/sessions`, KEPT);
}

/** When a record's search or turn was over. */
function endOf({ at, ms }: TraceRecord): number {
  return Date.parse(at) + ms;
}

/** The last `limit` records of the sessions whose ids start with `session`, oldest first. */
export function readRecords(traces: string, session: string, limit: number): TraceRecord[] {
  const files = filesIn(`${traces}/log`, session).map((path) => ({ path, time: stat(path)?.mtime?.getTime() ?? 0 }));
  let records: TraceRecord[] = [];
  for (const { path, time } of files.sort((a, b) => b.time - a.time)) {
    if (records.length === limit && time < endOf(records[0]!)) break;
    const lines = ifPresent(() => Deno.readTextFileSync(path))?.split("\n") ?? [];
    const found = lines.flatMap((line) => parsed<TraceRecord>(line) ?? []);
    records = [...records, ...found].sort((a, b) => endOf(a) - endOf(b)).slice(-limit);
  }
  return records;
}

/** Removes a session's records, with its subagents'. */
export function removeRecords(traces: string, session: string): void {
  remove(`${traces}/log/${session}.jsonl`);
}
