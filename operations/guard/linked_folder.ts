/** The guard in a linked folder, where none of the home's policy applies. @module */
import { installFolder, stateFolder, userHome } from "../../home/places.ts";
import type { HostName } from "../../hosts/mod.ts";
import type { GuardConfig, RunningSandbox, ToolCall, Verdict } from "../../policy/guard/call.ts";
import { judge } from "../../policy/guard/judge.ts";
import { buildPolicy } from "../../policy/policy.ts";
import { readWiringState } from "../../setup/wiring_state.ts";
import { commonConfig } from "./config.ts";

/** The built-in rules that protect Kevin itself, and those that explain the sandbox that linking turned on. */
const OWN_RULES = [
  "secret store",
  "policy commands",
  "policy files",
  "install and host settings",
  "network",
  "sandbox out of date",
];

/** The guard's configuration in a folder that is linked to the home at `root`. */
export function linkedConfig(root: string, host: HostName, sandbox?: RunningSandbox): GuardConfig {
  const config = commonConfig(buildPolicy([], { home: root, userHome: userHome() }), host);
  const records = config.builtInRules().filter(({ subject }) => subject === "records");
  const isBehind = sandbox?.isBehindLink?.() && config.holdsKeys();
  return {
    ...config,
    // Someone who drops the sandbox in their own folder is not stopped.
    sandbox: sandbox && (isBehind || sandbox.state !== "dropped")
      ? { ...sandbox, state: isBehind ? "behind" : "current" }
      : undefined,
    // The user's SSH keys are readable here, so a push works as it would with an agent.
    variables: { ...config.variables, SSH_AUTH_SOCK: config.variables.SSH_AUTH_SOCK || "none" },
    machinePaths: [installFolder(), stateFolder()],
    machineSecrets: [...config.machineSecrets, ...readWiringState(root)?.found?.stores ?? []],
    builtInRules: () => records,
    hostCommands: [],
    onlyRules: [...OWN_RULES, ...records.map(({ text }) => text)],
  };
}

/** Refuses only what would reach a secret store, add a link, or change the home's records or policy or the install. */
export function judgeInLinkedFolder(call: ToolCall, root: string, host: HostName, sandbox?: RunningSandbox): Verdict {
  const config = linkedConfig(root, host, sandbox);
  const verdict = judge(call, config);
  const isOwn = verdict.decision === "deny" && config.onlyRules!.includes(verdict.rule);
  return isOwn ? verdict : { decision: "pass", reason: "It does not concern Kevin." };
}
