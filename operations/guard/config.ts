import { LAYOUT } from "../../home/layout.ts";
import { configFolder, kevinRoot } from "../../home/places.ts";
import {
  FOLDER_VARIABLES,
  HOST_SETTINGS_FILES,
  hostFiles,
  type HostName,
  HOSTS,
  LAUNCH_NAMES,
  machinePaths,
  MANIFESTS,
  POLICY_PATHS,
} from "../../hosts/mod.ts";
import { builtInRules } from "../../policy/built_in_rules.ts";
import type { GuardConfig, KevinCommands } from "../../policy/guard/call.ts";
import type { Policy } from "../../policy/policy.ts";
import { sandboxSwitches } from "../../policy/sandbox_switches.ts";
import { readSettingsFiles } from "../../policy/settings.ts";
import { isUnasked } from "../../servers/rules.ts";
import { holdsKeys } from "../../setup/launch/store_state.ts";
import { foundRules } from "../../setup/reconciler/found_paths.ts";
import { readWiringState } from "../../setup/wiring_state.ts";

/** The build generates this file from the actions, because loading the actions would slow the guard. */
function readKevinCommands(): KevinCommands {
  return JSON.parse(Deno.readTextFileSync(`${kevinRoot()}/dist/commands.json`));
}

/** An ask that is newer than `kevin init` does not count, since a session may have started before it was wired. */
function isWiredToAsk(root: string, host: HostName, tool: string): boolean {
  const normalize = (name: string): string => name.replace(/[-./]/g, "_");
  return Object.entries(readWiringState(root)?.servers?.[host] ?? {}).some(([server, unasked]) => {
    const prefix = `mcp__${normalize(server)}__`;
    return tool.startsWith(prefix) && !isUnasked(unasked.map(normalize), tool.slice(prefix.length));
  });
}

/** Adds what other hosts get from their wiring. A host in Kevin's sandbox has only the guard to hold its file tools. */
function withKevinSandbox(config: GuardConfig): GuardConfig {
  const { policy } = config;
  const found = readWiringState(policy.home)?.found;
  const { isEnabled, hasNetwork } = sandboxSwitches(readSettingsFiles(policy.home));
  return {
    ...config,
    kevinSandbox: { hasNetwork: hasNetwork || !isEnabled },
    machineSecrets: [...config.machineSecrets, ...found?.stores ?? []],
    builtInRules: () => [...config.builtInRules(), ...found ? foundRules(found, policy) : []],
  };
}

/** Builds the guard's configuration for one host in a home. */
export function guardConfig(policy: Policy, host: HostName): GuardConfig {
  const config = commonConfig(policy, host);
  return HOSTS[host].kevinSandbox ? withKevinSandbox(config) : config;
}

/** The part of the configuration that holds for every host, in a linked folder too. */
export function commonConfig(policy: Policy, host: HostName): GuardConfig {
  return {
    policy,
    policyPaths: [...POLICY_PATHS, ...HOST_SETTINGS_FILES, LAYOUT.marker],
    launchFiles: LAUNCH_NAMES,
    machinePaths: machinePaths(),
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
    promptsFor: (tool) => isWiredToAsk(policy.home, host, tool),
  };
}
