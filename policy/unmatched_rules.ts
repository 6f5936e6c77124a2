import { type Policy, SERVER_RULE, toolRule } from "./policy.ts";
import { matchesTool, type Rule } from "./rule.ts";

const TOOLS = ["Bash", "Read", "Edit", "Write", "WebFetch", "WebSearch", "Glob", "Grep", "Skill", "Agent"];
const PATH_TOOLS: Record<string, string> = {
  Write: "Edit",
  MultiEdit: "Edit",
  NotebookEdit: "Edit",
  Glob: "Read",
  Grep: "Read",
};

function whyUnmatched(rule: Rule, policy: Policy, tools: string[]): string | undefined {
  const { tool, specifier } = rule;
  if (/[()\s]|^$/.test(tool)) return "it is not of the form Tool or Tool(pattern)";
  const proper = TOOLS.find((name) => name !== tool && name.toLowerCase() === tool.toLowerCase());
  if (proper) return `the tool is spelled ${proper}`;
  if (/^mcp__(agent[-_])?kevin(__|$)/.test(tool)) return `Kevin's tools are named ${SERVER_RULE}__<tool>`;
  if (tool.startsWith(SERVER_RULE) && !tools.some((name) => matchesTool(rule, toolRule(name)))) {
    return "Kevin has no such tool";
  }
  if (specifier === undefined) return undefined;
  if (tool.startsWith("mcp__")) return "an MCP rule takes no pattern";
  if (Object.hasOwn(PATH_TOOLS, tool)) return `paths are matched by ${PATH_TOOLS[tool]}(…) rules only`;
  if (tool === "Bash" && /:\*./.test(specifier)) return "`:*` is a wildcard only at the end";
  if (tool === "WebFetch" && !specifier.startsWith("domain:")) return "write WebFetch(domain:<host>)";
  if (tool !== "Read" && tool !== "Edit") return undefined;
  if (specifier.includes("[!")) return "Claude Code reads `[!…]` as the opposite";
  const top = `/${policy.userHome.split("/")[1]}/`;
  const isMeantAbsolute = [top, "/etc/", "/home/", "/Users/", "/var/", "/opt/"].some((start) =>
    specifier.startsWith(start)
  );
  return isMeantAbsolute ? "one slash starts at the home, and an absolute path needs two" : undefined;
}

/** Returns a warning for each rule that cannot match what it seems to name. `tools` are the names of Kevin's tools. */
export function unmatchedRuleWarnings(policy: Policy, tools: string[]): string[] {
  return policy.rules.flatMap((rule) => {
    const reason = whyUnmatched(rule, policy, tools);
    return reason ? [`${rule.text} in ${rule.source} matches nothing: ${reason}.`] : [];
  });
}
