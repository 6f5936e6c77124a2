/** The hosts' sandboxes go by path, so a home that is also mounted elsewhere needs its denies there too. @module */
import { basename, dirname } from "path";
import { isWithin } from "../../home/disk.ts";
import { otherSpellings } from "../../home/spellings.ts";
import type { WiringInput } from "../../hosts/wiring.ts";
import { builtInRule } from "../../policy/built_in_rules.ts";
import { type PathRule, withinKnownFolders } from "../../policy/path_rule.ts";
import type { FoundPaths } from "./found_paths.ts";

/**
 * Turns a denied read of a path into a glob, for which Codex hides each file. It cannot start if it has to hide a
 * folder, and also a `.env` in that folder, where nothing is writable.
 */
function asGlob(rule: PathRule): PathRule {
  const name = basename(rule.base);
  if (rule.access !== "read" || rule.glob !== undefined || !/^[\w.][^*?[\]{}]*$/.test(name)) return rule;
  return { ...rule, base: dirname(rule.base), glob: `[${name[0]}]${name.slice(1)}` };
}

/** Adds to the wiring's input a deny for each other store, and a copy of each deny in the home for its other paths. */
export function withMounts(input: WiringInput, { stores = [], mounts: mounted = [] }: FoundPaths): WiringInput {
  const { policy, exists } = input;
  const { home } = policy;
  // A sandbox knows a folder under any capitals.
  const mounts = [...new Set([...otherSpellings(home), ...mounted])]
    .filter((path) => path.toLowerCase() !== home.toLowerCase());
  const denies = policy.paths.filter(({ decision }) => decision === "deny")
    .flatMap((rule) => withinKnownFolders(rule, [home]).map((pattern) => ({ ...rule, ...pattern })))
    .filter(({ base }) => isWithin(base, home) && exists(base));
  const copies = [
    ...stores.map((base) => builtInRule("credential", { base }, policy)),
    ...mounts.flatMap((mount) => denies.map((rule) => ({ ...rule, base: mount + rule.base.slice(home.length) }))),
  ].map(asGlob);
  const roots = [...mounts, ...stores.map(dirname)];
  return {
    ...input,
    policy: { ...policy, paths: [...copies, ...policy.paths] },
    // A mount or another home may be gone at the next launch, so the wiring must not count on what is in it.
    exists: (path) => roots.includes(path) || (!roots.some((root) => isWithin(path, root)) && exists(path)),
  };
}
