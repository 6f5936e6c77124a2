/** The progress of `sync` on this machine. It is one small JSON file, which Claude Code's mod also reads. @module */
import { readJson } from "./derived_files.ts";
import { writeText } from "./files.ts";
import type { Home } from "./home.ts";
import { valueAt } from "./json.ts";
import { LAYOUT } from "./layout.ts";

/** The path of the file that holds the `SyncState`. */
export const SYNC_FILE = `${LAYOUT.local}/sync.json`;

/** The steps of a sync, in order. */
export const SYNC_STEPS = ["capture", "compile", "lint", "tasks", "archive", "views"] as const;

/** The steps that the agent does. The `sync` tool does the others. */
export const AGENT_STEPS = ["compile", "lint", "tasks"] as const;

/** One of `SYNC_STEPS`. */
export type SyncStep = typeof SYNC_STEPS[number];

/** The state of sync. Times are ISO 8601 instants. */
export interface SyncState {
  /** The current step, numbered from 1. It remains after an interruption, and `touched` says how old it is. */
  running?: { step: SyncStep; number: number; total: number; touched: string };
  /** When a sync last finished. */
  completed?: string;
}

/** Builds the `running` field for a step. */
export function runningStep(step: SyncStep, touched: string): NonNullable<SyncState["running"]> {
  return { step, number: SYNC_STEPS.indexOf(step) + 1, total: SYNC_STEPS.length, touched };
}

/** The state of sync. A missing or damaged file means that none has run. */
export function readSyncState(home: Home): SyncState {
  const stored = readJson(home, SYNC_FILE);
  const time = (...keys: string[]): string | undefined => {
    const value = valueAt(stored, ...keys);
    return typeof value === "string" && !isNaN(Date.parse(value)) ? value : undefined;
  };
  const step = SYNC_STEPS.find((name) => name === valueAt(stored, "running", "step"));
  const [touched, completed] = [time("running", "touched"), time("completed")];
  return { ...step && touched && { running: runningStep(step, touched) }, ...completed && { completed } };
}

/** Records the state of sync. */
export function writeSyncState(home: Home, state: SyncState): void {
  writeText(home, SYNC_FILE, `${JSON.stringify(state)}\n`);
}
