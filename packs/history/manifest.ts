import { GIT_SIGN_IN_VARIABLES } from "../../home/git/user_files.ts";
import { NETWORK_VARIABLES } from "../../home/network.ts";
import type { Pack } from "../pack.ts";

export const historyPack: Pack = {
  name: "history",
  summary: "Let the agent sync the home with its git remote, asking each time.",
  tools: { history_sync: "ask" },
  // Another clone may have added a file anywhere in the home.
  powers: ({ home }) => ({
    write: [home],
    programs: ["git"],
    variables: ["PATH", "USER", "LANG", ...GIT_SIGN_IN_VARIABLES, ...NETWORK_VARIABLES],
  }),
};
