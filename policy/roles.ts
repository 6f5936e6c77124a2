/** What each of Kevin's processes may do, and the Deno flags that enforce it. @module */
import { dirname, join, relative } from "path";
import { DRAFT_SUFFIX, isWithin, realPath } from "../home/disk.ts";
import { CONTENT_FOLDERS, IDENTITY_STACK, LAYOUT, OWN_POLICY_PATHS, STATE_FOLDERS } from "../home/layout.ts";
import { NETWORK_VARIABLES, socksGrants, UNREADABLE_VARIABLE } from "../home/network.ts";
import { PLACE_VARIABLES } from "../home/places.ts";
import type { Policy } from "./policy.ts";
import { SETTINGS_FILES } from "./settings.ts";

/** The kinds of process. All but `cli` run with restricted permissions. */
export const ROLES = ["guard", "statusline", "memory", "prompt", "mcp", "search", "dashboard", "cli"] as const;

export type Role = typeof ROLES[number];

/** Permissions to grant to a process. Paths are absolute. */
export interface Powers {
  read?: string[];
  write?: string[];
  /** Network hosts, each with an optional port. */
  network?: string[];
  programs?: string[];
  variables?: string[];
  /** Deno's system information, such as `hostname`. */
  system?: string[];
  /**
   * The files, besides the settings, that these permissions were derived from. The flags are rebuilt when one changes.
   */
  sources?: string[];
}

const CONFINED_FLAGS = "--no-config --no-lock --no-prompt --no-remote --no-npm --deny-ffi --deny-import --ignore-env"
  .split(
    " ",
  );

/**
 * Has V8 cache all of a bundle as bytecode, with its places in the source. Without those, the first error for a missing
 * file makes V8 parse the whole bundle again.
 */
const CACHE_ALL = "--no-lazy,--no-enable-lazy-source-positions";

/** Flags that only make a role start sooner. */
const STARTUP_FLAGS: Partial<Record<Role, string[]>> = {
  // The guard runs most of its code once, so it skips the JIT and collects garbage less often.
  guard: [`--v8-flags=${CACHE_ALL},--jitless,--single-threaded,--min-semi-space-size=4`],
  // A small young generation keeps the capture of a long transcript from doubling its memory.
  memory: [`--v8-flags=${CACHE_ALL},--max-semi-space-size=4`],
  // The prompt hook ends before optimised code or compiled regular expressions would pay for themselves.
  prompt: [
    `--v8-flags=${CACHE_ALL},--no-opt,--no-maglev,--regexp-tier-up-ticks=100,--single-threaded,--min-semi-space-size=16`,
  ],
  // Building the schemas would otherwise trigger several garbage collections.
  mcp: ["--v8-flags=--min-semi-space-size=16"],
  // For a bundle this small, the code cache and the JIT cost more than they save.
  statusline: ["--no-code-cache", "--v8-flags=--no-enable-lazy-source-positions,--jitless,--single-threaded"],
};

const withDrafts = (...files: string[]): string[] => files.flatMap((file) => [file, file + DRAFT_SUFFIX]);

const SETUP_FILES = [
  LAYOUT.base,
  LAYOUT.applied,
  ...withDrafts(LAYOUT.manual, ...IDENTITY_STACK, ".gitignore", ".gitattributes", ".mcp.json", LAYOUT.marker),
  ...withDrafts(".state/.gitignore"),
];

/** What each role may do in a home. Paths are relative to it. */
const HOME_ACCESS: Partial<Record<Role, { secrets: "none" | "read" | "write"; read: string; write: string[] }>> = {
  guard: { secrets: "none", read: "/", write: [LAYOUT.logs] },
  statusline: { secrets: "none", read: "/", write: [] },
  memory: {
    secrets: "read",
    read: ".",
    write: [LAYOUT.sessions, ...STATE_FOLDERS, ...withDrafts(LAYOUT.catalogue, LAYOUT.taskSummary)],
  },
  // It reads the secret store in order to redact what it quotes.
  prompt: { secrets: "read", read: ".", write: [LAYOUT.given] },
  mcp: { secrets: "write", read: ".", write: [...CONTENT_FOLDERS, ...STATE_FOLDERS, LAYOUT.secrets, ...SETUP_FILES] },
  dashboard: { secrets: "read", read: ".", write: [...CONTENT_FOLDERS, ...STATE_FOLDERS] },
};

/**
 * A role's Deno flags, for a process whose working directory is the home. `policy` is absent outside a home.
 * `wiringFolders` are the hosts' folders in the home.
 */
export function roleFlags(
  role: Role,
  policy: Policy | undefined,
  granted: Powers[],
  wiringFolders: readonly string[],
): string[] {
  if (role === "cli") return ["--allow-all"];
  const all = (key: keyof Powers): string[] => granted.flatMap((powers) => powers[key] ?? []);
  const [read, write] = [all("read"), all("write")].map((paths) => paths.flatMap(withRealPath)) as [string[], string[]];
  const denyRead: string[] = [];
  const denyWrite: string[] = [];
  const table = HOME_ACCESS[role];
  if (policy && table) {
    const inHome = (path: string): string => path === "/" ? path : join(policy.home, path);
    // Deny rules are meant for the agent, so they are not applied to the paths that Kevin needs to enforce them.
    const neededToRead = [...read, ...[...SETTINGS_FILES, LAYOUT.marker, LAYOUT.secrets, ...STATE_FOLDERS].map(inHome)];
    const neededToWrite = [...wiringFolders, ...OWN_POLICY_PATHS, LAYOUT.sessions].map(inHome);
    for (const { decision, access, base, glob } of policy.paths) {
      if (decision !== "deny" || glob !== undefined || isWithin(base, inHome(LAYOUT.secrets))) continue;
      const overlaps = (needed: string[]): boolean => needed.some((path) => isWithin(path, base));
      const isOwn = overlaps(neededToWrite) || neededToWrite.some((path) => isWithin(base, path));
      if (access === "read" && !overlaps(neededToRead)) denyRead.push(base);
      if (!isOwn && table.write.length > 0) denyWrite.push(base);
    }
    if (table.secrets === "none") denyRead.push(...withRealPath(inHome(LAYOUT.secrets)));
    // A pack may grant the whole home, and these would let the server make git run any program.
    if (role === "mcp") denyWrite.push(...[".git/config", ".git/hooks", ".git/info"].map(inHome));
    if (table.secrets !== "write") denyWrite.push(inHome(LAYOUT.secrets));
    read.push(inHome(table.read), ...SETTINGS_FILES.map(inHome).map(realPath), ...policy.extraDirectories);
    write.push(...[...table.write, ...role === "mcp" ? wiringFolders : []].map(inHome));
    // The settings files may be links into a dotfiles folder, so their targets must be writable too.
    if (role === "mcp") write.push(...withDrafts(...SETTINGS_FILES.map(inHome).map(realPath)));
  }
  const base = policy?.home;
  const isOnline = all("network").length > 0;
  const networkVariables = isOnline || all("programs").length > 0 ? [...NETWORK_VARIABLES, UNREADABLE_VARIABLE] : [];
  return [
    ...CONFINED_FLAGS,
    ...STARTUP_FLAGS[role] ?? [],
    ...listFlag("allow-env", [...PLACE_VARIABLES, ...all("variables"), ...networkVariables]),
    ...read.includes("/")
      ? ["--allow-read"]
      : listFlag("allow-read", flagPaths(read.map((p) => nearestNameable(p, base)), base)),
    ...listFlag("deny-read", flagPaths(denyRead, base)),
    ...listFlag("allow-write", flagPaths(write, base)),
    ...listFlag("deny-write", flagPaths(denyWrite, base)),
    ...listFlag("allow-sys", all("system")),
    ...listFlag("allow-net", isOnline ? [...all("network"), ...socksGrants()] : []),
    ...listFlag("allow-run", all("programs")),
  ];
}

/** Deno compares paths as text, so a path that passes through a link is granted under both of its names. */
function withRealPath(path: string): string[] {
  return [path, realPath(path)];
}

/** Whether a value can be in a flag's list, which has no way to escape a comma or a newline. */
export function fitsInFlag(text: string): boolean {
  return text !== "" && !/[,\n]/.test(text);
}

function flagPath(path: string, home: string | undefined): string {
  if (home === undefined || (!isWithin(path, home) && fitsInFlag(path))) return path;
  return relative(home, path) || ".";
}

/**
 * Returns the path, or else its nearest parent that fits in a flag. Only read access is widened like this, and
 * `home/files.ts` still checks each path.
 */
function nearestNameable(path: string, home: string | undefined): string {
  return fitsInFlag(flagPath(path, home)) ? path : nearestNameable(dirname(path), home);
}

function flagPaths(paths: string[], home: string | undefined): string[] {
  const outermost = paths.filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
  return outermost.map((path) => flagPath(path, home));
}

function listFlag(flag: string, values: string[]): string[] {
  const usable = [...new Set(values)].filter(fitsInFlag);
  return usable.length > 0 ? [`--${flag}=${usable.join(",")}`] : [];
}
