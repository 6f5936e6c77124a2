import { join } from "path";
import { isWithin, realPath, stat } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { currentTip, gitFolder, readRef } from "../home/git/state.ts";
import { LAYOUT } from "../home/layout.ts";
import { linkOf } from "../home/links.ts";
import { kevinRoot, stateFolder, userHome } from "../home/places.ts";
import { settingsFolder } from "../hosts/manifest.ts";
import { MANIFESTS } from "../hosts/mod.ts";
import { GLOB_CHARACTER } from "../policy/path_rule.ts";
import { findInstall } from "./install.ts";

/** A clone is empty when the remote's default branch is not the one that was pushed. A second home must not start there. */
function requireCheckedOut(root: string): void {
  const gitdir = gitFolder(root);
  if (!gitdir || currentTip(gitdir) || stat(join(root, LAYOUT.marker))) return;
  const branch = ["main", "master"].find((name) => readRef(gitdir, `refs/remotes/origin/${name}`));
  if (!branch) return;
  throw new KevinError(
    `Git checked out no files in ${root}, because the remote's work is on its branch ${branch}. ` +
      `Run \`git switch ${branch}\` there, then this again.`,
  );
}

/** Throws if the real path `root` cannot safely be a home, as when the agent could rewrite its own limits. */
export function requireUsableLocation(root: string): void {
  const refuse = (reason: string): never => {
    const example = root === realPath(join(userHome(), "kevin")) ? "~/kevin-home" : "~/kevin";
    throw new KevinError(`${root} cannot be a home: ${reason}. Choose a folder of its own, such as ${example}.`);
  };
  if (stat(root)?.isDirectory === false) refuse("it is a file");
  if (/\p{Cc}/u.test(root)) refuse("its path has a control character");
  if (GLOB_CHARACTER.test(root)) refuse("the hosts' sandboxes cannot protect a path that has one of * ? [ ] { }");
  if (isWithin(realPath(userHome()), root)) refuse("it holds your whole home directory");
  const link = linkOf(root);
  if (link) refuse(`it is in ${link.folder}, which is linked to ${link.home}, and a folder has one home`);
  for (const folder of [kevinRoot(), findInstall(), stateFolder()].map(realPath)) {
    if (isWithin(folder, root) || isWithin(root, folder)) refuse(`it overlaps Kevin's own files, in ${folder}`);
  }
  const wired = MANIFESTS.flatMap(({ settingsFiles }) => settingsFiles).map((path) => realPath(join(root, path)));
  for (const host of MANIFESTS) {
    const own = realPath(settingsFolder(host));
    const isShared = host.user.settings.some((path) => wired.includes(realPath(join(own, path))));
    if (isWithin(own, root) || isShared) refuse(`it shares ${host.title}'s settings for all folders, in ${own}`);
  }
  requireCheckedOut(root);
}
