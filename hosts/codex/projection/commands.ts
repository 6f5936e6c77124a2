import { rulePrefix } from "../../../policy/guard/rule_prefix.ts";
import type { Policy } from "../../../policy/policy.ts";
import { commandPattern, type Rule } from "../../../policy/rule.ts";
import { type Enforcement, ruleKey } from "../../wiring.ts";
import { CODEX } from "../manifest.ts";
import type { Projection } from "./projection.ts";

/** Quotes text as a Starlark string. JSON's `\u` escapes do not carry over, but any character may appear unescaped. */
function starlark(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r")}"`;
}

function prefixRule(rule: Rule, prefix: string[]): string {
  const decision = rule.decision === "deny" ? "forbidden" : "prompt";
  const why = `The home's settings have ${rule.text} under ${rule.decision}`;
  return `prefix_rule(pattern=[${prefix.map(starlark).join(", ")}], decision="${decision}", justification=${
    starlark(why)
  })`;
}

/** The guard cannot make Codex ask, so it has the model start a command with words that Codex always asks about. */
const ASK_RULE = `prefix_rule(pattern=${JSON.stringify(CODEX.advice!.askPrefix)}, decision="prompt", ` +
  'justification="This changes a file that needs your approval")';

/** The policy's `Bash` rules, as the lines of a rules file. */
export function projectCommands(policy: Policy): Projection & { lines: string[] } {
  const projection = { config: {}, enforcement: new Map<string, Enforcement>(), lines: [] as string[] };
  const project = (rule: Rule): Enforcement => {
    // An `allow` in Codex's rules file would run the command outside the sandbox.
    if (rule.decision === "allow") {
      return { by: ["sandbox"], inexact: "not projected: it runs in the sandbox, unasked" };
    }
    if (rule.specifier === undefined && rule.decision === "deny") {
      projection.config = { features: { shell_tool: false } };
      return { by: ["no shell tool", "guard"] };
    }
    const prefix = rulePrefix(rule);
    const refused = rule.decision === "ask" ? "Codex cannot ask for this form, so it is refused" : undefined;
    if (!prefix) return { by: ["guard"], inexact: refused };
    const pattern = commandPattern(rule);
    // For `git * main`, a prefix rule would forbid all of `git`. The guard matches exactly, so it is left to that.
    if (rule.decision === "deny" && pattern.replace(/ \*$/, "").includes("*")) return { by: ["guard"] };
    projection.lines.push(prefixRule(rule, prefix));
    const isExact = /^[^*]+ \*$/.test(pattern);
    return {
      by: ["rules file", "guard"],
      inexact: isExact ? undefined : `covers all that starts with ${prefix.join(" ")}`,
    };
  };
  for (const rule of policy.rules) if (rule.tool === "Bash") projection.enforcement.set(ruleKey(rule), project(rule));
  return { ...projection, lines: [...new Set([...projection.lines, ASK_RULE])] };
}
