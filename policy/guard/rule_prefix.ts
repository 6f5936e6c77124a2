import { commandPattern, type Rule } from "../rule.ts";

const TOKEN = /(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/gs;

/** The words of a rule's pattern, without their quotes. */
export function patternWords(pattern: string): string[] {
  const unquote = (token: string): string => token.replace(/'([^']*)'|"([^"]*)"|\\(.)/gs, "$1$2$3");
  return (pattern.match(TOKEN) ?? []).map(unquote);
}

/**
 * The whole literal words that a `Bash` rule has before its first wildcard: `["git", "push"]` for `Bash(git push *)`.
 * A rule has none when it starts with a wildcard, or holds a pipe, list, redirect or variable.
 */
export function rulePrefix(rule: Rule): string[] | undefined {
  if (rule.tool !== "Bash") return undefined;
  const pattern = commandPattern(rule);
  const unquoted = pattern.replace(/'[^']*'|\\.|"[^"$`]*"/gs, "q");
  if (/[|&;<>()$`'"\n]|^\w+=/.test(unquoted)) return undefined;
  const words = patternWords(pattern);
  const wild = words.findIndex((word) => word.includes("*"));
  return wild === 0 || words.length === 0 ? undefined : words.slice(0, wild < 0 ? undefined : wild);
}
