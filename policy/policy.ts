import { resolve } from "path";
import type { Access } from "../home/home.ts";
import { isObject, valueAt } from "../home/json.ts";
import { LAYOUT } from "../home/layout.ts";
import { userHome } from "../home/places.ts";
import { envFileRules, isWiredCopy } from "./built_in_rules.ts";
import {
  type Anchors,
  appliesTo,
  covers,
  expandTilde,
  type PathRule,
  rulePattern,
  sandboxPattern,
} from "./path_rule.ts";
import { type Decision, DECISIONS, matchesTool, parseRule, type Rule, strongest } from "./rule.ts";
import { readSettingsFiles, type SettingsFile } from "./settings.ts";

/** What a home's two settings files say, merged as Claude Code merges them. */
export interface Policy extends Anchors {
  rules: Rule[];
  /** The `Read` and `Edit` rules and the sandbox's paths, made absolute. */
  paths: PathRule[];
  env: Record<string, string>;
  /** `permissions.additionalDirectories`, made absolute. */
  extraDirectories: string[];
}

const RULE_ACCESS = new Map<string, Access>([["Read", "read"], ["Edit", "write"]]);
const SANDBOX_LISTS: [key: string, decision: Decision, access: Access][] = [
  ["denyRead", "deny", "read"],
  ["denyWrite", "deny", "write"],
  ["allowWrite", "allow", "write"],
];

/**
 * Returns the strings of a list in the settings. A lone string counts too, so that forgetting the brackets does not
 * drop a deny rule.
 */
export function stringsAt(settings: SettingsFile, ...keys: string[]): string[] {
  return [valueAt(settings.value, ...keys)].flat().filter((item) => typeof item === "string");
}

/** Merges settings files into a policy. For a variable, the later file wins. */
export function buildPolicy(files: SettingsFile[], anchors: Anchors): Policy {
  const policy: Policy = { ...anchors, rules: [], paths: [], env: {}, extraDirectories: [] };
  for (const file of files) {
    const { source } = file;
    const written = (...keys: string[]): string[] =>
      stringsAt(file, ...keys).filter((text) => source !== LAYOUT.localSettings || !isWiredCopy(text));
    for (const decision of DECISIONS) {
      for (const text of written("permissions", decision)) {
        const rule = parseRule(text, decision, source);
        policy.rules.push(rule);
        const access = RULE_ACCESS.get(rule.tool);
        // A pattern that starts with `!` is an exception, which only Claude Code's file tools make.
        if (!access || rule.specifier?.startsWith("!")) continue;
        const pattern = rulePattern(rule.specifier, decision, anchors);
        policy.paths.push({ ...pattern, decision, access, text, source, isSandbox: false });
      }
    }
    for (const [key, decision, access] of SANDBOX_LISTS) {
      for (const path of written("sandbox", "filesystem", key)) {
        const text = `sandbox.filesystem.${key}(${path})`;
        policy.paths.push({ ...sandboxPattern(path, anchors), decision, access, text, source, isSandbox: true });
      }
    }
    for (const folder of stringsAt(file, "permissions", "additionalDirectories")) {
      policy.extraDirectories.push(resolve(anchors.home, expandTilde(folder, anchors)));
    }
    for (const [name, value] of Object.entries(isObject(file.value.env) ? file.value.env : {})) {
      if (typeof value !== "object") policy.env[name] = String(value);
    }
  }
  return policy;
}

/** Reads the policy of the home at `root`. Throws, with the file and line, when a settings file does not parse. */
export function readPolicy(root: string): Policy {
  return buildPolicy(readSettingsFiles(root), { home: root, userHome: userHome() });
}

/** Returns the rule that denies this access to an absolute path. It does not follow links, so resolve them first. */
export function pathDenial(policy: Policy, path: string, access: Access): PathRule | undefined {
  return policy.paths.find((rule) => rule.decision === "deny" && appliesTo(rule, access) && covers(rule, path));
}

/** The policy as it binds Kevin's own tools. */
export function forOwnTools(policy: Policy): Policy {
  return { ...policy, paths: [...policy.paths, ...envFileRules(policy)] };
}

/** The name by which settings refer to Kevin's MCP server. */
export const SERVER_RULE = "mcp__plugin_agent-kevin_kevin";

/** The rule text that names one of Kevin's tools. */
export function toolRule(tool: string): string {
  return `${SERVER_RULE}__${tool}`;
}

/** Returns the policy's decision for one of Kevin's tools, or `undefined` if no rule matches it. */
export function toolDecision(policy: Policy, tool: string): Decision | undefined {
  return strongest(policy.rules, (rule) => matchesTool(rule, toolRule(tool)))?.decision;
}
