/** How the policy holds on a host that runs its commands in Kevin's sandbox. @module */
import { isWithin } from "../../home/disk.ts";
import { valueAt } from "../../home/json.ts";
import { BUILT_IN } from "../../policy/built_in_rules.ts";
import type { PathRule } from "../../policy/path_rule.ts";
import type { Policy } from "../../policy/policy.ts";
import { type Enforcement, ruleKey, type WiringInput } from "../wiring.ts";

function enforcementOf(rule: PathRule, { home, extraDirectories }: Policy): Enforcement {
  const { decision, access, base, glob, source, isSandbox } = rule;
  if (decision === "allow") {
    const isOpen = access === "read" || (isSandbox && glob === undefined) ||
      [home, ...extraDirectories].some((folder) => isWithin(base, folder));
    return isOpen ? { by: ["sandbox"] } : { by: [], inexact: "not granted: a command has to ask" };
  }
  if (access === "read" && glob === undefined && isWithin(home, base)) {
    return { by: ["guard"], inexact: "the sandbox cannot hide the home; a script can read it" };
  }
  if (access === "write" && glob !== undefined) {
    return source === BUILT_IN
      ? { by: ["guard"], inexact: "a script can write one below the home's root" }
      : { by: ["sandbox", "guard"], inexact: "a script can create a new file that matches" };
  }
  const isAnywhere = base === "/" && glob?.startsWith("**/");
  return {
    by: ["sandbox", "guard"],
    inexact: isAnywhere ? "the sandbox covers the home and its extra directories only" : undefined,
  };
}

/** What enforces each path rule, keyed by `ruleKey`. */
export function sandboxEnforcement(policy: Policy): Map<string, Enforcement> {
  return new Map(policy.paths.map((rule) => [ruleKey(rule), enforcementOf(rule, policy)]));
}

/** Whether commands run unasked, as they do on Claude Code when its sandbox is on and approves them. */
export function runsUnasked({ settings: { shared, local } }: WiringInput): boolean {
  return ["enabled", "autoAllowBashIfSandboxed"].every((key) =>
    (valueAt(local, "sandbox", key) ?? valueAt(shared, "sandbox", key)) !== false
  );
}
