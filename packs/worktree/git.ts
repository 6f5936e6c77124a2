/**
 * Runs git outside any sandbox, on repositories that the agent can write to. Every way in which a repository can make
 * git run a program is therefore turned off.
 * @module
 */
import { decode } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { type ProgramOutput, runWithCleanEnv } from "./program.ts";

type ConfigEntry = [key: string, value: string];

/** A checkout's folder, its own git folder (`GIT_DIR`), and the signal that stops git there. */
type GitLocation = { path: string; own: string; signal?: AbortSignal };

const SAFE_CONFIG: ConfigEntry[] = [
  ["core.hooksPath", "/dev/null"],
  ["core.fsmonitor", ""],
  ["submodule.recurse", "false"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
  // If these were on, a repository could hide changes from the check before a removal.
  ["core.untrackedCache", "false"],
  ["core.ignoreStat", "false"],
  ["kevin.confined", "true"],
];

/** A failed git command. `detail` is git's error text, which is untrusted because the repository can affect it. */
export class GitError extends KevinError {
  constructor(command: string, readonly detail: string) {
    super(`\`git ${command}\` failed.`);
  }
}

/** Runs git commands in one checkout. */
export interface Git {
  /** Returns the command's output, and throws if it fails. */
  run(...args: string[]): Promise<string>;
  /** Like `run`, but splits the NUL-separated output of `-z`. */
  items(...args: string[]): Promise<string[]>;
  /** Like `run`, but returns `undefined` if the command fails. */
  attempt(...args: string[]): Promise<string | undefined>;
  /** The same runner with no signal, for cleaning up and for changes that must not stop halfway. */
  uninterrupted(): Git;
}

function spawn({ path, own, signal }: GitLocation, settings: ConfigEntry[], args: string[]): Promise<ProgramOutput> {
  // Unlike `-c`, these variables accept a key that contains `=`.
  const pairs = settings
    .flatMap(([key, value], at) => [[`GIT_CONFIG_KEY_${at}`, key], [`GIT_CONFIG_VALUE_${at}`, value]]);
  return runWithCleanEnv("git", ["--no-pager", ...args], path, {
    ...Object.fromEntries(pairs),
    GIT_CONFIG_COUNT: String(settings.length),
    // Otherwise git could discover a git folder that has not been checked.
    GIT_DIR: own,
    // A partial clone fetches what it lacks, through whatever ssh command or helper its config names.
    GIT_ALLOW_PROTOCOL: "none",
    GIT_NO_LAZY_FETCH: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_OPTIONAL_LOCKS: "0",
    LC_ALL: "C",
  }, signal);
}

function gitWith(location: GitLocation, settings: ConfigEntry[]): Git {
  const run = async (...args: string[]): Promise<string> => {
    const { code, stdout, stderr } = await spawn(location, settings, args);
    // Only error lines are kept, because git's warnings can quote any file that the config names.
    if (code !== 0) {
      throw new GitError(args[0]!, stderr.match(/^(?:fatal:|error:|Stopped after) .*/gm)?.join("\n") ?? "");
    }
    return decode(stdout, `a name that \`git ${args[0]}\` gave`).replace(/\n$/, "");
  };
  return {
    run,
    items: async (...args) => (await run(...args)).split("\0").filter((item) => item !== ""),
    attempt: (...args) => run(...args).catch((error) => error instanceof GitError ? undefined : Promise.reject(error)),
    uninterrupted: () => gitWith({ ...location, signal: undefined }, settings),
  };
}

/** Git has no setting that disables all filters or configured hooks, so each is turned off by name. */
function overridesFor(key: string): ConfigEntry[] {
  if (/^filter\..*\.(?:clean|smudge|process)$/s.test(key)) return [[key, ""]];
  if (/^filter\..*\.required$/s.test(key)) return [[key, "false"]];
  return /^hook\..*\.command$/s.test(key) ? [[key.replace(/command$/, "enabled"), "false"]] : [];
}

/** The entries of `git status`. It skips submodules, because git would run their filters to look into them. */
export function gitStatus(git: Git, ...options: string[]): Promise<string[]> {
  const fixed = ["--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=all"];
  return git.items("status", ...fixed, ...options);
}

/** Opens git for one checkout. Open each worktree separately: a conditional include can give it other filters. */
export async function openGit(location: GitLocation): Promise<Git> {
  const keys = await gitWith(location, SAFE_CONFIG).items("config", "--list", "--name-only", "-z");
  if (!keys.includes("kevin.confined")) {
    throw new KevinError("This git is too old to have its hooks turned off. Install git 2.31 or later.");
  }
  return gitWith(location, [...SAFE_CONFIG, ...[...new Set(keys)].flatMap(overridesFor)]);
}
