/** The hosts' sandboxes go by path, so a home that is also mounted elsewhere needs its denies there too. @module */
import { basename, dirname } from "path";
import { isWithin } from "../../home/disk.ts";
import { otherSpellings } from "../../home/spellings.ts";
import type { WiringInput } from "../../hosts/wiring.ts";
import type { PathRule } from "../../policy/path_rule.ts";

/**
 * Turns a denied read of a path into a glob, for which Codex hides each file. It cannot start if it has to hide a
 * folder, and also a `.env` in that folder, where nothing is writable.
 */
function asGlob(rule: PathRule): PathRule {
  const name = basename(rule.base);
  if (rule.access !== "read" || rule.glob !== undefined || !/^[\w.][^*?[\]{}]*$/.test(name)) return rule;
  return { ...rule, base: dirname(rule.base), glob: `[${name[0]}]${name.slice(1)}` };
}

/** Adds to the wiring's input a copy of each deny inside the home, for every other path that it was launched under. */
export function withMounts(input: WiringInput): WiringInput {
  const { policy, exists } = input;
  const { home } = policy;
  // A sandbox knows a folder under any capitals.
  const mounts = otherSpellings(home).filter((path) => path.toLowerCase() !== home.toLowerCase());
  const denies = policy.paths.filter(({ decision, base }) =>
    decision === "deny" && isWithin(base, home) && exists(base)
  );
  const copies = mounts.flatMap((mount) =>
    denies.map((rule): PathRule => asGlob({ ...rule, base: mount + rule.base.slice(home.length) }))
  );
  return {
    ...input,
    policy: { ...policy, paths: [...copies, ...policy.paths] },
    // The mount may be gone at the next launch, so the wiring must not count on what is in it.
    exists: (path) => mounts.includes(path) || (!mounts.some((mount) => isWithin(path, mount)) && exists(path)),
  };
}
