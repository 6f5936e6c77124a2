import { NETWORK_VARIABLES } from "../../home/network.ts";
import type { Pack } from "../pack.ts";

/** What git, ssh and the usual credential helpers read. */
const GIT_VARIABLES =
  "PATH USER LANG XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS SSH_AUTH_SOCK GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS SSH_ASKPASS"
    .split(" ");

export const historyPack: Pack = {
  name: "history",
  summary: "Let the agent sync the home with its git remote, asking each time.",
  tools: { history_sync: "ask" },
  // Another clone may have added a file anywhere in the home.
  powers: ({ home }) => ({ write: [home], programs: ["git"], variables: [...GIT_VARIABLES, ...NETWORK_VARIABLES] }),
};
