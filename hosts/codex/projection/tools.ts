import { isObject, type JsonObject } from "../../../home/json.ts";
import { SERVER_RULE, toolDecision } from "../../../policy/policy.ts";
import { fitsWildcard, matchesTool, type Rule } from "../../../policy/rule.ts";
import { SERVER } from "../../server_name.ts";
import { type Enforcement, ruleKey, type WiringInput } from "../../wiring.ts";
import type { Projection } from "./projection.ts";
import { ownTables, projectedServers, serverTables } from "./servers.ts";

/** Translates the rules for tools other than the shell and files. */
export function projectTools(input: WiringInput): Projection {
  const { policy, tools } = input;
  const toolsWith = (decision: string): string[] => tools.filter((tool) => toolDecision(policy, tool) === decision);
  const modes = (names: string[], approval_mode: string): [string, JsonObject][] =>
    names.map((name) => [name, { approval_mode }]);
  const servers: Record<string, JsonObject> = {
    [SERVER]: {
      default_tools_approval_mode: "prompt",
      disabled_tools: toolsWith("deny"),
      tools: Object.fromEntries([...modes(toolsWith("allow"), "approve"), ...modes(toolsWith("ask"), "prompt")]),
    },
    ...serverTables(input),
  };
  const config: JsonObject = { mcp_servers: servers };
  const [defined, projected] = [ownTables(input), projectedServers(input)];
  // Otherwise a server that takes over a second to start misses the first turn.
  if (projected.length > 0) config.mcp_optional_startup_grace_ms = 30_000;

  const projectOtherServer = (rule: Rule): Enforcement => {
    const [, name = "", tool = "*"] = rule.tool.split("__");
    if (projected.some((server) => server.name === name)) {
      const isPartial = tool !== "*" && tool.includes("*") && rule.decision !== "deny";
      return {
        by: ["MCP settings", ...rule.decision === "deny" ? ["guard"] : []],
        inexact: isPartial ? "a tool that Kevin has not listed yet asks" : undefined,
      };
    }
    if (rule.decision === "allow") return { by: [], inexact: "not projected: Codex's own default holds" };
    // Codex does not start if a server's table has no command, so only servers that the home defines get entries.
    const server = defined[name];
    if (!isObject(server) || (tool !== "*" && tool.includes("*"))) {
      return { by: ["guard"], inexact: rule.decision === "ask" ? "the guard cannot ask, so it refuses" : undefined };
    }
    const entry = servers[name] ??= {};
    const listed = tool === "*" ? Object.keys(isObject(server.tools) ? server.tools : {}) : [tool];
    if (rule.decision === "ask") {
      entry.tools = { ...entry.tools as JsonObject, ...Object.fromEntries(modes(listed, "prompt")) };
      if (tool === "*") entry.default_tools_approval_mode = "prompt";
    } else if (tool === "*") entry.enabled = false;
    else entry.disabled_tools = [...entry.disabled_tools as string[] ?? [], tool];
    return { by: ["MCP settings"] };
  };

  const project = (rule: Rule): Enforcement => {
    if (rule.tool.startsWith(SERVER_RULE)) {
      return { by: ["MCP settings", ...rule.decision === "allow" ? [] : ["server"]] };
    }
    if (rule.tool.startsWith("mcp__")) return projectOtherServer(rule);
    if (rule.decision === "allow") return { by: [], inexact: "not projected" };
    if (!["WebSearch", "WebFetch"].some((tool) => fitsWildcard(rule.tool, tool))) {
      return { by: [], inexact: "Codex has no rule of this kind" };
    }
    config.web_search = "disabled";
    const isExact = rule.decision === "deny" && matchesTool(rule, "WebSearch");
    return { by: ["web search off"], inexact: isExact ? undefined : "all of Codex's web search is off" };
  };
  const rules = policy.rules.filter(({ tool }) => !["Bash", "Read", "Edit"].includes(tool));
  const enforcement = new Map(rules.map((rule) => [ruleKey(rule), project(rule)]));
  for (const rule of policy.rules.filter(({ tool, specifier }) => tool !== "Bash" && specifier?.startsWith("!"))) {
    enforcement.set(ruleKey(rule), {
      by: [],
      inexact: "not projected: only Claude Code's file tools make an exception",
    });
  }
  return { config, enforcement };
}
