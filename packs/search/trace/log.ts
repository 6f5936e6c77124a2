/** The local trace log: a file for each session, with a line for each search and turn end. @module */
import { ifPresent, stat, writeAll } from "../../../home/disk.ts";
import { parseJson } from "../../../home/json_value.ts";
import { filesIn, openPrivateFile, pruneFolder, removeFile } from "./json_files.ts";
import { rootSession, type TraceRecord } from "./record.ts";

const RETENTION = { days: 90, files: 2000, bytes: 256 * 1024 * 1024 };

export function appendRecord(traces: string, record: TraceRecord): void {
  using file = openPrivateFile(`${traces}/log/${rootSession(record)}.jsonl`, { append: true });
  // The newline comes first, so that a truncated earlier line does not corrupt this one.
  writeAll(file, `\n${JSON.stringify(record)}`);
}

/** Removes the logs and counters of sessions that are beyond the retention limits. */
export function pruneLog(traces: string): void {
  pruneFolder(`${traces}/log`, RETENTION);
  pruneFolder(`${traces}/sessions`, RETENTION);
}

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
    const found = lines.flatMap((line) => parseJson(line) as TraceRecord | undefined ?? []);
    records = [...records, ...found].sort((a, b) => endOf(a) - endOf(b)).slice(-limit);
  }
  return records;
}

/** Removes the records of a session and its subagents. */
export function removeRecords(traces: string, session: string): void {
  removeFile(`${traces}/log/${session}.jsonl`);
}
