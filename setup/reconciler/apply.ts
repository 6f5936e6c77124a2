import { dirname, join } from "path";
import { entries, ifPresent, realPath, replaceFile } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { bareHome } from "../../home/home.ts";
import { withLock } from "../../home/lock.ts";
import { recordMove } from "../../home/moves.ts";
import { setMerges } from "./git_merges.ts";
import { isSafeToFollow, type Plan, type PlannedChange, textOnDisk } from "./plan.ts";

function makeRepository(root: string): void {
  // These are the formats that Kevin's git library reads, whatever git's defaults are.
  const env = { GIT_DEFAULT_HASH: "sha1", GIT_DEFAULT_REF_FORMAT: "files" };
  const ran = ifPresent(() => new Deno.Command("git", { args: ["init", "--quiet", root], env }).outputSync());
  if (ran?.success) return Deno.mkdirSync(join(root, ".git/hooks"), { recursive: true });
  const reason = ran ? new TextDecoder().decode(ran.stderr).trim() : "git is not installed";
  throw new KevinError(`Cannot make ${root} a git repository: ${reason}. Fix that and run this again.`);
}

function removeWithEmptyFolders(root: string, path: string): void {
  ifPresent(() => Deno.removeSync(join(root, path)));
  for (
    let folder = dirname(path);
    folder.includes("/") && entries(join(root, folder)).length === 0;
    folder = dirname(folder)
  ) {
    ifPresent(() => Deno.removeSync(join(root, folder)));
  }
}

/** Applies one change. A file is replaced atomically. */
export function applyChange(root: string, change: PlannedChange): void {
  const path = join(root, change.path);
  if (change.kind === "repository") return makeRepository(root);
  if (change.kind === "merges") return setMerges(root, change.kevin);
  if (change.kind === "folder") {
    Deno.mkdirSync(path, { recursive: true });
    if (change.mode !== undefined) Deno.chmodSync(path, change.mode);
  } else if (change.after !== undefined) replaceFile(realPath(path), change.after, change.mode);
  else if (realPath(path) === path) removeWithEmptyFolders(root, change.path);
  // The symlink is the user's, so it stays, and the file that it points to is emptied.
  else replaceFile(realPath(path), path.endsWith(".json") ? "{}\n" : "");
}

/** Applies a plan, unless one of its files has changed since planning. If it is killed, the next plan finishes it. */
export function applyPlan({ root, changes }: Plan): Promise<void> {
  if (changes.length === 0) return Promise.resolve();
  // New wiring replaces the only record of where the home was.
  recordMove(root);
  return withLock(bareHome(root), "wiring", () => {
    for (const change of changes) {
      if (change.kind !== "file" || changes.find(({ path }) => path === change.path) !== change) continue;
      if (!isSafeToFollow(root, change.path) || textOnDisk(root, change.path) !== change.before) {
        throw new KevinError(
          `${change.path} changed while the plan was being made. Nothing was changed; run this again.`,
        );
      }
    }
    for (const change of changes) applyChange(root, change);
  });
}
