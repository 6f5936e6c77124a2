/** The home's rules for another server's tools. @module */
import type { WiredServer } from "../hosts/wiring.ts";
import { type Decision, matchesTool, type Rule, strongest } from "../policy/rule.ts";

/** A name that no tool has, and that only a rule for all of a server's tools matches. */
const ANY_TOOL = "\0";

/** A server's or tool's name as rules spell it. */
export function ruleName(name: string): string {
  return name.replace(/[^\w-]/g, "_");
}

/** The rules that may match a tool of a server. As in Claude Code, an allow counts only if it spells out the server. */
function rulesFor(rules: readonly Rule[], server: string): Rule[] {
  const prefix = `mcp__${server}__`;
  return rules.filter(({ tool, decision, specifier }) => {
    if (specifier !== undefined) return false;
    if (`${tool}__` === prefix || tool.startsWith(prefix)) return true;
    return decision !== "allow" && tool.includes("*") && prefix.startsWith(tool.split("*")[0]!);
  });
}

/** The decision for one tool of a server. A tool that no rule matches asks. */
export function decisionFor(rules: readonly Rule[], server: string, tool: string): Decision {
  const name = `mcp__${server}__${tool === ANY_TOOL ? tool : ruleName(tool)}`;
  return strongest(rulesFor(rules, server), (rule) => matchesTool(rule, name))?.decision ?? "ask";
}

/** The rules whose wildcard matches only some tools of a server, so that a host needs their names. */
export function partialRules(rules: readonly Rule[], server: string): Rule[] {
  return rulesFor(rules, server).filter((rule) =>
    rule.tool.includes("*") && !matchesTool(rule, `mcp__${server}__${ANY_TOOL}`)
  );
}

/**
 * Settles the rules for a server whose tools were last `known`. A tool that it has gained since never runs unasked
 * where a wildcard might say to ask.
 */
export function settleRules(
  rules: readonly Rule[],
  server: string,
  known: string[] = [],
): Pick<WiredServer, "decision" | "tools"> {
  const general = decisionFor(rules, server, ANY_TOOL);
  const mayAsk = partialRules(rules, server).some(({ decision }) => decision === "ask");
  const decision = general === "allow" && mayAsk ? "ask" : general;
  const named = rulesFor(rules, server).map(({ tool }) => tool.slice(`mcp__${server}__`.length))
    .filter((tool) => /^[\w-]+$/.test(tool));
  const tools = [...new Set([...known, ...named])].filter((tool) => /^[\w./-]+$/.test(tool) && !(tool in {})).sort()
    .map((tool) => [tool, decisionFor(rules, server, tool)]).filter(([, own]) => own !== decision);
  return { decision, tools: Object.fromEntries(tools) };
}

/** Lists the tools that a host will run without asking: each by name, or `*` and then `!name` for each exception. */
export function unaskedTools({ decision, tools }: Pick<WiredServer, "decision" | "tools">): string[] {
  const having = (wanted: Decision): string[] => Object.keys(tools).filter((tool) => tools[tool] === wanted);
  return decision === "allow" ? ["*", ...having("ask").map((tool) => `!${tool}`)] : having("allow");
}

/** Whether a list from `unaskedTools` includes a tool. */
export function isUnasked(unasked: string[], tool: string): boolean {
  return unasked.includes(tool) || (unasked.includes("*") && !unasked.includes(`!${tool}`));
}
