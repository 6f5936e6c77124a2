/** A home's sources, kept up to date from a watcher's events where there is one. @module */
import type { Home } from "../home/home.ts";
import { changedPaths } from "../home/watch.ts";
import { policyStamp, rescanPaths, scanSources, type Sources } from "./sources.ts";

/** New rules change what may be read, so the policy is part of the key. */
let kept: { key: string; sources: Sources; links: string[] } | undefined;

/** A home's sources, with every write that finished before this call. Unchanged ones may be the same object. */
export async function currentSources(home: Home): Promise<Sources> {
  const changed = await changedPaths(home, "recall");
  const key = `${home.root}\n${policyStamp(home)}`;
  const before = changed && kept?.key === key ? kept : undefined;
  const paths = new Set([...changed ?? [], ...before?.links ?? []]);
  if (before && paths.size === 0) return before.sources;
  // The changes are told only once, so a look that fails must be followed by a whole scan.
  kept = undefined;
  const sources = before ? rescanPaths(home, before.sources, paths) : scanSources(home);
  kept = { key, sources, links: [...sources.values()].filter(({ isLink }) => isLink).map(({ path }) => path) };
  return sources;
}
