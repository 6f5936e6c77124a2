/** Counts each session's compactions and searches. @module */
import { stat, writeAll } from "../../../home/disk.ts";
import { openPrivateFile, readJsonFile } from "./json_files.ts";

interface Counters {
  compactions: number;
  /** True while a compaction that has already been counted is in progress. */
  isOpen: boolean;
  searches: number;
}

const ZERO_COUNTERS: Counters = { compactions: 0, isOpen: false, searches: 0 };

/** A host may send `pre-compact`, `post-compact` or both for one compaction, which must count once. */
const WINDOW_EVENTS = {
  "new": (): Counters => ZERO_COUNTERS,
  "resumed": (now: Counters): Counters => ({ ...now, isOpen: false }),
  "pre-compact": (now: Counters): Counters => ({ ...now, isOpen: true, compactions: now.compactions + +!now.isOpen }),
  "post-compact": (now: Counters): Counters => ({ ...now, isOpen: false, compactions: now.compactions + +!now.isOpen }),
};

type WindowEvent = keyof typeof WINDOW_EVENTS;

function update(path: string, change: (now: Counters) => Counters): Counters {
  using file = openPrivateFile(path);
  file.lockSync(true);
  const counters = change({ ...ZERO_COUNTERS, ...readJsonFile<Counters>(path) });
  // Padding lets one write replace the whole file.
  writeAll(file, JSON.stringify(counters).padEnd(100));
  return counters;
}

/** Records a change to a session's context window. A session that never searches or compacts gets no file. */
export function trackWindow(traces: string, session: string, event: WindowEvent): void {
  const path = `${traces}/sessions/${session}`;
  if (event.endsWith("compact") || stat(path)) update(path, WINDOW_EVENTS[event]);
}

/** Counts a search, and returns the trace's `window` and `seq` for it. */
export function countSearch(traces: string, session: string): { window: string; seq: number } {
  const now = update(`${traces}/sessions/${session}`, (now) => ({ ...now, searches: now.searches + 1 }));
  return { window: now.compactions === 0 ? "none" : String(now.compactions), seq: now.searches };
}
