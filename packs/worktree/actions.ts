import { relative } from "path";
import * as z from "zod";
import { isWithin, realPath, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { isObject, type JsonObject, valueAt } from "../../home/json_value.ts";
import { LAYOUT } from "../../home/layout.ts";
import { typedPath } from "../../home/places.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import { grantedFolders, resolveFromHome } from "../../policy/granted_paths.ts";
import type { Policy } from "../../policy/policy.ts";
import { defineSetting } from "../define_setting.ts";
import type { PackActions, SettingCommand } from "../pack.ts";
import { type SettingsEdit, setVariables } from "../settings_edit.ts";
import { ROOT_VARIABLE, rootProblem } from "./root.ts";
import { makeRoot } from "./setup.ts";

const path = z.string().min(1).max(4096).refine((text) => !text.includes("\0"), "must hold no NUL");
const repository = path.describe("a granted repository's path or folder name");

const actions: Action[] = [
  defineAction({
    tool: "list_worktrees",
    description: "List the git repositories that the policy grants, and their worktrees.",
    input: z.object({ repository: repository.optional(), offset: z.number().int().min(0).default(0) }),
    effect: "read",
    pack: "worktree",
    run: async (input, call) => (await import("./tools.ts")).listTool(call, input),
    print: JSON.stringify,
  }),
  defineAction({
    tool: "setup_worktree",
    description: "Make a git worktree on a new branch, and copy the repository's ignored .env files into it unseen. " +
      "Git's hooks and filters are off, so LFS files stay pointers.",
    input: z.object({
      repository,
      branch: z.string().min(1).max(200).describe("the new branch"),
      base: z.string().min(1).max(200).default("HEAD").describe("where it starts"),
      install: z.boolean().default(false).describe("install npm dependencies, with their scripts off"),
    }),
    effect: "add",
    pack: "worktree",
    asks: true,
    isOpenWorld: true,
    run: async (input, call) => (await import("./tools.ts")).setupTool(call, input),
    print: JSON.stringify,
  }),
  defineAction({
    tool: "remove_worktree",
    description: "Remove a worktree and its ignored files. Refuses uncommitted or untracked work. The branch stays.",
    input: z.object({ path: path.describe("as list_worktrees gives it") }),
    effect: "change",
    pack: "worktree",
    asks: true,
    run: async (input, call) => (await import("./tools.ts")).removeTool(call, input.path),
    print: JSON.stringify,
  }),
];

const folder = z.string().min(1).describe("a folder");

function directories(settings: JsonObject): string[] {
  return [valueAt(settings, "permissions", "additionalDirectories")].flat().filter((item) => typeof item === "string");
}

function setDirectories(settings: JsonObject, additionalDirectories: string[]): void {
  settings.permissions = { ...isObject(settings.permissions) ? settings.permissions : {}, additionalDirectories };
}

/** Adds a folder to the extra directories in the local settings, unless one of them already contains it. */
function grantFolder(policy: Policy, folder: string): SettingsEdit {
  const isGranted = grantedFolders(policy).some((granted) => isWithin(folder, granted));
  return (settings, path) => {
    if (!isGranted && path === LAYOUT.localSettings) setDirectories(settings, [...directories(settings), folder]);
  };
}

const settings: SettingCommand[] = [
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
        const kept = directories(settings).filter((entry) => realPath(resolveFromHome(policy, entry)) !== folder);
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
      // A root outside the home becomes an extra directory, so that the deny rules cover it. It is created now because
      // Codex ignores an extra directory that does not exist.
      makeRoot(root);
      return [grantFolder(policy, root), setVariables(policy, { [ROOT_VARIABLE]: root }, true)];
    },
  }),
];

export default { actions, settings } satisfies PackActions;
