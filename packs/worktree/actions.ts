import * as z from "zod";
import { type Action, defineAction } from "../../policy/action.ts";
import type { PackActions } from "../pack.ts";
import { WORKTREE_SETTINGS } from "./setting_commands.ts";

const path = z.string().min(1).max(4096).refine((text) => !text.includes("\0"), "must hold no NUL");
const repository = path.describe("a granted repository's path or folder name");

/** The worktree pack's tools. */
const actions: Action[] = [
  defineAction({
    tool: "list_worktrees",
    description: "List the git repositories that the policy grants, and their worktrees.",
    input: z.object({ repository: repository.optional(), offset: z.number().int().min(0).default(0) }),
    effect: "read",
    pack: "worktree",
    run: async (input, { home }) => (await import("./tools.ts")).list(home, input),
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
    run: async (input, { home }) => (await import("./tools.ts")).setUp(home, input),
    print: JSON.stringify,
  }),
  defineAction({
    tool: "remove_worktree",
    description: "Remove a worktree and its ignored files. Refuses uncommitted or untracked work. The branch stays.",
    input: z.object({ path: path.describe("as list_worktrees gives it") }),
    effect: "change",
    pack: "worktree",
    asks: true,
    run: async (input, { home }) => (await import("./tools.ts")).remove(home, input.path),
    print: JSON.stringify,
  }),
];

export default { actions, settings: WORKTREE_SETTINGS } satisfies PackActions;
