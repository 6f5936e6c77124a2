/** The parts of a session's start that are only for a linked folder. @module */
import { dirname, join } from "path";
import { ifAccessible, isWithin, readFile, realPath, stat } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { isCheckout } from "../../home/links.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { clip } from "../../home/text.ts";
import type { Briefing, StartingSession } from "../../hosts/briefing.ts";
import { HOSTS } from "../../hosts/mod.ts";
import { STARTER_ADVICE } from "../../setup/interview.ts";
import { readHomeFile } from "./home_files.ts";

export { recordWorktreeLaunch } from "../../sessions/capture/worktree_launches.ts";
export { recentProjectPaths } from "../../sessions/project_sessions.ts";
export { projectTasksAtStart } from "../../tasks/project_briefing.ts";

/** As much of a repository's instructions as a host reads by default. */
const MAX_INSTRUCTIONS = 32_768;

/** What the model needs to know of Kevin where the home's manual is not loaded. */
export function linkedOpening({ home, project }: StartingSession): string {
  return `This folder is linked to the user's Kevin home, ${home.root}, as the project ${project}. ` +
    "Kevin's tools hold their memory and tasks: call `recall` when they refer to earlier work, save a correction with " +
    "`lesson` (give `project` if it applies only here), and use `task_*`. Keep none of that in this folder's files.";
}

/** Who the user is. */
export async function userAtStart({ home }: StartingSession): Promise<Briefing> {
  const text = await readHomeFile(home, LAYOUT.user, await loadRedactor(home, "show"));
  return { context: text?.replace(STARTER_ADVICE, "").replace(/^#/gm, "##") };
}

/** The folders from a checkout's root down to the parent of `folder`. There are none at the root, or outside one. */
function foldersAbove(folder: string): string[] {
  const above: string[] = [];
  for (let at = folder; !isCheckout(at);) {
    if (at === "/") return [];
    above.unshift(at = dirname(at));
  }
  return above;
}

/** The repository's instructions for the folders above the launch folder, where linking makes the host skip them. */
export function skippedInstructions({ host }: StartingSession, folder: string): string {
  const { skipsParentInstructions: cause, instructionFiles } = HOSTS[host];
  if (!cause) return "";
  const above = foldersAbove(folder);
  // A repository's file can be a symlink to anywhere, the secret store included.
  const read = (path: string): string | undefined =>
    ifAccessible(() => isWithin(realPath(path), above[0]!) && stat(path)?.isFile ? readFile(path)?.trim() : undefined);
  if (above.length === 0 || ![...above, folder].some((at) => read(join(at, cause.file))?.includes(cause.text))) {
    return "";
  }
  const sections = above.flatMap((at) => {
    const path = instructionFiles.map((name) => join(at, name)).findLast(read);
    return path ? [`## The repository's instructions in ${path}\n\n${read(path)}`] : [];
  });
  return clip(sections.join("\n\n"), MAX_INSTRUCTIONS);
}
