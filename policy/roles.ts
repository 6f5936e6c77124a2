/** What each of Kevin's processes may do, and the Deno flags that hold it to that. @module */
import { dirname, join, relative } from "path";
import { DRAFT_SUFFIX, isWithin, realPath } from "../home/disk.ts";
import { CONTENT_FOLDERS, IDENTITY_STACK, LAYOUT, OWN_POLICY_PATHS, STATE_FOLDERS } from "../home/layout.ts";
import { PLACE_VARIABLES } from "../home/places.ts";
import type { Policy } from "./policy.ts";
import { SETTINGS_FILES } from "./settings.ts";

/** The kinds of process. All but `cli` are confined. */
export const ROLES = ["guard", "statusline", "memory", "mcp", "search", "cli"] as const;

/** A kind of process. */
export type Role = typeof ROLES[number];

/** Things that a process may reach. Paths are absolute. */
export interface Powers {
  read?: string[];
  write?: string[];
  /** Hosts, each with an optional port. */
  network?: string[];
  programs?: string[];
  variables?: string[];
  /** Deno's system information, such as `hostname`. */
  system?: string[];
  /** Files that these powers were worked out from, besides the settings. The flags follow changes to them. */
  sources?: string[];
}

const CONFINED = "--no-config --no-lock --no-prompt --no-remote --no-npm --deny-ffi --deny-import --ignore-env".split(
  " ",
);

/** Flags that only make a role start sooner. */
const TUNING: Partial<Record<Role, string[]>> = {
  // A call runs most of its code once: cache all of it as bytecode, and neither optimise nor collect.
  guard: ["--v8-flags=--no-lazy,--jitless,--single-threaded,--min-semi-space-size=4"],
  memory: ["--v8-flags=--no-lazy"],
  // Building the schemas makes garbage enough for several collections.
  mcp: ["--v8-flags=--min-semi-space-size=16"],
  // For a bundle this small, opening the code cache costs more than compiling.
  statusline: ["--no-code-cache"],
};

const withDrafts = (...files: string[]): string[] => files.flatMap((file) => [file, file + DRAFT_SUFFIX]);

const WIRING = [
  LAYOUT.base,
  LAYOUT.applied,
  ...withDrafts(LAYOUT.manual, ...IDENTITY_STACK, ".gitignore", ".gitattributes", ".mcp.json", LAYOUT.marker),
  ...withDrafts(".state/.gitignore"),
];

/** What each role may do in a home. Paths are relative to it. */
const IN_A_HOME: Partial<Record<Role, { secrets: "none" | "read" | "write"; read: string; write: string[] }>> = {
  guard: { secrets: "none", read: "/", write: [LAYOUT.logs] },
  statusline: { secrets: "none", read: "/", write: [] },
  memory: {
    secrets: "read",
    read: ".",
    write: [LAYOUT.sessions, ...STATE_FOLDERS, ...withDrafts(LAYOUT.catalogue, LAYOUT.taskSummary)],
  },
  mcp: { secrets: "write", read: ".", write: [...CONTENT_FOLDERS, ...STATE_FOLDERS, LAYOUT.secrets, ...WIRING] },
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
  const [read, write] = [all("read"), all("write")].map((paths) => paths.flatMap(bothNames)) as [string[], string[]];
  const denyRead: string[] = [];
  const denyWrite: string[] = [];
  const table = IN_A_HOME[role];
  if (policy && table) {
    const inHome = (path: string): string => path === "/" ? path : join(policy.home, path);
    // A deny that is meant for the agent must not take from Kevin what it needs in order to apply that deny.
    const neededToRead = [...read, ...[...SETTINGS_FILES, LAYOUT.marker, LAYOUT.secrets, ...STATE_FOLDERS].map(inHome)];
    const neededToWrite = [...wiringFolders, ...OWN_POLICY_PATHS, LAYOUT.sessions].map(inHome);
    for (const { decision, access, base, glob } of policy.paths) {
      if (decision !== "deny" || glob !== undefined || isWithin(base, inHome(LAYOUT.secrets))) continue;
      const overlaps = (needed: string[]): boolean => needed.some((path) => isWithin(path, base));
      const isOwn = overlaps(neededToWrite) || neededToWrite.some((path) => isWithin(base, path));
      if (access === "read" && !overlaps(neededToRead)) denyRead.push(base);
      if (!isOwn && table.write.length > 0) denyWrite.push(base);
    }
    if (table.secrets === "none") denyRead.push(...bothNames(inHome(LAYOUT.secrets)));
    if (table.secrets !== "write") denyWrite.push(inHome(LAYOUT.secrets));
    read.push(inHome(table.read), ...SETTINGS_FILES.map(inHome).map(realPath), ...policy.extraDirectories);
    write.push(...[...table.write, ...role === "mcp" ? wiringFolders : []].map(inHome));
    // People keep their settings with their dotfiles, behind a link.
    if (role === "mcp") write.push(...withDrafts(...SETTINGS_FILES.map(inHome).map(realPath)));
  }
  const base = policy?.home;
  return [
    ...CONFINED,
    ...TUNING[role] ?? [],
    ...list("allow-env", [...PLACE_VARIABLES, ...all("variables")]),
    ...read.includes("/") ? ["--allow-read"] : list("allow-read", spell(read.map((p) => widened(p, base)), base)),
    ...list("deny-read", spell(denyRead, base)),
    ...list("allow-write", spell(write, base)),
    ...list("deny-write", spell(denyWrite, base)),
    ...list("allow-sys", all("system")),
    ...list("allow-net", all("network")),
    ...list("allow-run", all("programs")),
  ];
}

/** Deno compares paths as text, so a path that passes through a link is granted under both of its names. */
function bothNames(path: string): string[] {
  return [path, realPath(path)];
}

/** A flag's list cannot escape a comma or hold a line end. */
function isSpellable(text: string): boolean {
  return text !== "" && !/[,\n]/.test(text);
}

function spelling(path: string, home: string | undefined): string {
  if (home === undefined || (!isWithin(path, home) && isSpellable(path))) return path;
  return relative(home, path) || ".";
}

/** The nearest folder above a path that a flag can name. Only reading is widened so; the file module narrows it again. */
function widened(path: string, home: string | undefined): string {
  return isSpellable(spelling(path, home)) ? path : widened(dirname(path), home);
}

function spell(paths: string[], home: string | undefined): string[] {
  const outermost = paths.filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
  return outermost.map((path) => spelling(path, home));
}

function list(flag: string, values: string[]): string[] {
  const usable = [...new Set(values)].filter(isSpellable);
  return usable.length > 0 ? [`--${flag}=${usable.join(",")}`] : [];
}
