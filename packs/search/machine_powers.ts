import { dirname } from "path";
import type { Powers } from "../../policy/roles.ts";
import { machineKeysFile, machinePlaces } from "./places.ts";
import { networkGrantsIn } from "./settings.ts";

/** The permissions of the `search` role, apart from reading the hosts' transcripts. Never throws. */
export function machineSearchPowers(): Powers {
  const { settings, preferences, traces } = machinePlaces();
  const files = [settings, preferences, machineKeysFile()];
  return {
    read: [...files, traces],
    write: [traces],
    network: networkGrantsIn(settings),
    variables: ["XDG_CONFIG_HOME", "KEVIN_TRACE"],
    system: ["hostname"],
    // The flags are recomputed when these change. A file may become a link, whose target needs a grant too. A file that
    // is moved into place keeps its old time, so its folder is checked as well.
    sources: [...files, dirname(settings)],
  };
}
