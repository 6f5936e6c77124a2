import assert from "assert";
import type { ScratchHome } from "../../support/home.ts";

/** Runs the real git in a home, and gives its output. It must succeed. */
export async function git(
  { machine, root }: Pick<ScratchHome, "machine" | "root">,
  ...args: string[]
): Promise<string> {
  const { code, stdout, stderr } = await machine.run(["git", ...args], { cwd: root });
  assert.equal(code, 0, `git ${args.join(" ")}: ${stdout}${stderr}`);
  return stdout;
}

/** Checks that git finds no fault in the repository, and nothing to commit. */
export async function assertClean(home: ScratchHome): Promise<void> {
  const { code, stdout, stderr } = await home.machine.run(["git", "fsck", "--strict", "--no-dangling"], {
    cwd: home.root,
  });
  assert.deepEqual([code, stdout + stderr], [0, ""]);
  assert.equal(await git(home, "status", "--porcelain"), "");
}
