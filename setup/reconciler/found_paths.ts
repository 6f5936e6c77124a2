/** The paths to protect that only a look at this machine can tell. @module */
import { basename, dirname, join, resolve } from "path";
import { entries, ifAccessible, isWithin, realPath, stat, textOrEmpty } from "../../home/disk.ts";
import { mountedPaths, readMounts } from "../../home/mounts.ts";
import { configFolder } from "../../home/places.ts";
import { type BuiltInRule, builtInRule } from "../../policy/built_in_rules.ts";
import { type Anchors, covers, expandTilde } from "../../policy/path_rule.ts";
import { otherStores } from "./other_stores.ts";

/** All paths are absolute. */
export interface FoundPaths {
  /** The real path of each credential file that no rule covers, such as a link's target, by its own path. */
  credentials: Record<string, string>;
  /** The folder of hooks and the included config files that the home's git uses, outside `.git`. */
  git: string[];
  /** The secret stores of other homes, and the other paths of every store. */
  stores?: string[];
  /** The home's other paths through a mount. */
  mounts?: string[];
}

const MAX_SMALL_FILE_BYTES = 256 * 1024;
const MAX_SSH_DEPTH = 3;

function smallText(path: string): string {
  const info = ifAccessible(() => stat(path));
  return info?.isFile && info.size <= MAX_SMALL_FILE_BYTES ? textOrEmpty(path) : "";
}

function privateKeys(folder: string, depth = MAX_SSH_DEPTH): string[] {
  return (depth > 0 && ifAccessible(() => entries(folder)) || []).flatMap(({ name }) => {
    const path = join(folder, name);
    const isKey = /^(-----BEGIN [A-Z\d ]*PRIVATE KEY|PuTTY-User-Key-File)/m.test(smallText(path));
    return isKey ? [path] : privateKeys(path, depth - 1);
  });
}

/** What a git config file, and those that it includes, name for git to load. `seen` gathers the config files. */
function loadedByGit(config: string, anchors: Anchors, seen: Set<string>): string[] {
  if (seen.has(config)) return [];
  seen.add(config);
  let section = "";
  return smallText(config).split("\n").flatMap((line) => {
    section = /^\s*\[(\w+)/.exec(line)?.[1]?.toLowerCase() ?? section;
    const [, key = "", quoted, bare] = /^\s*(?:\[.*\]\s*)?(\w+)\s*=\s*(?:"(.*)"|([^#;]*))/.exec(line) ?? [];
    const value = expandTilde(quoted ?? bare?.trim() ?? "", anchors);
    if (value && section === "core" && key.toLowerCase() === "hookspath") {
      const hooks = resolve(anchors.home, value);
      // Husky keeps stubs in `.husky/_`, which run the scripts in the folder above.
      return [basename(hooks) === "_" ? dirname(hooks) : hooks];
    }
    if (!value || !section.startsWith("include") || key.toLowerCase() !== "path") return [];
    const included = resolve(dirname(config), value);
    return [included, ...loadedByGit(included, anchors, seen)];
  });
}

/** Looks at the machine. `configs` are the user's git config files, and `rules` the built-in ones. */
export function findPaths(anchors: Anchors, rules: BuiltInRule[], configs: string[]): FoundPaths {
  const real = (path: string): string => ifAccessible(() => realPath(path)) ?? path;
  const named = rules.filter(({ subject }) => subject === "credential");
  const usualConfig = `${anchors.userHome}/.config`;
  const inConfigFolder = named.filter(({ base }) => isWithin(base, usualConfig))
    .map(({ base }) => dirname(configFolder()) + base.slice(usualConfig.length))
    .filter((path) => ifAccessible(() => stat(path)));
  const mounts = readMounts();
  const credentials = [
    ...named.flatMap(({ base, glob, except }) => except ? privateKeys(base) : glob ? [] : [base]),
    ...inConfigFolder,
  ]
    .map((path) => [path, real(path)] as const)
    .flatMap((entry) => [entry, ...mountedPaths(entry[1], mounts).map((other) => [other, other] as const)])
    // A sandbox matches a glob against files only, so a key in a folder of `~/.ssh` needs its own entry.
    .filter(([, path]) => !named.some((rule) => covers(rule, path) && (!rule.glob || dirname(path) === rule.base)));
  const seen = new Set<string>();
  const gitFolder = join(anchors.home, ".git");
  const git = [...configs, join(gitFolder, "config")].flatMap((config) => loadedByGit(config, anchors, seen)).map(real)
    .filter((path) => !isWithin(path, gitFolder) && !isWithin(anchors.home, path) && !path.startsWith("/dev/"));
  return {
    credentials: Object.fromEntries(credentials),
    git: [...new Set(git)],
    stores: otherStores(anchors.home),
    mounts: mountedPaths(anchors.home, mounts),
  };
}

/** The rules that protect what was found. */
export function foundRules({ credentials, git }: FoundPaths, anchors: Anchors): BuiltInRule[] {
  return [
    ...Object.values(credentials).map((base) => builtInRule("credential", { base }, anchors)),
    ...git.map((base) => builtInRule("git", { base }, anchors)),
  ];
}
