import { covers } from "../path_rule.ts";
import { matchesTool, type Rule, strongest } from "../rule.ts";
import type { FileAccess, Setting, ToolCall, Verdict } from "./call.ts";
import { Denial, Inquiry } from "./inquiry.ts";
import { PastLimit } from "./limits.ts";
import { judgeAccess, realOf } from "./paths/access.ts";
import { judgeShell } from "./shell/evaluate.ts";

/** A host's own tools are bound by its rules but not by its sandbox's paths, and it asks about them itself. */
function forFileTools(setting: Setting): Setting {
  const paths = setting.policy.paths.filter((rule) => !rule.isSandbox && (setting.canAsk || rule.decision !== "ask"));
  return { ...setting, policy: { ...setting.policy, paths } };
}

function judgeFile(inquiry: Inquiry, program: string, cwd: string, { use, path: typed, glob }: FileAccess): void {
  const { policy } = inquiry.setting;
  const path = typed.replace(/^~(?=\/|$)/, () => policy.userHome);
  const actor = { inquiry, program, cwd };
  judgeAccess(actor, use === "write" ? "write" : "read", path);
  if (use !== "search") return;
  // The host's search leaves out what its rules deny. It needs a walk only when it aims at hidden names.
  const isStoreRuled = policy.paths.some((rule) => rule.access === "read" && covers(rule, inquiry.fences.store));
  if (isStoreRuled && !/(^|[\s/{,])\./.test(glob ?? "")) return;
  const only = (glob?.split(glob.includes("{") ? /\s+/ : /[\s,]+/) ?? []).filter((one) => /^[^!]/.test(one));
  judgeAccess(actor, "scan", realOf(actor, path), { skipsIgnored: true, only, onlyOverrides: true });
}

function judgeTool(inquiry: Inquiry, tool: string): void {
  const alike = (name: string): string => name.replaceAll("-", "_");
  const names = (rule: Rule): boolean => matchesTool({ ...rule, tool: alike(rule.tool) }, alike(tool));
  const rule = strongest(inquiry.setting.policy.rules, names);
  if (!rule || rule.decision === "allow") return;
  const reason = rule.decision === "ask"
    ? `The rule ${rule.text} asks the user before ${tool} runs.`
    : `The rule ${rule.text} denies ${tool}. Do the work another way, or ask the user.`;
  inquiry.object({ decision: rule.decision, reason, rule: rule.text, program: "mcp" });
}

function examine(call: ToolCall, inquiry: Inquiry): void {
  if (call.kind === "other") return;
  if (call.kind === "outside tool") return judgeTool(inquiry, call.tool);
  if (call.kind === "files") return call.accesses.forEach((access) => judgeFile(inquiry, call.tool, call.cwd, access));
  // Shells drop a NUL from a script.
  judgeShell(inquiry, call.command.replaceAll("\0", ""), call.cwd, call.kind === "shell");
  if (!call.leavesSandbox) return;
  const reason = `This command asks to run outside the sandbox, where secrets and settings are not protected. ${
    inquiry.question?.reason ?? "Most commands work inside it."
  }`;
  inquiry.question = undefined;
  inquiry.object({ decision: "ask", reason, rule: "leaving the sandbox", program: "shell" });
}

/** Judges a tool call by what it would do. Nothing is run, and nothing is read but names and git's settings. */
export function judge(call: ToolCall, setting: Setting): Verdict {
  const inquiry = new Inquiry(call.kind === "files" ? forFileTools(setting) : setting);
  try {
    examine(call, inquiry);
  } catch (error) {
    if (error instanceof Denial) return error.objection;
    if (!(error instanceof PastLimit)) throw error;
    const reason = `${error.message} Split it into smaller commands, use \`find -exec\` for a long loop, ` +
      "or write long text with the file tools.";
    return { decision: "deny", reason, rule: "input limit", program: "shell" };
  }
  const reason = inquiry.promptedRule
    ? `The host itself prompts for this spelling, under the rule ${inquiry.promptedRule}.`
    : "It reaches no protected path and matches no deny or ask rule. The host's own rules and sandbox still apply.";
  return inquiry.question ?? { decision: "pass", reason };
}
