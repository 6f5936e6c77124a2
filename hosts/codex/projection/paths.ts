import { dirname, join, relative } from "path";
import { isWithin } from "../../../home/disk.ts";
import type { JsonObject } from "../../../home/json.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { ENV_FILES } from "../../../policy/defaults.ts";
import {
  covers,
  GLOB_CHARACTER,
  type PathPattern,
  type PathRule,
  withinKnownFolders,
} from "../../../policy/path_rule.ts";
import { POLICY_PATHS } from "../../mod.ts";
import { type Enforcement, ruleKey, type WiringInput } from "../../wiring.ts";
import type { Projection } from "./projection.ts";

/** The name of the permission profile that Kevin generates. */
export const PROFILE = "kevin";

/** Codex warns at every launch unless its search for denied names has a limit. */
const SCAN_DEPTH = 64;

/** The profile keys that deny everything a pattern covers. `exists` has to be accurate only in writable folders. */
function denyKeys({ base, glob }: PathPattern, exists: WiringInput["exists"]): string[] {
  if (glob === undefined && exists(dirname(base)) && !GLOB_CHARACTER.test(base)) return [base];
  // Codex does not start if the folder of a literal path is missing, but it expands a glob before each command. So the
  // path is made a glob by putting its first missing character in brackets. Only ASCII works in brackets, so any other
  // character gets a `*` before it.
  let folder = base;
  while (!exists(folder) || GLOB_CHARACTER.test(folder)) folder = dirname(folder);
  const rest = relative(folder, base).replace(/^[\w.]|[*?[\]{}]/g, "[$&]").replace(/^[^[]/u, "*$&");
  const key = join(folder, rest, glob ?? "");
  // Globs match only files, so a second key covers a matching folder's contents. `.env` gets none: a folder of that
  // name is a Python environment, with more files than the sandbox can mask.
  return ENV_FILES.includes(glob ?? "") ? [key] : [key, `${key}/**`];
}

/** The policy's paths as a permission profile. */
export function projectPaths({ policy, protectedFolders, exists }: WiringInput): Projection {
  const { home } = policy;
  const isExistingLiteral = (path: string): boolean => exists(path) && !GLOB_CHARACTER.test(path);
  const denied = new Set([join(home, LAYOUT.secrets)]);
  const readOnly = new Set(
    [...POLICY_PATHS.map((path) => join(home, path)), ...protectedFolders].filter(isExistingLiteral),
  );
  // In a submodule or a worktree, `.git` is a file that says where git finds its hooks and config.
  if (exists(join(home, ".git")) && !exists(join(home, ".git/config"))) readOnly.add(join(home, ".git"));
  const enforcement = new Map<string, Enforcement>();
  const grants = policy.paths.filter(({ decision }) => decision === "allow");
  const writable = [home, "/tmp", ...policy.extraDirectories, ...grants.map(({ base }) => base)];
  const countsAsExisting = (path: string): boolean =>
    !writable.some((folder) => isWithin(path, folder)) || exists(path);

  const restrict = (rule: PathRule): Enforcement => {
    const asked = rule.decision === "ask";
    if (rule.access === "read") {
      const patterns = withinKnownFolders(rule, [home, ...policy.extraDirectories]);
      // Codex cannot start in a folder that it may not read, and cannot expand a glob from the disk's root.
      const usable = patterns.filter(({ base, glob }) => glob === undefined ? !isWithin(home, base) : base !== "/");
      for (const key of usable.flatMap((pattern) => denyKeys(pattern, countsAsExisting))) denied.add(key);
      if (usable.length === 0) return { by: ["guard"], inexact: "a profile cannot deny this; a script can read it" };
      const inexact = rule.base === "/" ? "the sandbox covers the home and its extra directories only" : undefined;
      return { by: ["sandbox", "guard"], inexact: asked ? "Codex cannot ask before a read, so it is denied" : inexact };
    }
    if (rule.glob !== undefined && !asked) {
      return { by: ["guard"], inexact: "Codex has no read-only glob; a script can write there" };
    }
    // A read-only path that is missing stops most sessions from starting.
    if (!countsAsExisting(rule.base) && !asked) {
      return { by: ["guard"], inexact: "it does not exist, so a script can make it. Run `kevin init` once it does" };
    }
    let path = rule.base;
    while (!countsAsExisting(path) || GLOB_CHARACTER.test(path)) path = dirname(path);
    readOnly.add(path);
    const isBroader = rule.glob !== undefined || path !== rule.base;
    return { by: ["sandbox", "guard"], inexact: isBroader ? `all of ${path} is read-only` : undefined };
  };
  const restrictions = policy.paths.filter(({ decision }) => decision !== "allow");
  for (const rule of restrictions) enforcement.set(ruleKey(rule), restrict(rule));

  // In Codex the longest matching path wins, but in the policy a deny does. So nothing under a restriction is granted.
  const isRestricted = (path: string): boolean =>
    [...readOnly].some((folder) => isWithin(path, folder)) || restrictions.some((rule) => covers(rule, path));
  const roots = policy.extraDirectories.filter((path) => isExistingLiteral(path) && !isRestricted(path));
  for (const rule of grants) {
    const isGranted = rule.isSandbox && rule.glob === undefined && isExistingLiteral(rule.base) &&
      !isRestricted(rule.base);
    if (isGranted) roots.push(rule.base);
    const isOpen = rule.access === "read" || [home, ...roots].some((root) => isWithin(rule.base, root));
    enforcement.set(ruleKey(rule), isOpen ? { by: ["sandbox"] } : { by: [], inexact: "not granted: Codex asks" });
  }

  const filesystem: JsonObject = { glob_scan_max_depth: SCAN_DEPTH };
  // From a subfolder, Codex cannot start with a denied `.env` inside the denied store unless the home is writable.
  const writableEntries = [home, ...exists(join(home, ".git/config")) ? [join(home, ".git")] : []];
  // Without this entry, Codex keeps creating and removing a placeholder here, which can break its own glob search.
  writableEntries.push(join(home, ".aws"));
  // A folder with an entry of its own is a mount point, so renaming it cannot move a restricted path out of its rule.
  for (const { base, glob } of restrictions) {
    const isInside = (path: string): boolean => [home, ...roots].some((root) => path !== root && isWithin(path, root));
    for (let path = glob ? base : dirname(base); isInside(path); path = dirname(path)) {
      if (isExistingLiteral(path)) writableEntries.push(path);
    }
  }
  for (const path of writableEntries) if (!isRestricted(path)) filesystem[path] = "write";
  const isDenied = (path: string): boolean => [...denied].some((key) => isWithin(path, key));
  for (const path of readOnly) if (!isDenied(path)) filesystem[path] = "read";
  for (const key of denied) filesystem[key] = "deny";
  const profile = {
    extends: isRestricted(home) ? ":read-only" : ":workspace",
    filesystem,
    workspace_roots: Object.fromEntries(roots.map((root) => [root, true])),
  };
  return { config: { default_permissions: PROFILE, permissions: { [PROFILE]: profile } }, enforcement };
}
