import { isWithin } from "../../home/disk.ts";
import { covers, expandTilde } from "../path_rule.ts";
import { matchesTool, type Rule, strongest } from "../rule.ts";
import { grantsFor } from "./approval.ts";
import type { FileAccess, Grant, GuardConfig, ToolCall, Verdict } from "./call.ts";
import { CallCheck, Denial } from "./call_check.ts";
import { LimitExceeded } from "./limits.ts";
import { judgeAccess, realPathOf } from "./paths/access.ts";
import { judgeNetworkUse, requireSandbox } from "./running_sandbox.ts";
import { isInProcess } from "./search_results.ts";
import { judgeShell } from "./shell/evaluate.ts";

/**
 * Drops the path rules that do not apply to a host's file tools: the sandbox's paths, and ask rules on a host that
 * cannot ask for the guard.
 */
function forFileTools(config: GuardConfig): GuardConfig {
  const paths = config.policy.paths.filter((rule) => !rule.isSandbox && (config.canAsk || rule.decision !== "ask"));
  return { ...config, policy: { ...config.policy, paths } };
}

function judgeFile(check: CallCheck, program: string, cwd: string, { use, path: typed, glob }: FileAccess): void {
  const { policy } = check.config;
  const path = expandTilde(typed, policy);
  const accessor = { check, program, cwd };
  // The tool runs inside the host, whose process has the keys and sees the disk with no sandbox.
  if (isInProcess(realPathOf(accessor, path))) {
    const reason = "A running process's files can hold keys. Use an ordinary path, or a shell command.";
    check.raise({ decision: "deny", reason, rule: "secret store", program });
  }
  judgeAccess(accessor, use === "write" ? "write" : "read", path);
  if (use !== "search") return;
  // The host's search already skips what its rules deny, so the guard scans the folder only if no rule covers the
  // secret store, the glob names hidden files, or the folder is outside the home, where its rules cover no `.env`.
  const isStoreDenied = policy.paths.some((rule) => rule.access === "read" && covers(rule, check.protections.store));
  if (isStoreDenied && isWithin(realPathOf(accessor, path), policy.home) && !/(^|[\s/{,])\./.test(glob ?? "")) return;
  const only = (glob?.split(glob.includes("{") ? /\s+/ : /[\s,]+/) ?? []).filter((one) => /^[^!]/.test(one));
  judgeAccess(accessor, "scan", realPathOf(accessor, path), { skipsIgnored: true, only, onlyOverrides: true });
}

function judgeTool(check: CallCheck, tool: string): void {
  const normalize = (name: string): string => name.replaceAll("-", "_");
  const namesTool = (rule: Rule): boolean => matchesTool({ ...rule, tool: normalize(rule.tool) }, normalize(tool));
  const rule = strongest(check.config.policy.rules, namesTool);
  if (!rule || rule.decision === "allow") return;
  if (rule.decision === "ask" && check.config.promptsFor?.(normalize(tool))) {
    return void (check.promptedRule = rule.text);
  }
  const reason = rule.decision === "ask"
    ? `The rule ${rule.text} asks the user before ${tool} runs.`
    : `The rule ${rule.text} denies ${tool}. Do the work another way, or ask the user.`;
  check.raise({ decision: rule.decision, reason, rule: rule.text, program: "mcp" });
}

function checkCall(call: ToolCall, check: CallCheck): void {
  if (call.kind === "other") return;
  if (call.kind === "outside tool") return judgeTool(check, call.tool);
  if (call.kind === "files") return call.accesses.forEach((access) => judgeFile(check, call.tool, call.cwd, access));
  requireSandbox(check);
  // Shells drop a NUL from a script.
  judgeShell(check, call.command.replaceAll("\0", ""), call.cwd, call.kind === "shell");
  judgeNetworkUse(check);
  if (!call.leavesSandbox) return;
  const reason = `This command asks to run outside the sandbox, where secrets and settings are not protected. ${
    check.asks[0]?.reason ?? "Most commands work inside it."
  }`;
  check.asks.length = 0;
  check.raise({ decision: "ask", reason, rule: "leaving the sandbox", program: "shell" });
}

/**
 * Judges a tool call by what it would do. The guard runs nothing, and reads only file names, git's settings and
 * `.gitignore` files.
 */
export function judge(call: ToolCall, config: GuardConfig): Verdict {
  const check = new CallCheck(call.kind === "files" ? forFileTools(config) : config);
  let grants: Grant[] | undefined;
  try {
    checkCall(call, check);
    if (call.kind === "shell" && config.kevinSandbox) grants = grantsFor(check, call.command, call.cwd);
  } catch (error) {
    if (error instanceof Denial) return error.objection;
    if (!(error instanceof LimitExceeded)) throw error;
    const reason = `${error.message} Split it into smaller commands, use \`find -exec\` for a long loop, ` +
      "or write long text with the file tools.";
    return { decision: "deny", reason, rule: "input limit", program: "shell" };
  }
  const reason = check.promptedRule
    ? `The host itself prompts for this spelling, under the rule ${check.promptedRule}.`
    : "It reaches no protected path and matches no deny or ask rule. The host's own rules and sandbox still apply.";
  return { ...check.asks[0] ?? { decision: "pass", reason }, ...grants && { grants } };
}
