/** Refuses what the sandbox that the host is really running would not confine, or would not let work. @module */
import type { CallCheck } from "./call_check.ts";
import { forReason } from "./paths/reasons.ts";
import type { Invocation } from "./programs/invocation.ts";

const NETWORK_COMMANDS =
  /^((npm|pnpm|yarn|bun|deno|pip3?|uv|cargo|go|gem|bundle|brew) (i|install|ci|add|update|get|sync|fetch|publish)|curl|wget|gh|ssh|scp)( |$)/;

/** Refuses every command while the host runs without the home's sandbox, if there is a key to lose. */
export function requireSandbox(check: CallCheck): void {
  const { sandbox, holdsKeys, advice } = check.config;
  if (sandbox?.state !== "dropped" || !holdsKeys()) return;
  const reason = "This session runs without the home's sandbox, so any command could read the stored keys. " +
    `Kevin's tools still work. Tell the user: ${advice?.relaunch}`;
  check.raise({ decision: "deny", reason, rule: "sandbox dropped", program: "shell" });
}

/** Reports a program whose file accesses the guard cannot see. Only the sandbox could hold it to a new rule. */
export function judgeOpaqueProgram(check: CallCheck, program: string): void {
  if (check.config.sandbox?.state !== "behind") return;
  const reason = `A path was protected after this session's sandbox was set up, and the guard cannot see whether ` +
    `\`${forReason(program)}\` would use it. Plain commands such as \`cat\`, \`ls\` and \`rg\` still work. ` +
    "Ask the user to restart the session, which needs nothing else.";
  check.raise({ decision: "deny", reason, rule: "sandbox out of date", program });
}

/** Notes a program that is certain to need the network. Git's model reports for itself. */
export function noteNetworkUse({ check, program, args }: Invocation): void {
  if (check.config.sandbox && NETWORK_COMMANDS.test(`${program} ${args[0] ?? ""}`)) check.networkUse ??= { program };
}

/** Refuses a command that the user would be asked about, and that would then fail for want of the network or a key. */
export function judgeNetworkUse(check: CallCheck): void {
  const { networkUse, promptedRule, config: { sandbox, advice } } = check;
  if (!networkUse) return;
  const { program, lacksAgent } = networkUse;
  const lacksNetwork = sandbox?.request === "writes" || (sandbox?.request === "nothing" && promptedRule !== undefined);
  const reasons = [
    ...lacksNetwork ? [`\`${forReason(program)}\` needs the network. ${advice?.network}`] : [],
    ...lacksAgent
      ? [
        "The remote uses SSH, and private keys stay hidden even from an approved command. Ask the user to load the " +
        "key into an ssh-agent (`ssh-add`) and restart the session, or to run this in a terminal.",
      ]
      : [],
  ];
  if (reasons.length > 0) check.raise({ decision: "deny", reason: reasons.join(" "), rule: "network", program });
}
