/** Switches Kevin's merges on in one clone. Git takes no program from a committed file, so each clone needs this. @module */
import { join } from "path";
import { ifPresent, readFile, replaceFile, textOrEmpty } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { currentBranch, gitFolder } from "../../home/git/state.ts";
import { withBlock } from "../../home/merge/text.ts";
import { shellWord } from "../../home/text.ts";

/**
 * Git follows a moved file only while half of it is unchanged, and a task that is closed with a long note falls short.
 * The driver checks every pair that git makes, so a low threshold is safe.
 */
const RENAMES = "--find-renames=5%";
const HOOK_MARK = "# Written by `kevin init`, which leaves this file alone once this line is gone.";

type Setting = [key: string, ...values: string[]];

function settings(kevin: string, branch: string): Setting[] {
  return [
    // A driver that git does not know is a plain text merge. This one has the name of a built-in that always stops.
    ["merge.binary.driver", `${shellWord(join(kevin, "bin/kevin"))} history merge-file -- %O %A %B %P`],
    // Reopening a project's only closed task must not move the ones that another clone closes.
    ["merge.directoryRenames", "false"],
    [`branch.${branch}.mergeOptions`, `--strategy-option=${RENAMES.slice(2)}`],
    // A rebase takes no options from the config, only a strategy. It reads the first of these, and a merge the last.
    ["alias.merge-kevin", `merge-recursive ${RENAMES}`],
    ["pull.twohead", "kevin", "recursive"],
  ];
}

/** The files in the git folder, each with its text once the merges are on, or off when `kevin` is absent. */
function files(gitdir: string, kevin: string | undefined): { path: string; before?: string; after?: string }[] {
  const hook = (name: string, condition: string): { path: string; before?: string; after?: string } => {
    const path = join(gitdir, "hooks", name);
    const before = ifPresent(() => Deno.readTextFileSync(path));
    const own = kevin &&
      `#!/bin/sh\n${HOOK_MARK}\n${condition}exec ${shellWord(join(kevin, "bin/kevin"))} history repair --after-pull\n`;
    return { path, before, after: before === undefined || before.includes(HOOK_MARK) ? own : before };
  };
  const path = join(gitdir, "info/attributes");
  const before = readFile(path);
  const after = withBlock(before ?? "", kevin ? "*.md merge=binary\n/.state/records/** merge=binary" : "") || undefined;
  return [{ path, before, after }, hook("post-merge", ""), hook("post-rewrite", '[ "$1" = rebase ] || exit 0\n')];
}

/** Whether the clone's merges are on, through the copy of Kevin at `kevin`. With no `kevin`, whether they are off. */
export function areMergesSet(root: string, kevin: string | undefined): boolean {
  const gitdir = gitFolder(root);
  if (!gitdir) return !kevin;
  const config = textOrEmpty(join(gitdir, "config")).replace(/\\(.)/g, "$1");
  const [, driver] = settings(kevin ?? "", "")[0]!;
  const hasDriver = config.includes(kevin ? driver! : " history merge-file ");
  return hasDriver === !!kevin && files(gitdir, kevin).every(({ before, after }) => before === after);
}

/** Switches the merges on, or off when `kevin` is absent. A setting that the user has given another value stays. */
export function setMerges(root: string, kevin: string | undefined): void {
  const gitdir = gitFolder(root)!;
  const config = (...args: string[]): string => {
    const ran = ifPresent(() =>
      new Deno.Command("git", { args: ["config", "--file", join(gitdir, "config"), ...args] }).outputSync()
    );
    if (ran?.success) return new TextDecoder().decode(ran.stdout);
    const reason = ran ? new TextDecoder().decode(ran.stderr).trim() : "git is not installed";
    throw new KevinError(`Cannot set up git's merges in ${root}: ${reason}. Fix that and run this again.`);
  };
  for (const { path, before, after } of files(gitdir, kevin)) {
    if (after === undefined) ifPresent(() => Deno.removeSync(path));
    else if (after !== before) replaceFile(path, after, path.endsWith("attributes") ? undefined : 0o755);
  }
  const present = config("--list", "--null").split("\0").map((entry) => entry.split("\n"));
  // The driver goes last, because it is what shows that the rest is done.
  for (
    const [at, [key, ...values]] of [...settings(kevin ?? "", currentBranch(gitdir) ?? "main").entries()].reverse()
  ) {
    const own = present.filter(([name]) => name!.toLowerCase() === key.toLowerCase()).map(([, value]) => value);
    const isKevins = at === 0 || own.every((value, nth) => value === values[nth]);
    if (!isKevins || (kevin && own.join() === values.join())) continue;
    if (own.length > 0) config("--unset-all", key);
    for (const value of kevin ? values : []) config("--add", key, value);
  }
}
