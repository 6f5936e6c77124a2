import { configFolder } from "../../home/places.ts";
import type { Powers } from "../../policy/roles.ts";
import { machineKeysFile, machinePlaces } from "./places.ts";
import { hostsIn } from "./settings.ts";

/** What the `search` role may reach, besides the hosts' transcripts. Never throws. */
export function machinePowers(): Powers {
  const { settings, traces } = machinePlaces();
  return {
    // The files are named too, because each may be a link into the user's dotfiles.
    read: [configFolder(), settings, machineKeysFile(), traces],
    write: [traces],
    network: hostsIn(settings),
    variables: ["XDG_CONFIG_HOME", "KEVIN_TRACE"],
    system: ["hostname"],
    sources: [settings],
  };
}
