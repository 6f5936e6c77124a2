import { join } from "path";
import { LAYOUT } from "../../home/layout.ts";
import { configFolder, installFolder, kevinRoot, stateFolder, userHome } from "../../home/places.ts";
import { hostFolder } from "../../hosts/manifest.ts";
import { FOLDER_VARIABLES, type HostName, HOSTS, MANIFESTS, POLICY_PATHS } from "../../hosts/mod.ts";
import type { GuardConfig, KevinCommands } from "../../policy/guard/call.ts";
import type { Policy } from "../../policy/policy.ts";

/** The build generates this file from the actions, because loading the actions would slow the guard. */
function readKevinCommands(): KevinCommands {
  return JSON.parse(Deno.readTextFileSync(`${kevinRoot()}/dist/commands.json`));
}

/** Builds the guard's configuration for one host on this machine. */
export function guardConfig(policy: Policy, host: HostName): GuardConfig {
  const links = ["kevin", "agent"].map((name) => `${userHome()}/.local/bin/${name}`);
  const hostSettings = MANIFESTS.flatMap((host) => {
    // The standard folder is protected too, because the host uses it when launched without its folder variable.
    const folders = new Set([hostFolder(host), `${userHome()}/${host.user.standard}`]);
    return [...folders].flatMap((folder) => host.user.settings.map((path) => join(folder, path)));
  });
  return {
    policy,
    policyPaths: [...POLICY_PATHS, ...MANIFESTS.flatMap(({ settingsFiles }) => settingsFiles), LAYOUT.marker],
    machinePaths: [kevinRoot(), installFolder(), stateFolder(), configFolder(), ...links, ...hostSettings],
    machineSecrets: [`${configFolder()}/.env`],
    variables: Object.fromEntries([
      ...["XDG_CONFIG_HOME", "XDG_DATA_HOME", ...FOLDER_VARIABLES].map((name) => [name, Deno.env.get(name) ?? ""]),
      ...MANIFESTS.flatMap(({ launchVariable }) => launchVariable ? [[launchVariable, policy.home]] : []),
    ]),
    hostCommands: MANIFESTS.map(({ settingsCommands }) => settingsCommands),
    kevinCommands: readKevinCommands,
    canAsk: HOSTS[host].canAsk,
  };
}
