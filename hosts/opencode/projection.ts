/**
 * Translates the policy into OpenCode's rules. The guard refuses what is denied, and has OpenCode ask about commands, so
 * these rules are for the rest: asking about a file or a tool, and the tools that the guard does not judge.
 * @module
 */
import type { PathRule } from "../../policy/path_rule.ts";
import { SERVER_RULE, toolDecision } from "../../policy/policy.ts";
import { commandPattern, type Decision, fitsWildcard, type Rule } from "../../policy/rule.ts";
import { runsUnasked, sandboxEnforcement } from "../common/sandbox_enforcement.ts";
import { SERVER } from "../server_name.ts";
import { type Enforcement, ruleKey, type WiringInput } from "../wiring.ts";
import { ASK_VARIABLE } from "./plugin/names.ts";
import type { Rules } from "./plugin/settings.ts";

/** The policy in OpenCode's terms. */
export interface Projection {
  defaults: Rules;
  rules: Rules;
  enforcement: Map<string, Enforcement>;
}

/** OpenCode's permission for each of Claude Code's tools that a rule can name. */
const PERMISSIONS: Record<string, string> = {
  Bash: "bash",
  Write: "edit",
  Grep: "grep",
  Glob: "glob",
  LSP: "lsp",
  WebFetch: "webfetch",
  WebSearch: "websearch",
  Agent: "task",
  Task: "task",
  Skill: "skill",
  TodoWrite: "todowrite",
  AskUserQuestion: "question",
};
/** OpenCode asks about every `.env.*` file. The guard refuses those that are not templates. */
const ENV_TEMPLATES = ["sample", "template", "dist"].map((ending) => `*.env.*${ending}`);
const BY_RULES: Enforcement = { by: ["OpenCode's rules"] };

function add(rules: Rules, decision: Decision, permission: string, ...patterns: string[]): void {
  const byPermission = rules[decision] ??= {};
  byPermission[permission] = [...new Set([...byPermission[permission] ?? [], ...patterns])];
}

/** OpenCode's name for a server's tool. */
function toolName(server: string, tool: string): string {
  return `${server}_${tool}`.replace(/[^\w*-]/g, "_");
}

/** Patterns that match every path that a rule covers, and perhaps others: in OpenCode's, a `*` also matches a `/`. */
function pathPatterns({ base, glob }: PathRule): string[] {
  const start = base.replace(/\/$/, "");
  const path = glob === undefined ? start : `${start}/${glob.replace(/\*\*\/?/g, "*").replace(/\[.+?\]|\\./g, "?")}`;
  return [...path ? [path] : [], `${path}/*`];
}

/** The plugin normalises an address first. A deny or an ask also has to match a port, a user name and a final dot. */
function domainPatterns(domain: string, decision: Decision): string[] {
  if (decision === "allow") return domain.includes("*") ? [] : [`https://${domain}/*`, `http://${domain}/*`];
  return ["://", "@"].flatMap((start) => ["/", ":", "./", ".:"].map((end) => `*${start}${domain}${end}*`));
}

function projectNativeRule(rules: Rules, { decision, tool, specifier }: Rule): Enforcement {
  const permissions = Object.entries(PERMISSIONS).flatMap(([name, own]) => fitsWildcard(tool, name) ? [own] : []);
  // A path in a rule for one of these matches nothing, and set-up warns of it.
  const isUnmatched = specifier !== undefined && ["Write", "Grep", "Glob"].includes(tool);
  if (permissions.length === 0 || isUnmatched) return { by: [], inexact: "OpenCode has no rule of this kind" };
  const domain = tool === "WebFetch" ? /^domain:(.+)/.exec(specifier ?? "")?.[1]?.toLowerCase() : undefined;
  if (decision === "allow") {
    // Only these two ask by default.
    const isWeb = tool === "WebFetch" || tool === "WebSearch";
    const patterns = !isWeb ? [] : domain ? domainPatterns(domain, decision) : specifier ? [] : ["*"];
    if (patterns.length === 0) return { by: [], inexact: "not projected: OpenCode's own default holds" };
    add(rules, decision, permissions[0]!, ...patterns);
    return BY_RULES;
  }
  const name = ["Agent", "Task", "Skill"].includes(tool) ? specifier?.toLowerCase().replace(/^agent-kevin:/, "") : "";
  const patterns = domain ? domainPatterns(domain, decision) : [name?.replace(/^general-purpose$/, "general") || "*"];
  for (const permission of permissions) add(rules, decision, permission, ...patterns);
  return specifier && patterns[0] === "*" ? { ...BY_RULES, inexact: "covers the whole tool" } : BY_RULES;
}

function projectCommandRule(rules: Rules, rule: Rule, asksByDefault: boolean): Enforcement {
  if (rule.decision === "deny" && rule.specifier === undefined) add(rules, "deny", "bash", "*");
  if (rule.decision !== "allow") return { by: ["guard"] };
  // In OpenCode's patterns a `?` is wild, and a `\` matches a `/`.
  if (!asksByDefault || /[?\\]/.test(commandPattern(rule))) {
    return { by: ["sandbox"], inexact: "not projected: it runs in the sandbox, as other commands do" };
  }
  add(rules, "allow", "bash", commandPattern(rule));
  return BY_RULES;
}

function projectServerRule(rules: Rules, { decision, tool }: Rule, listed: string[]): Enforcement {
  const [, server = "", name = "*"] = /^mcp__(.*?)(?:__(.*))?$/.exec(tool)!;
  if (listed.includes(server)) return { by: [...BY_RULES.by, ...decision === "deny" ? ["guard"] : []] };
  if (decision === "allow") return { by: [], inexact: "not projected: OpenCode's own default holds" };
  if (server.includes("*")) {
    return {
      by: ["guard"],
      inexact: decision === "ask" ? "outside the home's list of servers, it is refused" : undefined,
    };
  }
  add(rules, decision, toolName(server, name), "*");
  return { by: [...BY_RULES.by, "guard"] };
}

/** Translates the policy. */
export function project(input: WiringInput): Projection {
  const { policy, tools, servers } = input;
  const [defaults, rules]: [Rules, Rules] = [{}, {}];
  const enforcement = sandboxEnforcement(policy);
  const asksByDefault = !runsUnasked(input);
  for (const permission of ["webfetch", "websearch", toolName(SERVER, "*"), ...asksByDefault ? ["bash"] : []]) {
    add(defaults, "ask", permission, "*");
  }
  add(rules, "ask", "bash", `${ASK_VARIABLE}*`);
  add(rules, "allow", "read", ...ENV_TEMPLATES);
  for (const folder of [policy.home, ...policy.extraDirectories]) {
    add(rules, "allow", "external_directory", `${folder}/*`);
  }
  for (const rule of policy.paths.filter(({ decision, isSandbox }) => decision === "ask" && !isSandbox)) {
    add(rules, "ask", rule.access === "read" ? "read" : "edit", ...pathPatterns(rule));
  }
  for (const tool of tools) {
    const decision = toolDecision(policy, tool);
    if (decision) add(rules, decision, toolName(SERVER, tool), "*");
  }
  for (const server of servers.filter(({ decision }) => decision !== "deny")) {
    add(defaults, server.decision, toolName(server.name, "*"), "*");
    for (const [tool, decision] of Object.entries(server.tools)) add(rules, decision, toolName(server.name, tool), "*");
  }
  const projectRule = (rule: Rule): Enforcement => {
    if (rule.tool === "Bash") return projectCommandRule(rules, rule, asksByDefault);
    if (rule.tool.startsWith(SERVER_RULE)) {
      return { by: [...BY_RULES.by, ...rule.decision === "allow" ? [] : ["server"]] };
    }
    if (rule.tool.startsWith("mcp__")) return projectServerRule(rules, rule, servers.map(({ name }) => name));
    return rule.specifier?.startsWith("!")
      ? { by: [], inexact: "not projected: only Claude Code's file tools make an exception" }
      : projectNativeRule(rules, rule);
  };
  for (const rule of policy.rules) {
    if (!enforcement.has(ruleKey(rule))) enforcement.set(ruleKey(rule), projectRule(rule));
  }
  return { defaults, rules, enforcement };
}
