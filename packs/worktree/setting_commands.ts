import * as z from "zod";
import { relative } from "path";
import { isWithin, realPath, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { isObject, type JsonObject, valueAt } from "../../home/json_value.ts";
import { LAYOUT } from "../../home/layout.ts";
import { typedPath } from "../../home/places.ts";
import { absolute, grantedFolders } from "../../policy/granted_paths.ts";
import type { Policy } from "../../policy/policy.ts";
import { defineSetting, type SettingCommand } from "../pack.ts";
import { type SettingsEdit, setVariables } from "../settings_edit.ts";
import { ROOT_VARIABLE, rootProblem } from "./root.ts";
import { makeRoot } from "./setup.ts";

const folder = z.string().min(1).describe("a folder");

function directories(settings: JsonObject): string[] {
  return [valueAt(settings, "permissions", "additionalDirectories")].flat().filter((item) => typeof item === "string");
}

function setDirectories(settings: JsonObject, additionalDirectories: string[]): void {
  settings.permissions = { ...isObject(settings.permissions) ? settings.permissions : {}, additionalDirectories };
}

/** Adds a folder to this machine's extra directories, unless one of them holds it already. */
function grantFolder(policy: Policy, folder: string): SettingsEdit {
  const isGranted = grantedFolders(policy).some((granted) => isWithin(folder, granted));
  return (settings, path) => {
    if (!isGranted && path === LAYOUT.localSettings) setDirectories(settings, [...directories(settings), folder]);
  };
}

/** The commands that set where the worktree pack reaches. */
export const WORKTREE_SETTINGS: SettingCommand[] = [
  defineSetting({
    word: "add",
    description: "Grant a repository. It becomes an extra directory, which the agent can edit.",
    input: { folder },
    edits(policy, input): SettingsEdit[] {
      const folder = realPath(typedPath(input.folder));
      if (!stat(`${folder}/.git`)) throw new KevinError(`${folder} is not the top folder of a git repository.`);
      if (isWithin(policy.home, folder) || isWithin(policy.userHome, folder)) {
        throw new KevinError(`Cannot grant ${folder}: it holds the home, or your whole home directory.`);
      }
      return [grantFolder(policy, folder)];
    },
  }),
  defineSetting({
    word: "remove",
    description: "Take back a repository's grant.",
    input: { folder },
    edits(policy, input): SettingsEdit[] {
      const folder = realPath(typedPath(input.folder));
      if (!grantedFolders(policy).includes(folder)) {
        throw new KevinError(`${folder} is not in permissions.additionalDirectories, so nothing was changed.`);
      }
      return [(settings) => {
        const kept = directories(settings).filter((entry) => realPath(absolute(policy, entry)) !== folder);
        if (kept.length < directories(settings).length) setDirectories(settings, kept);
      }];
    },
  }),
  defineSetting({
    word: "root",
    description: "Set the folder under which worktrees are made.",
    input: { folder },
    edits(policy, input): SettingsEdit[] {
      const root = realPath(typedPath(input.folder));
      const problem = stat(root)?.isDirectory === false
        ? "it is a file"
        : rootProblem({ ...policy, extraDirectories: [...policy.extraDirectories, root] }, root);
      if (problem) throw new KevinError(`Worktrees cannot go in ${root}: ${problem}. Nothing was changed.`);
      if (isWithin(root, policy.home)) {
        return [setVariables(policy, { [ROOT_VARIABLE]: relative(policy.home, root) }, true)];
      }
      // A root outside the home becomes an extra directory, so that the denies cover it. Codex ignores one that is missing.
      makeRoot(root);
      return [grantFolder(policy, root), setVariables(policy, { [ROOT_VARIABLE]: root }, true)];
    },
  }),
];
