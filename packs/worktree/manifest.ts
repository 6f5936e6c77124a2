import { KevinError } from "../../home/error.ts";
import { grantedFolders } from "../../policy/granted_paths.ts";
import type { Pack } from "../pack.ts";
import { SYSTEM_AUTHORITIES } from "./npm_network.ts";
import { worktreeRoot } from "./root.ts";

export const worktreePack: Pack = {
  name: "worktree",
  summary: "Make, list and remove git worktrees of the repositories that you grant.",
  tools: { list_worktrees: "allow", setup_worktree: "ask", remove_worktree: "ask" },
  stepsLeft: ({ policy }) =>
    policy.extraDirectories.length > 0 ? [] : ["In a terminal, run `kevin pack worktree add <repository>`."],
  powers(policy) {
    try {
      const [read, write] = [[...grantedFolders(policy), ...SYSTEM_AUTHORITIES], [worktreeRoot(policy)]];
      return { read, write, programs: ["git", "npm"], variables: ["PATH", "XDG_CONFIG_HOME"] };
    } catch (error) {
      if (error instanceof KevinError) return {};
      throw error;
    }
  },
};
