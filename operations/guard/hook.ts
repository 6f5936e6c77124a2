import { messageOf } from "../../home/error.ts";
import { bareHome } from "../../home/home.ts";
import type { JsonObject } from "../../home/json.ts";
import { type HostName, HOSTS } from "../../hosts/mod.ts";
import type { Verdict } from "../../policy/guard/call.ts";
import { judge } from "../../policy/guard/judge.ts";
import { DOCTOR_SESSION, logRefusal } from "../../policy/guard/refusal_log.ts";
import { readPolicy } from "../../policy/policy.ts";
import { guardConfig } from "./config.ts";
import { judgeInLinkedFolder } from "./linked_folder.ts";

/** Returns the verdict of `decide`. If that throws, it returns a denial that gives the error. */
export function failClosed(decide: () => Verdict): Verdict {
  try {
    return decide();
  } catch (error) {
    const reason = `Kevin's guard cannot judge this call, so it is blocked. ${messageOf(error)} ` +
      "Tell the user, who can run `kevin doctor` in a terminal.";
    return { decision: "deny", reason, rule: "guard failure", program: "" };
  }
}

/** Judges the tool call in a host's payload. Returns the reply to print, or `undefined` if the call passes. */
export function guardCall(
  root: string,
  host: HostName,
  payload: () => JsonObject,
  isLinked = false,
): JsonObject | undefined {
  const { hooks } = HOSTS[host];
  let given: JsonObject = {};
  const verdict = failClosed(() => {
    const call = hooks.readToolCall(given = payload(), root);
    const sandbox = "cwd" in call ? hooks.readSandbox?.(given, root) : undefined;
    if (isLinked) return judgeInLinkedFolder(call, root, host, sandbox);
    return judge(call, { ...guardConfig(readPolicy(root), host), sandbox });
  });
  // A fault in Kevin must not stop the user's own work in a linked folder.
  if (verdict.decision === "pass" || (isLinked && verdict.rule === "guard failure")) return undefined;
  const { decision, rule, program } = verdict;
  if (!hooks.sessionOf(given)?.startsWith(DOCTOR_SESSION)) {
    logRefusal(bareHome(root), { host, decision, rule, program });
  }
  return hooks.refusalReply(verdict);
}
