/** Git, outside any sandbox, on repositories that the agent can write to: nothing in them may name a program. @module */
import { decode } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { type Ended, runProgram } from "./program.ts";

type Setting = [key: string, value: string];

/** A checkout's folder, and its own `.git` folder. */
type Place = { path: string; own: string };

const ALWAYS: Setting[] = [
  ["core.hooksPath", "/dev/null"],
  ["core.fsmonitor", ""],
  ["submodule.recurse", "false"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
  // With these, a repository could hide changes from the check before a removal.
  ["core.untrackedCache", "false"],
  ["core.ignoreStat", "false"],
  ["kevin.confined", "true"],
];

/** A git command that failed. `detail` is git's own text, which the repository can shape. */
export class GitError extends KevinError {
  constructor(command: string, readonly detail: string) {
    super(`\`git ${command}\` failed.`);
  }
}

/** Git in one folder. */
export interface Git {
  /** The output of a command that must succeed. */
  run(...args: string[]): Promise<string>;
  /** The same, as the items that `-z` separates. */
  items(...args: string[]): Promise<string[]>;
  /** The output, or `undefined` when the command fails. */
  attempt(...args: string[]): Promise<string | undefined>;
}

function spawn({ path, own }: Place, settings: Setting[], args: string[]): Promise<Ended> {
  // Unlike `-c`, these take a key with `=` in it.
  const pairs = settings.flatMap((
    [key, value],
    at,
  ) => [[`GIT_CONFIG_KEY_${at}`, key], [`GIT_CONFIG_VALUE_${at}`, value]]);
  return runProgram("git", ["--no-pager", ...args], path, {
    ...Object.fromEntries(pairs),
    GIT_CONFIG_COUNT: String(settings.length),
    // Git must not look for another, which has not been checked.
    GIT_DIR: own,
    // A partial clone fetches what it lacks, through whatever ssh command or helper its config names.
    GIT_ALLOW_PROTOCOL: "none",
    GIT_NO_LAZY_FETCH: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_OPTIONAL_LOCKS: "0",
    LC_ALL: "C",
  });
}

function gitWith(place: Place, settings: Setting[]): Git {
  const run = async (...args: string[]): Promise<string> => {
    const { code, stdout, stderr } = await spawn(place, settings, args);
    // Its warnings can quote any file that the config names.
    if (code !== 0) {
      throw new GitError(args[0]!, stderr.match(/^(?:fatal:|error:|Stopped after) .*/gm)?.join("\n") ?? "");
    }
    return decode(stdout, `a name that \`git ${args[0]}\` gave`).replace(/\n$/, "");
  };
  return {
    run,
    items: async (...args) => (await run(...args)).split("\0").filter((item) => item !== ""),
    attempt: (...args) => run(...args).catch((error) => error instanceof GitError ? undefined : Promise.reject(error)),
  };
}

/** Filters and configured hooks have no switch for all, so each is turned off by name. */
function switchOff(key: string): Setting[] {
  if (/^filter\..*\.(?:clean|smudge|process)$/s.test(key)) return [[key, ""]];
  if (/^filter\..*\.required$/s.test(key)) return [[key, "false"]];
  return /^hook\..*\.command$/s.test(key) ? [[key.replace(/command$/, "enabled"), "false"]] : [];
}

/** Git for one folder. Open each worktree by itself: a conditional include can give it other filters. */
export async function openGit(place: Place): Promise<Git> {
  const keys = await gitWith(place, ALWAYS).items("config", "--list", "--name-only", "-z");
  if (!keys.includes("kevin.confined")) {
    throw new KevinError("This git is too old to have its hooks turned off. Install git 2.31 or later.");
  }
  return gitWith(place, [...ALWAYS, ...[...new Set(keys)].flatMap(switchOff)]);
}
