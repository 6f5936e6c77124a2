import { join } from "path";
import { configFolder, installFolder, kevinRoot, stateFolder, userHome } from "../../home/places.ts";
import { HOST_FOLDERS, hostFolder } from "../../hosts/folders.ts";
import { HOST_NAMES, type HostName } from "../../hosts/names.ts";
import { TOOL_CALLS } from "../../hosts/tool_calls.ts";
import type { Setting } from "../../policy/guard/call.ts";
import type { Policy } from "../../policy/policy.ts";

const FOLDER_VARIABLES = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", ...HOST_NAMES.map((host) => HOST_FOLDERS[host].variable)];

/** What the guard judges against on this machine, for one host. */
export function guardSetting(policy: Policy, host: HostName): Setting {
  const links = ["kevin", "agent"].map((name) => `${userHome()}/.local/bin/${name}`);
  const hostSettings = HOST_NAMES.flatMap((name) => {
    // A launch without the variable would use the standard folder.
    const folders = new Set([hostFolder(name), `${userHome()}/${HOST_FOLDERS[name].standard}`]);
    return [...folders].flatMap((folder) => TOOL_CALLS[name].settings.map((path) => join(folder, path)));
  });
  const variables = FOLDER_VARIABLES.map((name) => [name, Deno.env.get(name) ?? ""]);
  return {
    policy,
    machinePaths: [kevinRoot(), installFolder(), stateFolder(), configFolder(), ...links, ...hostSettings],
    machineSecrets: [`${configFolder()}/.env`],
    variables: { ...Object.fromEntries(variables), CLAUDE_PROJECT_DIR: policy.home },
    canAsk: TOOL_CALLS[host].canAsk,
  };
}
