/** The guard in a linked folder, where none of the home's policy applies. @module */
import { installFolder, stateFolder, userHome } from "../../home/places.ts";
import type { HostName } from "../../hosts/mod.ts";
import type { ToolCall, Verdict } from "../../policy/guard/call.ts";
import { judge } from "../../policy/guard/judge.ts";
import { buildPolicy } from "../../policy/policy.ts";
import { guardConfig } from "./config.ts";

/** The built-in rules that protect Kevin itself. */
const OWN_RULES = ["secret store", "policy commands", "policy files", "install and host settings"];

/** Refuses only what would reach the secret store, add a link, or change the home's policy or Kevin's install. */
export function judgeInLinkedFolder(call: ToolCall, root: string, host: HostName): Verdict {
  const verdict = judge(call, {
    ...guardConfig(buildPolicy([], { home: root, userHome: userHome() }), host),
    machinePaths: [installFolder(), stateFolder()],
    builtInRules: () => [],
    hostCommands: [],
  });
  const isOwn = verdict.decision === "deny" && OWN_RULES.includes(verdict.rule);
  return isOwn ? verdict : { decision: "pass", reason: "It does not concern Kevin." };
}
