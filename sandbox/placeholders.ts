/**
 * Keeps a command on Linux from creating a protected path. An empty folder stands there, read-only, and git does not
 * show one. Removing it would also unmount it in every sandbox, so that waits until the last command or job has ended.
 * @module
 */
import { basename, dirname, join } from "path";
import { isWithin, PLACEHOLDER_MODE, replaceFile, stat } from "../home/disk.ts";
import { shellWord } from "../home/text.ts";
import { LAUNCH_NAMES, MANIFESTS } from "../hosts/mod.ts";
import { commandLine, type Survey, systemProgram, withParents } from "./survey.ts";

/** What a plan needs for its placeholders. */
export interface PlaceholderSteps {
  /** The shell's lines before the sandbox starts. */
  lines: string[];
  /** Bubblewrap's arguments. */
  args: string[];
}

/** Whether a host reads a path as a file when it starts. It would fail on a folder, so the placeholder is a file. */
function needsFile(path: string): boolean {
  return /\.jsonc?$/.test(path) && LAUNCH_NAMES.includes(basename(path));
}

/** Whether a host that starts meanwhile would install packages into a placeholder, which must then be read-only. */
function isInstalledInto(path: string): boolean {
  return MANIFESTS.some(({ kevinSandbox }) => kevinSandbox?.installsInto?.includes(basename(path)));
}

/** Whether a path may have a placeholder. If not, `bin/set-aside` renames what a command makes there. */
export function takesPlaceholder(survey: Survey, path: string, home: string): boolean {
  // No folder is read-only to root.
  if (isInstalledInto(path)) return Deno.uid() !== 0 || dirname(path) === home;
  // Only the home's git ignores a file, and a repository in the home would commit one.
  const below = withParents(dirname(path)).filter((folder) => folder !== home && isWithin(folder, home));
  return !needsFile(path) || below.every((folder) => survey.look(join(folder, ".git")).kind === "missing");
}

/**
 * The script that removes the placeholders, given as its arguments. Each command shares a lock, and its jobs inherit
 * that. A job may close it, so the running processes are also searched for the `marker` that only a sandbox has.
 */
function sweeperScript(lock: string, planLock: string, marker: string): string {
  const [flock, sleep, rm] = ["flock", "sleep", "rm"].map(systemProgram);
  return [
    // One sweeper for each plan is enough.
    `cd / && exec 8<${shellWord(planLock)} 9<${shellWord(lock)} && ${flock} -n 8 || exit`,
    `is_in_use() { set -- /proc/[0-9]*/root${marker}; [ "$1" != '/proc/[0-9]*/root${marker}' ]; }`,
    `while ${flock} -x 9 || exit; is_in_use; do ${flock} -u 9; ${sleep} 1; done`,
    "exec 8<&-",
    'for path; do shift; [ -k "$path" ] && { [ -d "$path" ] || [ ! -s "$path" ]; } && set -- "$@" "$path"; done',
    `exec ${rm} -df "$@"`,
  ].join("\n");
}

/** The steps for these missing paths. `lock` is one file for all of a home's plans, and `planLock` one for this plan. */
export function placeholderSteps(
  survey: Survey,
  paths: string[],
  { lock, planLock, homeId }: { lock: string; planLock: string; homeId: string },
): PlaceholderSteps {
  if (paths.length === 0) return { lines: [], args: [] };
  for (const file of [lock, planLock]) {
    if (!stat(file)) replaceFile(file, "");
    survey.look(file);
  }
  const marker = `/dev/kevin-${homeId}`;
  const sweeper = [systemProgram("setsid"), "/bin/sh", "-c", sweeperScript(lock, planLock, marker), "kevin", ...paths];
  const [files, folders] = [paths.filter(needsFile), paths.filter((path) => !needsFile(path))];
  const mode = PLACEHOLDER_MODE.toString(8);
  const byMode = Map.groupBy(folders, (path) => isInstalledInto(path) ? (PLACEHOLDER_MODE & ~0o200).toString(8) : mode);
  const steps = [
    `${systemProgram("flock")} -s 9`,
    ...[...byMode].map(([mode, paths]) => commandLine([systemProgram("mkdir"), "-p", "-m", mode, ...paths])),
    ...files.map((file) => `true >>${shellWord(file)}`),
    ...files.length > 0 ? [commandLine([systemProgram("chmod"), mode, ...files])] : [],
  ];
  return {
    lines: [
      `exec 9<${shellWord(lock)}`,
      `${steps.join(" && ")} || kevin_refuse "The home cannot be protected."`,
      `${commandLine(sweeper)} </dev/null >/dev/null 2>&1 9<&- &`,
    ],
    args: ["--ro-bind", "/dev/null", marker],
  };
}
