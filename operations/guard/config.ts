import { LAYOUT } from "../../home/layout.ts";
import { configFolder, installFolder, kevinRoot, stateFolder, userHome } from "../../home/places.ts";
import { userFiles } from "../../hosts/manifest.ts";
import { FOLDER_VARIABLES, hostFiles, type HostName, HOSTS, MANIFESTS, POLICY_PATHS } from "../../hosts/mod.ts";
import { builtInRules } from "../../policy/built_in_rules.ts";
import type { GuardConfig, KevinCommands } from "../../policy/guard/call.ts";
import type { Policy } from "../../policy/policy.ts";
import { holdsKeys } from "../../setup/launch/store_state.ts";

/** The build generates this file from the actions, because loading the actions would slow the guard. */
function readKevinCommands(): KevinCommands {
  return JSON.parse(Deno.readTextFileSync(`${kevinRoot()}/dist/commands.json`));
}

/** Builds the guard's configuration for one host on this machine. */
export function guardConfig(policy: Policy, host: HostName): GuardConfig {
  const links = ["kevin", "agent"].map((name) => `${userHome()}/.local/bin/${name}`);
  const hostSettings = MANIFESTS.flatMap((host) => userFiles(host, host.user.settings));
  return {
    policy,
    policyPaths: [...POLICY_PATHS, ...MANIFESTS.flatMap(({ settingsFiles }) => settingsFiles), LAYOUT.marker],
    machinePaths: [kevinRoot(), installFolder(), stateFolder(), configFolder(), ...links, ...hostSettings],
    machineSecrets: [`${configFolder()}/.env`],
    builtInRules: () => builtInRules(policy, hostFiles()),
    holdsKeys: () => holdsKeys(policy.home),
    variables: Object.fromEntries([
      ...["XDG_CONFIG_HOME", "XDG_DATA_HOME", "SSH_AUTH_SOCK", ...FOLDER_VARIABLES].map((
        name,
      ) => [name, Deno.env.get(name) ?? ""]),
      ...MANIFESTS.flatMap(({ launchVariable }) => launchVariable ? [[launchVariable, policy.home]] : []),
    ]),
    hostCommands: MANIFESTS.map(({ settingsCommands }) => settingsCommands),
    kevinCommands: readKevinCommands,
    canAsk: HOSTS[host].canAsk,
    advice: HOSTS[host].advice,
  };
}
