/** What linking needs to know of a folder's git repository. @module */
import { basename, dirname, join, relative, resolve } from "path";
import { entries, ifAccessible, isWithin, realPath, stat, textOrEmpty } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { userGitFiles } from "../../home/git/user_files.ts";
import { checkoutOf, isCheckout, type Link, worktreesOf } from "../../home/links.ts";
import { userHome } from "../../home/places.ts";
import { type ProgramResult, runProgram } from "../../home/run_program.ts";

/** Where a link is. */
export type Place = Pick<Link, "folder" | "repository">;

/**
 * Runs git in a checkout. A repository's config can name a file monitor, which is a program. Git's own hooks are given
 * variables that name another checkout, so both locations are stated.
 */
function git(checkout: string, ...args: string[]): Promise<ProgramResult> {
  const options = ["-c", "core.fsmonitor=false", `--git-dir=${checkout}/.git`, `--work-tree=${checkout}`];
  return runProgram(["git", ...options, "--literal-pathspecs", ...args], { cwd: checkout });
}

async function gitOutput(checkout: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await git(checkout, ...args);
  if (code !== 0) throw new KevinError(`Git cannot read the repository in ${checkout}: ${stderr.split("\n")[0]}`);
  return stdout.replace(/\n$/, "");
}

/** The root of the checkout that holds a real path. A repository of the user's dotfiles does not count. */
export function checkoutHolding(path: string): string | undefined {
  for (let folder = path; !isWithin(realPath(userHome()), folder); folder = dirname(folder)) {
    if (isCheckout(folder)) return folder;
  }
}

function checkoutsBelow(folder: string, depth: number): string[] {
  return (depth > 0 && ifAccessible(() => entries(folder)) || []).flatMap(({ name, isDirectory }) => {
    if (!isDirectory || name.startsWith(".") || name === "node_modules") return [];
    const path = join(folder, name);
    return isCheckout(path) ? [path] : checkoutsBelow(path, depth - 1);
  });
}

/** The checkouts inside a link: its repository's submodules, or in a plain folder those up to two levels down. */
export async function innerCheckouts(place: Place): Promise<string[]> {
  const checkout = checkoutOf(place);
  if (checkout === undefined) return checkoutsBelow(place.folder, 2);
  if (!stat(join(checkout, ".gitmodules"))) return [];
  const { stdout } = await git(checkout, "config", "-z", "--file", ".gitmodules", "--get-regexp", "\\.path$");
  return stdout.split("\0").flatMap((entry) => entry.split("\n")[1] ?? []).map((path) => resolve(checkout, path))
    .filter((path) =>
      path !== place.folder && isWithin(path, place.folder) && isCheckout(path) && realPath(path) === path
    );
}

/** The place that a link to a real path would have. A worktree stands for its repository's main checkout. */
export async function placeOf(path: string): Promise<Place> {
  const checkout = checkoutHolding(path);
  if (checkout === undefined) return { folder: path };
  const [own, gitFolder] = (await gitOutput(checkout, "rev-parse", "--git-dir", "--git-common-dir")).split("\n")
    .map((folder) => realPath(resolve(checkout, folder))) as [string, string];
  if (own !== gitFolder && !worktreesOf(gitFolder).includes(checkout)) {
    throw new KevinError(
      `${checkout} says that it is a worktree of ${gitFolder}, which does not list it. ` +
        "If you moved it, run `git worktree repair` there.",
    );
  }
  const subfolder = relative(checkout, path) || ".";
  const inMain = join(dirname(gitFolder), subfolder);
  const hasMain = basename(gitFolder) === ".git" && stat(join(gitFolder, "index")) && stat(inMain)?.isDirectory;
  return { folder: own !== gitFolder && hasMain ? inMain : path, repository: { gitFolder, subfolder } };
}

/** Which of these paths, relative to a checkout, git tracks. A folder counts if git tracks any file in it. */
export async function trackedAmong(checkout: string, paths: string[]): Promise<string[]> {
  const files = (await gitOutput(checkout, "ls-files", "-z", "--", ...paths)).split("\0");
  return paths.filter((path) => files.some((file) => isWithin(file, path)));
}

/** The text of the user's own ignore file, which applies to every repository. */
export async function userIgnoreRules(checkout: string): Promise<string> {
  const chosen = (await git(checkout, "config", "--path", "--get", "core.excludesFile")).stdout.trim();
  return textOrEmpty(resolve(checkout, chosen || `${userGitFiles().folder}/ignore`));
}

/** Whether a repository takes its hooks from another folder than its own, as with Husky. */
export async function hasOtherHooksFolder(checkout: string): Promise<boolean> {
  return (await git(checkout, "config", "--get", "core.hooksPath")).code === 0;
}
