/** What a rule decides for the calls that it matches. */
export type Decision = "deny" | "ask" | "allow";

/** The decisions, strongest first. */
export const DECISIONS: readonly Decision[] = ["deny", "ask", "allow"];

/** One entry of `permissions.deny`, `.ask` or `.allow`. */
export interface Rule {
  decision: Decision;
  /** The rule as written, such as `Bash(git push *)`. */
  text: string;
  /** `Bash`, `Read`, or an MCP name. */
  tool: string;
  /** What is between the brackets. A rule without it covers the whole tool. */
  specifier?: string;
  /** The settings file that holds it, relative to the home. */
  source: string;
}

/** Parses a rule. A malformed rule keeps its whole text as the tool's name, and so matches nothing. */
export function parseRule(text: string, decision: Decision, source: string): Rule {
  const [, tool = text, inner] = /^([^()\s]+)\((.*)\)$/s.exec(text) ?? [];
  const specifier = inner === "" || inner === "*" ? undefined : inner?.replace(/\\([()])/g, "$1");
  return { decision, text, tool, specifier, source };
}

/** Whether `text` matches a pattern in which `*` stands for any run of characters. Matching never backtracks. */
export function fitsWildcard(pattern: string, text: string): boolean {
  const [first, ...parts] = pattern.split("*");
  const last = parts.pop();
  if (last === undefined) return text === pattern;
  if (!text.startsWith(first!)) return false;
  let at = first!.length;
  for (const part of parts) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** A `Bash` rule's pattern, with the older `:*` ending written as ` *`. */
export function commandPattern(rule: Rule): string {
  return (rule.specifier ?? "*").trim().replace(/:\*$/, " *");
}

/** Whether a `Bash` rule matches one command, given as its words joined by spaces. `git *` matches a bare `git` too. */
export function matchesCommand(rule: Rule, command: string): boolean {
  const pattern = commandPattern(rule);
  return fitsWildcard(pattern, command) || (pattern.endsWith(" *") && fitsWildcard(pattern.slice(0, -2), command));
}

/** Whether a rule covers the whole of a tool: by its name, by a wildcard, or by naming its MCP server. */
export function matchesTool(rule: Rule, tool: string): boolean {
  if (rule.specifier !== undefined) return false;
  const isServer = rule.tool.startsWith("mcp__") && rule.tool.split("__").length === 2;
  return fitsWildcard(rule.tool, tool) || (isServer && tool.startsWith(`${rule.tool}__`));
}

/** Returns the strongest matching rule: deny beats ask, and ask beats allow. */
export function strongest<R extends { decision: Decision }>(
  rules: readonly R[],
  matches: (rule: R) => boolean,
): R | undefined {
  for (const decision of DECISIONS) {
    const rule = rules.find((rule) => rule.decision === decision && matches(rule));
    if (rule) return rule;
  }
}
