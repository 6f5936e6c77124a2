/** Small, bounded logs of one JSON object a line, in `.state/logs/`. @module */
import { ifPresent, writeAll } from "./disk.ts";
import { locate, openForUpdate } from "./files.ts";
import type { Home } from "./home.ts";
import { parseJson, valueAt } from "./json_value.ts";
import { LAYOUT } from "./layout.ts";

const MAX_LOG_BYTES = 256 * 1024;

/** A logged event, with the time at which it was logged. */
export type Logged<Event> = Event & { at: string };

/** Adds an event to the log of this name. A full log is renamed to `.old`, replacing the previous `.old` file. */
export function appendLog(home: Home, name: string, event: object): void {
  const path = `${LAYOUT.logs}/${name}.jsonl`;
  using file = openForUpdate(home, path, { append: true });
  writeAll(file, `${JSON.stringify({ at: new Date().toISOString(), ...event })}\n`);
  if (file.statSync().size < MAX_LOG_BYTES) return;
  ifPresent(() => Deno.renameSync(locate(home, path, "write"), locate(home, `${path}.old`, "write")));
}

/** The events in a log, oldest first. */
export function readLog<Event>(home: Home, name: string): Logged<Event>[] {
  const path = `${LAYOUT.logs}/${name}.jsonl`;
  const read = (path: string): string => ifPresent(() => Deno.readTextFileSync(locate(home, path, "read"))) ?? "";
  return `${read(`${path}.old`)}\n${read(path)}`.split("\n").flatMap((line) => {
    // A full disk can truncate a line, even in the middle of a character.
    const event = line && parseJson(line);
    return typeof valueAt(event, "at") === "string" ? [event as Logged<Event>] : [];
  });
}
