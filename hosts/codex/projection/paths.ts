import { basename, dirname, join, relative } from "path";
import { isWithin } from "../../../home/disk.ts";
import { type JsonObject, valueAt } from "../../../home/json.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { BUILT_IN, type BuiltInRule } from "../../../policy/built_in_rules.ts";
import { withoutExceptions } from "../../../policy/exceptions.ts";
import {
  covers,
  GLOB_CHARACTER,
  type PathPattern,
  type PathRule,
  withinKnownFolders,
} from "../../../policy/path_rule.ts";
import { hostFolder } from "../../manifest.ts";
import { POLICY_PATHS } from "../../mod.ts";
import { type Enforcement, ruleKey, type WiringInput } from "../../wiring.ts";
import { CODEX, CONFIG, PROFILE } from "../manifest.ts";
import type { Projection } from "./projection.ts";

/** Codex warns at every launch unless its search for denied names has a limit. */
const SCAN_DEPTH = 64;

/** What Codex keeps read-only in each writable folder, with a placeholder where it is missing. */
const RESERVED_NAMES = [".git", ".codex", ".agents", ".aws"];

/** The profile keys that deny everything a pattern covers. `exists` has to be accurate only in writable folders. */
function denyKeys(pattern: PathPattern, exists: WiringInput["exists"]): string[] {
  const { base, glob, except } = pattern;
  if (glob === undefined && exists(dirname(base)) && !GLOB_CHARACTER.test(base)) return [base];
  // Codex does not start if the folder of a literal path is missing, but it expands a glob before each command. So the
  // path is made a glob by putting its first missing character in brackets. Only ASCII works in brackets, so any other
  // character gets a `*` before it.
  let folder = base;
  while (!exists(folder) || GLOB_CHARACTER.test(folder)) folder = dirname(folder);
  const rest = relative(folder, base).replace(/^[\w.]|[*?[\]{}]/g, "[$&]").replace(/^[^[]/u, "*$&");
  const keys = withoutExceptions(pattern).map(({ glob }) => join(folder, rest, glob ?? ""));
  // Globs match only files, so a second key covers a matching folder's contents. `.env` gets none: a folder of that
  // name is a Python environment, with more files than the sandbox can mask.
  return except || /^\*\*\/\.env[^/]*$/.test(glob ?? "") ? keys : keys.flatMap((key) => [key, `${key}/**`]);
}

/**
 * On macOS, Codex forbids moving or removing each folder that matches a parent of a denied glob, and a parent `**`
 * matches every folder. It finds the parents by splitting at `/`, and turns the glob into a regular expression in which
 * `**` crosses folders wherever it stands. So a `/` in brackets matches the same files and makes no such parent.
 */
function seatbeltKeys(key: string): string[] {
  const [, before, after] = /^(.*?\/)\*\*\/(.*)$/s.exec(key) ?? [];
  if (after === undefined) return [key];
  // A key with no wildcard would be taken for a path, and hide a folder's contents too.
  const rests = seatbeltKeys(`/${after}`).map((rest) => rest.slice(1));
  return rests.flatMap((rest) => [before + rest.replace(/^[\w.]/, "[$&]"), `${before}**[/]${rest}`]);
}

/**
 * An escalated command may write anywhere, so on Linux Codex masks the first missing folder of each denied path, and
 * fails if two share one. Those become globs, which need no mask. They stay globs, so that the profile is stable.
 */
function withoutSharedMasks(keys: string[], { policy, exists, read }: WiringInput): string[] {
  const wired = valueAt(read(CONFIG), "permissions", PROFILE, "filesystem");
  const mask = (path: string): string =>
    dirname(path) === hostFolder(CODEX) || exists(dirname(path)) ? path : mask(dirname(path));
  const literals = keys.filter((key) => !GLOB_CHARACTER.test(key) && !isWithin(key, policy.home));
  const sharing = Map.groupBy(literals, mask);
  return keys.flatMap((key) => {
    const glob = key.replace(/(?<=\/)[\w.](?=[^/]*$)/, "[$&]");
    const isShared = literals.includes(key) && (sharing.get(mask(key))!.length > 1 || valueAt(wired, glob));
    return isShared ? [glob, `${glob}/**`] : [key];
  });
}

/** The policy's paths as a permission profile. */
export function projectPaths(input: WiringInput): Projection {
  const { policy, protectedFolders, exists, real = (path) => path, system = Deno.build.os } = input;
  const { home } = policy;
  const isExistingLiteral = (path: string): boolean => exists(path) && !GLOB_CHARACTER.test(path);
  const denied = new Set([join(home, LAYOUT.secrets)]);
  const readOnly = new Set(
    [...POLICY_PATHS.map((path) => join(home, path)), ...protectedFolders].filter(isExistingLiteral),
  );
  const enforcement = new Map<string, Enforcement>();
  const grants = policy.paths.filter(({ decision }) => decision === "allow");
  const writable = [home, "/tmp", ...policy.extraDirectories, ...grants.map(({ base }) => base)];
  const countsAsExisting = (path: string): boolean =>
    !writable.some((folder) => isWithin(path, folder)) || exists(path);

  const restrict = (rule: PathRule & Partial<BuiltInRule>): Enforcement => {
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
    if (rule.glob !== undefined && rule.source === BUILT_IN) {
      return { by: ["guard"], inexact: "a script can write one below the home's root" };
    }
    // Codex never removes its placeholder for a denied file, so a home gets none for a host that it does not use.
    if (rule.subject === "launch" && !exists(rule.base) && !input.watchedNames.includes(basename(rule.base))) {
      return { by: ["guard"], inexact: "a script can make it until its host is wired" };
    }
    // Commands that run at once fail on each other's placeholder for a missing read-only file, but not for a denied one.
    if ((rule.subject === "instructions" || rule.subject === "launch") && !countsAsExisting(rule.base)) {
      for (const key of denyKeys(rule, countsAsExisting)) denied.add(key);
      return { by: ["sandbox", "guard"], inexact: "it does not exist, and only you can create it" };
    }
    if (rule.glob !== undefined && !asked) {
      return { by: ["guard"], inexact: "Codex has no read-only glob; a script can write there" };
    }
    // Codex puts an empty file at a missing path while a command runs, which is safe only for Kevin's own names.
    const isReserved = rule.source === BUILT_IN && exists(dirname(rule.base)) && basename(rule.base) !== ".git";
    if (!countsAsExisting(rule.base) && !isReserved && !asked) {
      return { by: ["guard"], inexact: "it does not exist, so a script can make it. Run `kevin init` once it does" };
    }
    let path = rule.base;
    while (!(isReserved || countsAsExisting(path)) || GLOB_CHARACTER.test(path)) path = dirname(path);
    readOnly.add(path);
    const isBroader = rule.glob !== undefined || path !== rule.base;
    return { by: ["sandbox", "guard"], inexact: isBroader ? `all of ${path} is read-only` : undefined };
  };
  // Codex cannot mount anything on a link, and what holds for the target holds for the link.
  const restrictions = policy.paths.filter(({ decision }) => decision !== "allow")
    .map((rule) => ({ ...rule, base: isWithin(home, rule.base) ? rule.base : real(rule.base) }));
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
  // Without the second entry, Codex keeps creating and removing a placeholder, which can break its own glob search.
  const writableEntries = [home, join(home, ".aws")];
  // A folder with an entry of its own is a mount point, so renaming it cannot move a restricted path out of its rule.
  for (const { base, glob } of restrictions) {
    const isInside = (path: string): boolean => [home, ...roots].some((root) => path !== root && isWithin(path, root));
    for (let path = glob ? base : dirname(base); isInside(path); path = dirname(path)) {
      if (!isExistingLiteral(path)) continue;
      const placeholders = RESERVED_NAMES.map((name) => join(path, name)).filter((name) => !exists(name));
      writableEntries.push(path, ...placeholders);
    }
  }
  for (const path of writableEntries) if (!isRestricted(path)) filesystem[path] = "write";
  const isDenied = (path: string): boolean => [...denied].some((key) => isWithin(path, key));
  for (const path of readOnly) if (!isDenied(path)) filesystem[path] = "read";
  for (const key of system === "darwin" ? [...denied].flatMap(seatbeltKeys) : withoutSharedMasks([...denied], input)) {
    // Nothing can be mounted inside a denied folder.
    if (GLOB_CHARACTER.test(key) || !isDenied(dirname(key))) filesystem[key] = "deny";
  }
  const profile = {
    extends: isRestricted(home) ? ":read-only" : ":workspace",
    filesystem,
    workspace_roots: Object.fromEntries(roots.map((root) => [root, true])),
  };
  return { config: { default_permissions: PROFILE, permissions: { [PROFILE]: profile } }, enforcement };
}
