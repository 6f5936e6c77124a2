import { kevinRoot } from "../../home/places.ts";
import { isCredential } from "../../home/redaction/credential.ts";
import { HOST_NAMES, type HostName } from "../../hosts/mod.ts";
import { type Enforcement, ruleKey } from "../../hosts/wiring.ts";
import { WIRINGS } from "../../hosts/wirings.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { BUILT_IN } from "../../policy/built_in_rules.ts";
import { type Decision, DECISIONS } from "../../policy/rule.ts";
import { sandboxGapWarnings } from "../../policy/sandbox_gaps.ts";
import { readSettingsFiles } from "../../policy/settings.ts";
import { ignoredFileWarnings } from "../../policy/settings_faults.ts";
import { unmatchedRuleWarnings } from "../../policy/unmatched_rules.ts";
import { wiringInput } from "../../setup/reconciler/wiring_input.ts";
import { policyDigest, readWiringState } from "../../setup/wiring_state.ts";

/** The user's rules and the built-in ones, with how each host enforces each one. */
export interface PolicyReport {
  /** The hosts that the home is wired for on this machine, or all of them if it is wired for none. */
  hosts: HostName[];
  rules: ({ decision: Decision; rule: string; source: string } & Record<HostName, Enforcement>)[];
  /** The names in `env`. Values are never shown. */
  variables: { name: string; isProjected: boolean }[];
  warnings: string[];
}

/** Reports the rules of the home at `root`: deny rules first, then ask, then allow. */
export async function showPolicy(root: string, tools: readonly ToolSummary[]): Promise<PolicyReport> {
  const input = wiringInput({ root, changes: [], notes: [] }, tools, kevinRoot());
  const { policy } = input;
  const enforcements = HOST_NAMES.map((host) => [host, WIRINGS[host].enforcement(input)] as const);
  const all = [...policy.rules, ...policy.paths.filter(({ isSandbox, source }) => isSandbox || source === BUILT_IN)];
  const files = readSettingsFiles(root);
  const wired = readWiringState(root);
  const isStale = wired?.policy !== await policyDigest(files);
  return {
    hosts: wired?.hosts.length ? wired.hosts : HOST_NAMES,
    rules: DECISIONS.flatMap((decision) => all.filter((rule) => rule.decision === decision)).map((rule) => ({
      decision: rule.decision,
      rule: rule.text,
      source: rule.source,
      ...Object.fromEntries(enforcements.map(([host, found]) => [host, found.get(ruleKey(rule))])) as Record<
        HostName,
        Enforcement
      >,
    })),
    variables: Object.entries(policy.env).map(([name, value]) => ({ name, isProjected: !isCredential(name, value) })),
    warnings: [
      ...isStale ? ["The settings have changed since the hosts were wired. This holds once you run `kevin init`."] : [],
      ...files.flatMap(ignoredFileWarnings),
      ...unmatchedRuleWarnings(policy, input.tools),
      ...sandboxGapWarnings(files, policy),
    ],
  };
}
