/** What is counted for each session: its context windows and its searches. @module */
import { stat, writeAll } from "../../../home/disk.ts";
import { get, openFile } from "./folder.ts";

interface Counters {
  compactions: number;
  /** Whether the compaction under way has been counted. */
  isOpen: boolean;
  searches: number;
}

const FRESH: Counters = { compactions: 0, isOpen: false, searches: 0 };

/** A host may send either event of a compaction, or both, and it counts once. */
const WINDOW_EVENTS = {
  "new": (): Counters => FRESH,
  "resumed": (now: Counters): Counters => ({ ...now, isOpen: false }),
  "pre-compact": (now: Counters): Counters => ({ ...now, isOpen: true, compactions: now.compactions + +!now.isOpen }),
  "post-compact": (now: Counters): Counters => ({ ...now, isOpen: false, compactions: now.compactions + +!now.isOpen }),
};

/** What can happen to a session's context window. */
export type WindowEvent = keyof typeof WINDOW_EVENTS;

function update(path: string, change: (now: Counters) => Counters): Counters {
  using file = openFile(path);
  file.lockSync(true);
  const counters = change({ ...FRESH, ...get<Counters>(path) });
  // Padding lets one write replace the whole file.
  writeAll(file, JSON.stringify(counters).padEnd(100));
  return counters;
}

/** Follows a session's context window. A session that never searches or compacts leaves no file. */
export function trackWindow(traces: string, session: string, event: WindowEvent): void {
  const path = `${traces}/sessions/${session}`;
  if (event.endsWith("compact") || stat(path)) update(path, WINDOW_EVENTS[event]);
}

/** Counts a search, and gives its place in the session. */
export function countSearch(traces: string, session: string): { window: string; seq: number } {
  const now = update(`${traces}/sessions/${session}`, (now) => ({ ...now, searches: now.searches + 1 }));
  return { window: now.compactions === 0 ? "none" : String(now.compactions), seq: now.searches };
}
