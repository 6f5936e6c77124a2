/** What a sync needs the git program for, which is mainly to fetch and push. It runs outside any sandbox. @module */
import { isAbsolute, join } from "path";
import { entries } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import type { Repository } from "../../home/git/repository.ts";
import { readRef } from "../../home/git/state.ts";
import { clip, oneLine } from "../../home/text.ts";

const TIMEOUT_SECONDS = 200;
const FIXED_SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=",
  "protocol.ext.allow=never",
  "maintenance.auto=false",
  "gc.autoDetach=false",
].flatMap((setting) => ["-c", setting]);
/**
 * A git that is stopped leaves ssh or its HTTP helper running, with the connection and the pipes open. Deno may signal
 * only its own child, so this alias passes the signal on to the whole process group.
 */
const STOPPABLE = [
  "-c",
  `alias.kevin-stoppable=!f() { trap 'trap - TERM; kill 0' TERM; git "$@" & wait $!; }; f`,
  "kevin-stoppable",
];
/** Under a scoped `--allow-run`, Deno starts no program with a loader's variable. The others would point git elsewhere. */
const DROPPED_VARIABLES = /^(?:LD_|DYLD_|GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)$)/;

/** The remote could not be reached, or refused. The message is git's, without any password. */
export class RemoteError extends KevinError {}

/** The remote that a branch is shared through. */
export interface Remote {
  name: string;
  /** Gives the last commit of the remote's branch, or `undefined` when it has none yet. */
  fetch(): Promise<string | undefined>;
  /** Gives false when another clone has pushed since the fetch. */
  push(): Promise<boolean>;
  /** The newest commit that two commits share. */
  mergeBase(a: string, b: string): Promise<string | undefined>;
  /** The commits that `tip` has and `base` lacks. */
  commitsSince(base: string | undefined, tip: string): Promise<string[]>;
  /** Removes the locks that a killed fetch or push left. */
  clearLocks(): void;
}

/** How git may behave. */
export interface RemoteOptions {
  /** Whether git and ssh may ask for a password at the terminal. */
  mayPrompt: boolean;
  /** Whether a first push may record the remote's branch in the config, so that a plain `git pull` works. */
  setsUpstream: boolean;
  signal?: AbortSignal;
}

async function git(
  { root, gitdir }: Repository,
  options: RemoteOptions,
  args: string[],
): Promise<{ code: number; stdout: string; stderr: string }> {
  const env = Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => !DROPPED_VARIABLES.test(name)));
  // Git reads this one variable only in lower case, and the rest of Kevin in either.
  if (env.HTTP_PROXY) env.http_proxy ??= env.HTTP_PROXY;
  const unattended = {
    GIT_TERMINAL_PROMPT: "0",
    SSH_ASKPASS: env.SSH_ASKPASS ?? "false",
    SSH_ASKPASS_REQUIRE: "force",
  };
  // A git that may prompt must stay in the terminal's process group, where the user can stop it.
  const isDetached = !options.mayPrompt && ["fetch", "push"].includes(args[0]!);
  const timeout = isDetached ? AbortSignal.timeout(TIMEOUT_SECONDS * 1000) : [];
  const signal = AbortSignal.any([timeout, options.signal ?? []].flat());
  signal.throwIfAborted();
  // A relative folder on PATH would find a program in the home.
  const PATH = (env.PATH ?? "").split(":").filter(isAbsolute).join(":");
  try {
    const { code, stdout, stderr } = await new Deno.Command("git", {
      args: [...FIXED_SETTINGS, ...isDetached ? STOPPABLE : [], ...args],
      detached: isDetached,
      cwd: root,
      clearEnv: true,
      env: { ...env, ...!options.mayPrompt && unattended, PATH, GIT_DIR: gitdir, LC_ALL: "C" },
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
      signal,
    }).spawn().output();
    options.signal?.throwIfAborted();
    const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).trim();
    return {
      code,
      stdout: text(stdout),
      stderr: signal.aborted ? `no answer in ${TIMEOUT_SECONDS} seconds` : text(stderr),
    };
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new KevinError("Cannot sync: git is not on PATH. Your work is saved here. Install git, and sync again.");
  }
}

/** Aborts a merge or a rebase that has stopped. It discards every edit of a tracked file. */
export async function abortCommand(repository: Repository, command: "merge" | "rebase"): Promise<void> {
  const options = { mayPrompt: false, setsUpstream: false };
  // Git refuses to abort a merge while a file that it merged has been edited. This step fails for those in conflict.
  await git(repository, options, ["checkout-index", "--all", "--force", "--index"]);
  const { code, stderr } = await git(repository, options, [command, "--abort"]);
  if (code !== 0) throw new KevinError(`\`git ${command} --abort\` failed: ${clip(oneLine(stderr), 400)}`);
}

function remoteError(output: string): RemoteError {
  return new RemoteError(clip(oneLine(output.replace(/^hint:.*/gm, "").replace(/(?<=:\/\/)[^\s/]*@/g, "")), 400));
}

function removeLocks(folder: string): void {
  for (const { name, isDirectory } of entries(folder)) {
    if (isDirectory) removeLocks(join(folder, name));
    else if (name.endsWith(".lock")) Deno.removeSync(join(folder, name));
  }
}

/** The remote for a branch: the one that it tracks, else `origin`, else the only one. */
export async function findRemote(
  repository: Repository,
  branch: string,
  options: RemoteOptions,
): Promise<Remote | undefined> {
  const names = await repository.subsections("remote");
  const tracked = await repository.setting(`branch.${branch}.remote`);
  const name = [tracked, "origin"].find((name) => names.includes(name!)) ?? (names.length === 1 ? names[0] : undefined);
  if (!name && names.length > 1) {
    throw new KevinError(`The home has several remotes. Choose one with \`git push -u <remote> ${branch}\`.`);
  }
  if (!name) return undefined;
  const run = (...args: string[]) => git(repository, options, args);
  const upstream = tracked === name
    ? (await repository.setting(`branch.${branch}.merge`))?.replace("refs/heads/", "")
    : undefined;
  const tipOf = (branch: string): string | undefined => readRef(repository.gitdir, `refs/remotes/${name}/${branch}`);
  let theirs = upstream ?? branch;
  return {
    name,
    async fetch(): Promise<string | undefined> {
      const fixed = ["--quiet", "--prune", "--no-tags", "--no-recurse-submodules"];
      const { code, stderr } = await run("fetch", ...fixed, "--", name, `+refs/heads/*:refs/remotes/${name}/*`);
      if (code !== 0) throw remoteError(stderr);
      // Two machines' gits may have different names for a new repository's branch.
      const usual = ["main", "master"];
      if (!tipOf(theirs) && usual.includes(theirs)) theirs = usual.find(tipOf) ?? theirs;
      return tipOf(theirs);
    },
    async push(): Promise<boolean> {
      const fixed = ["--porcelain", "--no-follow-tags", "--recurse-submodules=no"];
      const tracking = options.setsUpstream && upstream !== theirs ? ["--set-upstream"] : [];
      const { code, stdout, stderr } = await run(
        "push",
        ...fixed,
        ...tracking,
        "--",
        name,
        `refs/heads/${branch}:refs/heads/${theirs}`,
      );
      if (/\((?:fetch first|non-fast-forward|failed to update ref|incorrect old value provided)\)/.test(stdout)) {
        return false;
      }
      if (code !== 0) throw remoteError(`${/^!.*\t(.*)/m.exec(stdout)?.[1] ?? ""} ${stderr}`);
      // Kevin's commits are loose objects, which only git can pack.
      await run("gc", "--auto", "--quiet");
      return true;
    },
    mergeBase: async (a, b) => (await run("merge-base", a, b)).stdout || undefined,
    async commitsSince(base, tip): Promise<string[]> {
      const { code, stdout, stderr } = await run("rev-list", base ? `${base}..${tip}` : tip, "--");
      if (code !== 0) throw new KevinError(`Nothing was pushed: git cannot list the commits. ${oneLine(stderr)}`);
      return stdout.split("\n").filter(Boolean);
    },
    clearLocks: () => removeLocks(join(repository.gitdir, "refs/remotes", name)),
  };
}
