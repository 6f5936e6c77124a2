import { dirname } from "path";
import type { Powers } from "../../policy/roles.ts";
import { machineKeysFile, machinePlaces } from "./places.ts";
import { hostsIn } from "./settings.ts";

/** What the `search` role may reach, besides the hosts' transcripts. Never throws. */
export function machinePowers(): Powers {
  const { settings, preferences, traces } = machinePlaces();
  const files = [settings, preferences, machineKeysFile()];
  return {
    read: [...files, traces],
    write: [traces],
    network: hostsIn(settings),
    variables: ["XDG_CONFIG_HOME", "KEVIN_TRACE"],
    system: ["hostname"],
    // Any of them may become a link into the user's dotfiles, which has to be granted under both names. A file that
    // is moved into place keeps its old time, and only its folder shows the change.
    sources: [...files, dirname(settings)],
  };
}
