/** The guard in a linked folder, where none of the home's policy applies. @module */
import { installFolder, stateFolder, userHome } from "../../home/places.ts";
import type { HostName } from "../../hosts/mod.ts";
import type { RunningSandbox, ToolCall, Verdict } from "../../policy/guard/call.ts";
import { judge } from "../../policy/guard/judge.ts";
import { buildPolicy } from "../../policy/policy.ts";
import { guardConfig } from "./config.ts";

/** The built-in rules that protect Kevin itself, and the one that says how to get the network in its sandbox. */
const OWN_RULES = ["secret store", "policy commands", "policy files", "install and host settings", "network"];

/** Refuses only what would reach the secret store, add a link, or change the home's policy or Kevin's install. */
export function judgeInLinkedFolder(call: ToolCall, root: string, host: HostName, sandbox?: RunningSandbox): Verdict {
  const config = guardConfig(buildPolicy([], { home: root, userHome: userHome() }), host);
  const verdict = judge(call, {
    ...config,
    // Only a sandbox that hides the store keeps the network from an approved command.
    sandbox: sandbox && sandbox.state !== "dropped"
      ? { ...sandbox, state: "current", limitOn: () => undefined }
      : undefined,
    // The user's SSH keys are readable here, so a push works as it would with an agent.
    variables: { ...config.variables, SSH_AUTH_SOCK: config.variables.SSH_AUTH_SOCK || "none" },
    machinePaths: [installFolder(), stateFolder()],
    builtInRules: () => [],
    hostCommands: [],
  });
  const isOwn = verdict.decision === "deny" && OWN_RULES.includes(verdict.rule);
  return isOwn ? verdict : { decision: "pass", reason: "It does not concern Kevin." };
}
