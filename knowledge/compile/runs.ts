/**
 * Remembers what the model has been sent in one run of the skill, so that it is not sent again. A run is a cache: when
 * it is lost, everything is sent anew. Each session start drops all runs, because a compaction is a session start.
 * @module
 */
import { readJson, writeCache } from "../../home/derived_files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { isObject } from "../../home/json_value.ts";
import { COMPILE_RUNS } from "../cache.ts";

const MAX_RUNS = 4;

/** A run, with the `markOf` each thing that its model has. */
export interface Run {
  id: string;
  marks: Set<string>;
  isNew: boolean;
}

/** Stands for one version of a prompt, a page or a lesson. */
export function markOf(name: string, version: string = ""): string {
  return fingerprint(`${name} ${version}`);
}

function readRuns(home: Home): Map<string, string[]> {
  const stored = readJson(home, COMPILE_RUNS);
  return new Map(
    Object.entries(isObject(stored) ? stored : {}).flatMap(([id, marks]) =>
      Array.isArray(marks) ? [[id, marks.map(String)]] : []
    ),
  );
}

function writeRuns(home: Home, runs: Map<string, string[]>): void {
  writeCache(home, COMPILE_RUNS, Object.fromEntries([...runs].slice(-MAX_RUNS)));
}

/** The run with this id, or a new one if there is none. Call it inside `withKnowledgeLock`. */
export function openRun(home: Home, id: string): Run {
  const runs = readRuns(home);
  if (runs.has(id)) return { id, marks: new Set(runs.get(id)), isNew: false };
  const fresh = `run-${crypto.randomUUID().slice(0, 6)}`;
  writeRuns(home, runs.set(fresh, []));
  return { id: fresh, marks: new Set(), isNew: true };
}

/** Adds to what a run's model has. Only a write proves that an item reached it. Call it inside `withKnowledgeLock`. */
export function addToRun(home: Home, id: string, marks: string[]): void {
  const runs = readRuns(home);
  if (runs.has(id)) writeRuns(home, runs.set(id, [...new Set([...runs.get(id)!, ...marks])]));
}
